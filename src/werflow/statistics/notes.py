"""What to know about the cells before trusting their figures."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

from werflow.core.cell import Cell
from werflow.core.errors import listed
from werflow.core.wording import counted, tallied
from werflow.scoring.evaluation import REFERENCES, Evaluation
from werflow.statistics.results import CellResult
from werflow.text.marks import uncounted

NEARLY_FULL_LOAD = 0.8


def notes(evaluation: Evaluation, results: list[CellResult]) -> list[str]:
    """A note that holds for several cells is given once."""
    cells: dict[str, list[str]] = {}
    for cell, result in zip(evaluation.cells, results, strict=True):
        for note in (*cell.notes, *_of_text(evaluation, cell, result), *_of_conditions(result)):
            cells.setdefault(note, []).append(cell.id)
    return [
        f"{'Every system' if len(ids) == len(results) > 1 else ', '.join(ids)}: {note}" for note, ids in cells.items()
    ]


def set_aside(evaluation: Evaluation) -> dict[str, dict[str, int]]:
    """What the reader took out, and the words in the references' brackets that the normaliser does not count."""
    read = cache(evaluation.normalizer.reading)
    words = sum(
        len(mark.split()) for each in evaluation.sessions for _, mark in uncounted(each.text, read, "reference")
    )
    found = {source: Counter(evaluation.set_aside.get(source)) for source in (REFERENCES, *evaluation.set_aside)}
    found[REFERENCES]["bracketed word"] = words
    return {source: dict(+counts) for source, counts in found.items() if counts.total()}


def set_aside_note(counts: dict[str, dict[str, int]]) -> list[str]:
    parts = "; ".join(f"in {source}, {tallied(own)}" for source, own in counts.items())
    return [f"Set aside as not speech: {parts}. `werflow read FILE` lists them."] if counts else []


def _of_text(evaluation: Evaluation, cell: Cell, result: CellResult) -> Iterator[str]:
    copied = all(cell.transcripts[session.id].text.split() == session.text.split() for session in evaluation.sessions)
    if copied and cell.segmentation is None:
        yield "its text equals the reference to the letter in every session. Check that it is a recogniser's output."
    if result.empty_sessions:
        yield f"no words at all for {counted(result.empty_sessions, 'session')} with speech."
    if result.truncated_segments:
        yield f"the model's token limit cut off the text of {counted(result.truncated_segments, 'segment')}."
    if result.words_let_through:
        yield f"{counted(result.words_let_through, 'word')} let through where the reference is redacted or inaudible."
    if extra := evaluation.unreferenced(cell):
        yield f"not scored, for lack of a reference: {counted(len(extra), 'transcript')} ({listed(extra, 3)})."


def _of_conditions(result: CellResult) -> Iterator[str]:
    if result.stream_retries:
        yield f"a stream failed and was started again {counted(result.stream_retries, 'time')}."
    if (load := result.load) and load.mean < NEARLY_FULL_LOAD * load.requested:
        yield (
            f"{load.mean:.1f} streams were open on average, not {load.requested}. "
            "The load falls as sessions run out, unless the model's hold_load is set."
        )
    if (result.answers or result.label) and result.measured_at:
        yield (
            f"last asked on {result.measured_at[:10]}, and its answers are cached. If the model has changed since, "
            f"set model.{result.load_series or result.model}.label to a new value."
        )
    if result.latency_note:
        yield result.latency_note
