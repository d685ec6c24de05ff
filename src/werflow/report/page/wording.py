"""The page's plain words for what the files name more tersely."""

from dataclasses import replace

from werflow.core.wording import counted
from werflow.report.table import Table
from werflow.report.verdict import weighing
from werflow.scoring.measures.base import Average, Scale
from werflow.scoring.measures.wer import WER
from werflow.statistics.results import Summary

ANSWERS = {"best": "★ best", "as_good": "≈ as good", "undecided": "? too little data", "worse": "worse"}
PERCENTILES = {"mean": "average", "p50": "half of the words", "p90": "9 in 10 words", "p99": "99 in 100 words"}
_COLUMNS = {"cell": "system", "ref_words": "words", "rtfx": "× real time", "under bound": "fast enough"}


def figure_title(summary: Summary, scale: Scale, average: Average) -> str:
    heading = f"Word error rate ({scale.unit})" if scale.name == WER.name else scale.heading
    return f"{heading}, where {weighing(summary, average)}" if len(scale.averages) > 1 else heading


def plain_table(table: Table) -> Table:
    names = _COLUMNS | ({key: f"{name} (s)" for key, name in PERCENTILES.items()} if table.name == "load" else {})
    note = table.note.replace("keeps p99", "keeps 99 in 100 words").replace("keep p99", "keep 99 in 100 words")
    return replace(table, columns=[names.get(column, column) for column in table.columns], note=note)


def failure_counts(summary: Summary) -> str:
    """What `Summary.failures` says, without naming a session."""
    parts = [
        f"{cell.cell} failed on {counted(len(cell.failed_sessions), 'session')}, scored as empty."
        for cell in summary.cells
        if cell.failed_sessions
    ]
    if gone := summary.excluded_sessions:
        parts.append(f"Excluded from every system after a failure: {counted(len(gone), 'session')}.")
    return " ".join(parts)
