"""Why one cell is behind another, in words."""

from textwrap import shorten
from typing import NamedTuple

from werflow.core.wording import counted
from werflow.diagnosis.findings import CAUSES
from werflow.diagnosis.record import Diagnosis
from werflow.report.diagnosis_tables import cause_points
from werflow.statistics.results import Summary

SMALLEST_GAP = 0.5
"""Points of WER below which a gap gets no explanation."""


class Explanation(NamedTuple):
    cell: int
    other: int
    gap: float
    lead: str
    reason: str


def explain(summary: Summary, diagnoses: list[Diagnosis], cell: int, other: int) -> Explanation | None:
    """Why `cell` has a higher pooled WER than `other`."""
    cells = summary.cells
    gap = cells[cell].wer_pooled - cells[other].wer_pooled
    if gap < SMALLEST_GAP:
        return None
    ours, theirs = (cause_points(summary, diagnoses[index]) for index in (cell, other))
    cause = max(CAUSES, key=lambda cause: ours[cause] - theirs[cause])
    lead = f"{cells[cell].cell} is {gap:.1f} points behind {cells[other].cell}."
    reason = f"The largest difference is in {CAUSES[cause]}: {ours[cause]:.1f} points against {theirs[cause]:.1f}."
    sentences = [reason, _evidence(diagnoses[cell], cause)]
    if cause not in ("replace", "delete", "insert") and cells[cell].segmentation != cells[other].segmentation:
        sentences.append(_segments(diagnoses[cell], diagnoses[other]))
    return Explanation(cell, other, gap, lead, " ".join(filter(None, sentences)))


def explanations(summary: Summary, diagnoses: list[Diagnosis]) -> list[Explanation]:
    """Each cell against its model's best segmentation, and that one against the best of all. Widest gap first."""
    cells = summary.cells
    ranked = sorted(range(len(cells)), key=lambda index: cells[index].wer_pooled)
    found = []
    for index in ranked:
        sibling = next(other for other in ranked if cells[other].model == cells[index].model)
        found.append(explain(summary, diagnoses, index, ranked[0] if sibling == index else sibling))
    return sorted(filter(None, found), key=lambda explanation: -explanation.gap)


def _evidence(diagnosis: Diagnosis, cause: str) -> str:
    runs, empty, loops, invented = (
        diagnosis.deletion_runs,
        diagnosis.empty_segments,
        diagnosis.loops,
        diagnosis.invented,
    )
    if cause == "dropped":
        parts = [f"left out {counted(runs.words, 'word')} in {counted(runs.count, 'long run')}"] * bool(runs.count)
        if empty and empty.count:
            parts.append(f"wrote nothing for {counted(empty.count, 'segment')} with speech")
        return f"The model {' and '.join(parts)}."
    if cause == "repetition":
        return f"The model wrote {counted(loops.words, 'word')} in {counted(loops.count, 'loop')}."
    if cause == "invented" and invented:
        silent = counted(invented.count, "segment")
        return f"The model wrote {counted(invented.words, 'word')} for {silent} without speech."
    if cause == "uncovered" and diagnosis.segmentation:
        return f"No segment covers {diagnosis.segmentation.uncovered_seconds:.0f} s of the speech."
    if cause == "cut" and diagnosis.segmentation:
        return f"Speech is cut in {counted(diagnosis.segmentation.cuts_in_speech, 'place')}."
    if cause == "replace" and diagnosis.substitutions and (commonest := diagnosis.substitutions[0]).count > 2:
        said, written = (shorten(getattr(commonest, side), 40, placeholder="…") for side in ("reference", "hypothesis"))
        return f"The commonest is “{written}” for “{said}” ({counted(commonest.count, 'time')})."
    return ""


def _segments(diagnosis: Diagnosis, other: Diagnosis) -> str:
    ours, theirs = diagnosis.segmentation, other.segmentation
    if not (ours and theirs and ours.speech_percent and theirs.speech_percent):
        return ""
    return (
        f"Its segments last {ours.mean_seconds:.0f} s on average and are {ours.speech_percent:.0f}% speech, "
        f"against {theirs.mean_seconds:.0f} s and {theirs.speech_percent:.0f}%."
    )
