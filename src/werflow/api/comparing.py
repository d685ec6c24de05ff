"""The regression gate, for results in memory or in folders."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from werflow.core.cell import Cell
from werflow.core.errors import InputError, listed
from werflow.report.gate import pairing
from werflow.report.gate.baseline import Baseline
from werflow.report.gate.judging import Criteria, judge
from werflow.report.gate.migration import brought_up_to
from werflow.report.gate.outcome import Outcome
from werflow.report.hypotheses import hypotheses_path
from werflow.report.results import Results
from werflow.report.score_file import ScoreFile, normalizer_identity
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.measures.base import Average
from werflow.scoring.measures.wer import WER
from werflow.scoring.settings import Settings

Source = Results | str | os.PathLike[str]


def compare(
    old: Source,
    new: Source,
    *,
    margin: float = 0,
    average: Average = "session_mean",
    measures: Mapping[str, float] | Iterable[str] = (),
    max_wer: float | None = None,
    allow_empty: int = 0,
    cells: Iterable[Sequence[str]] = (),
    gate_groups: bool = False,
    group_by: str | None = None,
    resample_by: str | None = None,
) -> Outcome:
    """Whether `new` is worse than `old`. Each is results or a results folder, and `old` may be a baseline file.

    The keywords are the flags of `werflow compare`. `measures` names those to gate besides the WER, or maps them to
    their margins. Raises `InputError` where the two cannot be compared.
    """
    if not isinstance(measures, Mapping):
        measures = dict.fromkeys([measures] if isinstance(measures, str) else measures, 0.0)
    chosen = [tuple(pair) for pair in cells]
    if any(len(pair) != 2 for pair in chosen):
        raise InputError("cells takes pairs, as in cells=[('old cell', 'new cell')].")
    pairs = [(before, after) for before, after in chosen]
    rules = Criteria(margin, average, measures, max_wer, allow_empty, pairs, gate_groups, group_by, resample_by)

    old_results, before = _baseline(old)
    new_results = _results(new)
    stored, notes = new_results.score_file(), []
    after = Baseline.of(stored, new_results)
    before = brought_up_to(before, after)
    if before.seal:
        after = after.sealed(before.seal.salt, before.by_id)
    pairing.check_comparable(before, after)
    pairs = pairing.pair_cells(before, after, pairs)
    pairing.check_asked_again(before, after, pairs)
    if difference := pairing.how_scoring_differs(before, after):
        gated = {scale.name for scale in stored.measures} & measures.keys()
        before, stored = _rescored(old_results, new_results, stored, difference)
        if lost := gated - {scale.name for scale in stored.measures}:
            raise InputError(
                f"{difference} Its raw transcripts alone do not give {listed(sorted(lost))}. "
                "Repeat OLD's command, which asks no model again, and compare with that."
            )
        notes.append(f"{difference} So the raw transcripts were scored again.")
    elif measures.keys() - {WER.name}:
        pairing.check_measured_alike(before, after)
    return judge(before, stored, pairs, rules, notes)


def save_baseline(results: Source, path: str | os.PathLike[str]) -> None:
    """Write a small file without any text, which `compare` takes as `old`. `results` may be such a file too."""
    _baseline(results)[1].write(_path(path))


def _baseline(source: Source) -> tuple[Results | None, Baseline]:
    if not isinstance(source, Results) and _path(source).is_file():
        return None, Baseline.read(_path(source))
    results = _results(source)
    return results, Baseline.of(results.score_file(), results)


def _path(path: str | os.PathLike[str]) -> Path:
    return Path(path).expanduser()


def _results(source: Source) -> Results:
    return source if isinstance(source, Results) else Results.load(_path(source))


def _rescored(old: Results | None, new: Results, stored: ScoreFile, difference: str) -> tuple[Baseline, ScoreFile]:
    """Both sides where possible, since the stored references lack their turns, which can change a count."""
    from werflow.api.normalizers import named_normalizer
    from werflow.corpus.pairing import stored_transcripts
    from werflow.scoring.pipeline import score

    def refusal(cause: str) -> InputError:
        return InputError(
            f"{difference} It cannot be scored again here, as {cause}. Score OLD's transcripts as NEW was scored: "
            "werflow score --ref REFERENCES --hyp OLD/hypotheses/*.jsonl --out FOLDER, and compare with that folder."
        )

    try:
        normalizer = named_normalizer(stored.normalizer)
    except InputError:
        raise refusal("the normaliser needs files of your own") from None
    if any(normalizer_identity(normalizer).get(key) != value for key, value in stored.normalizer_identity.items()):
        raise refusal("the normaliser needs settings or files of your own")
    sessions = [replace(session, turns=(), recording=None) for session in stored.sessions()]

    def again(results: Results | None) -> ScoreFile | None:
        if not results or not (folder := results.folder):
            return None
        paths = {cell.cell: hypotheses_path(folder, cell.cell) for cell in results.cells}
        if not all(path.is_file() for path in paths.values()):
            return None
        own = [session for session in sessions if session.id not in results.excluded_sessions]
        cells = [Cell(name, None, stored_transcripts(path, own)) for name, path in paths.items()]
        evaluation = Evaluation(results.name, own, cells, stored.normalizer, normalizer, Settings())
        return ScoreFile.of(evaluation, score(evaluation))

    if not old or not (before := again(old)):
        raise refusal("OLD lacks its raw transcripts")
    if after := again(new):
        for reference, own in zip(after.references, stored.references, strict=True):
            reference.recording = own.recording
        stored = after.model_copy(update=stored.model_dump(include={"group_by", "resample_by", "seed"}))
    if pairing.how_scoring_differs(baseline := Baseline.of(before, old), Baseline.of(stored, new)):
        raise refusal("NEW lacks its raw transcripts")
    return baseline, stored
