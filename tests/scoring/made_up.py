"""Small evaluations for the tests of scoring and reporting."""

import json
from pathlib import Path

from werflow.core.cell import Cell
from werflow.core.session import Recording, Session, Turn
from werflow.core.transcript import Segment, Transcript
from werflow.diagnosis.examiner import Diagnostician
from werflow.report.writing import write_results
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.pipeline import score
from werflow.scoring.settings import Settings
from werflow.statistics.summary import summarize
from werflow.text.whisper import WhisperNormalizer


def evaluation(sessions, cells, normalizer=None, **options):
    """`cells` maps `model` or `model.segmentation` to each session's text, or to its (start, end, text) segments."""

    def transcript(session, written):
        if isinstance(written, str):
            return Transcript(session.id, written)
        return Transcript.joined(session.id, [Segment(*segment) for segment in written])

    built = [
        Cell(*[*name.split("."), None][:2], {s.id: transcript(s, w) for s, w in zip(sessions, texts, strict=True)})
        for name, texts in cells.items()
    ]
    settings = Settings(**{key: options.pop(key) for key in Settings.__annotations__ if key in options})
    return Evaluation("test", sessions, built, "whisper", normalizer or WhisperNormalizer(), settings, **options)


def text_sessions(*texts, **fields):
    return [
        Session(f"s{number}", text, {key: values[number] for key, values in fields.items() if values[number]})
        for number, text in enumerate(texts)
    ]


def call(*turns, duration=60.0, session_id="call", **metadata):
    turns = tuple(Turn(*turn) for turn in turns)
    recording = Recording(Path("unused.wav"), 0, duration)
    return Session(session_id, " ".join(turn.text for turn in turns), metadata, recording, turns)


def with_errors(errors, words=100):
    """A text of which the first few words are wrong; with none it is the reference."""
    return " ".join(["wrong"] * errors + ["right"] * (words - errors))


def results_of(evaluated):
    return summarize(evaluated, score(evaluated))


def summary_of(evaluated):
    """As summary.json has it."""
    return results_of(evaluated).model_dump(mode="json")


def diagnoses_of(evaluated):
    score(evaluated, [diagnostician := Diagnostician(evaluated.cells)])
    return diagnostician.diagnoses()


def written(evaluated, folder, extra_tables=()):
    write_results(evaluated, folder, folder, extra_tables)
    return folder


def harper_valley(corpora):
    """Real calls, with what two real models wrote for each of their segments."""
    from werflow.corpus.manifest import read_manifest

    sessions = read_manifest(corpora / "harper_valley/cuts_small.jsonl")
    expected = json.loads((corpora / "harper_valley/expected_small.json").read_text())
    results = {
        f"{'parakeet' if 'parakeet' in model else 'whisper'}.{segmentation}": result
        for model, by_segmentation in expected.items()
        for segmentation, result in by_segmentation.items()
    }
    cells = {
        name: [[row[1:] for row in result["segments"] if row[0] == session.id] for session in sessions]
        for name, result in results.items()
    }
    playable = {session.id: session.recording.path for session in sessions}
    return evaluation(sessions, cells, group_by="role", playable=playable), results


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
