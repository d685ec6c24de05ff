"""Writing a copy of a manifest with word times."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from werflow.audio.convert import convert, is_converted
from werflow.audio.wav import sample_count
from werflow.core.errors import InputError, listed
from werflow.core.faults import Faults
from werflow.core.paths import absolute, data_folder
from werflow.core.session import Recording, Session
from werflow.core.span import Span
from werflow.corpus.manifest import read_manifest, rows_in_use
from werflow.corpus.manifest_writer import write_cuts
from werflow.recognition.hub.ctc import CtcRecognizer
from werflow.word_timing.acoustics import AcousticModel
from werflow.word_timing.readings import spoken_words
from werflow.word_timing.turn import align_turn


@dataclass
class Coverage:
    """What was done for one session."""

    id: str
    words: int = 0
    placed: int = 0
    kept_turns: int = 0
    """Turns that had word times already."""
    is_skipped: bool = False
    """It is in a language that the model does not know."""


def align_manifest(
    manifest: Path,
    out: Path,
    recognizer: CtcRecognizer,
    *,
    data_dir: Path | None = None,
    transcript_key: str | None = None,
    limit_to: int | None = None,
    realign: bool = False,
    english_only: bool = True,
) -> list[Coverage]:
    sessions = read_manifest(manifest, data_dir, transcript_key, limit_to)
    _refuse_to_replace_input(out, manifest, sessions)
    foreign = {session.id for session in sessions if english_only and session.language not in (None, "en")}
    if len(foreign) == len(sessions):
        languages = listed(sorted({str(session.language) for session in sessions}))
        raise InputError(
            f"{manifest} is in {languages}, and the model knows only English. Name another with --checkpoint."
        )
    cuts = [cut for _, cut in rows_in_use(manifest, Faults(manifest), limit_to)]
    paths_hold = data_folder(manifest, data_dir) == absolute(out.parent)
    coverages: list[Coverage] = []

    def aligned_cuts() -> Iterator[dict[str, Any]]:
        model = AcousticModel(recognizer)
        for session, cut in tqdm(zip(sessions, cuts, strict=True), "Aligning", len(cuts), unit="session", disable=None):
            assert session.recording
            if session.id in foreign:
                coverages.append(Coverage(session.id, is_skipped=True))
            else:
                with _converted(session.recording) as wav:
                    coverages.append(_align_cut(cut, session, wav, model, realign))
            if not paths_hold:
                cut["recording"]["sources"][0]["source"] = str(session.recording.path)
            yield cut

    write_cuts(aligned_cuts(), out)
    return coverages


def _refuse_to_replace_input(out: Path, manifest: Path, sessions: Sequence[Session]) -> None:
    inputs = [manifest, *(session.recording.path for session in sessions if session.recording)]
    if out.exists() and any(map(out.samefile, inputs)):
        raise InputError(f"--out is {out}, which is part of the input. Choose a new file.")


@contextmanager
def _converted(recording: Recording) -> Iterator[Path]:
    if is_converted(recording):
        yield recording.path
        return
    with tempfile.TemporaryDirectory(prefix="werflow-align-") as folder:
        convert(recording, wav := Path(folder) / "audio.wav")
        yield wav


def _align_cut(cut: dict[str, Any], session: Session, wav: Path, model: AcousticModel, realign: bool) -> Coverage:
    coverage = Coverage(session.id)
    in_turn_order = sorted(cut["supervisions"], key=lambda supervision: max(float(supervision["start"]), 0.0))
    turns = list(zip(in_turn_order, session.turns, strict=True))
    # Turns without times are searched for together, or each `yes` would be found at the clearest one.
    for together in [[turn] for turn in turns] if session.timed or not turns else [turns]:
        first = together[0][1]
        if any(turn.words for _, turn in together) and not realign:
            coverage.kept_turns += len(together)
            continue
        spoken = [(owner, word) for owner, (_, turn) in enumerate(together) for word in spoken_words(turn.text)]
        span = Span.from_seconds(first.start, first.end) if session.timed else Span(0, sample_count(wav))
        aligned = align_turn(model, wav, span, [word for _, word in spoken])
        for supervision, _ in together:
            supervision["alignment"] = (supervision.get("alignment") or {}) | {"word": []}
        for index, word in aligned.items():
            together[spoken[index][0]][0]["alignment"]["word"].append(word)
        coverage.words += len(spoken)
        coverage.placed += len(aligned)
    return coverage
