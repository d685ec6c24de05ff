"""Results as flat rows, for sessions.csv and for data frames."""

from werflow.report.table import Value
from werflow.scoring import grouping
from werflow.scoring.counts import Counts
from werflow.scoring.measures.wer import WER
from werflow.scoring.scores import Scores
from werflow.statistics.results import CellResult, Figures, Summary

Row = dict[str, Value]


def cell_rows(summary: Summary) -> list[Row]:
    return [_names(cell) | _scalars(cell) for cell in summary.cells]


def group_rows(summary: Summary, field: str) -> list[Row]:
    return [
        _with_metadata(_names(cell) | _scalars(group), {field: name})
        for cell in summary.cells
        for name, group in summary.grouped(cell, field).groups.items()
    ]


def session_rows(summary: Summary, scores: Scores) -> list[Row]:
    fields, rows = grouping.fields(scores.sessions), []
    for cell in summary.cells:
        for session in scores.sessions:
            row = _session(session.id, cell) | _counts(scores.counts[cell.cell][session.id])
            row = _with_metadata(row, {field: session.metadata.get(field) for field in fields})
            for scale in (scale for scale in scores.scales if scale.name != WER.name):
                tally = scores.tallies[scale.name].get(cell.cell, {}).get(session.id)
                row[f"measure.{scale.name}"] = tally and scale.value(tally)
            rows.append(row)
    return rows


def speaker_rows(summary: Summary, scores: Scores) -> list[Row]:
    return [
        _session(id_, cell) | {"speaker": speaker.name, "role": speaker.role} | _counts(counts)
        for cell in summary.cells
        for id_, speakers in scores.speakers.get(cell.cell, {}).items()
        for speaker, counts in speakers.items()
    ]


def _names(cell: CellResult) -> Row:
    return {"cell": cell.cell, "model": cell.model, "segmentation": cell.segmentation}


def _session(id_: str, cell: CellResult) -> Row:
    return {"id": id_, "model": cell.model, "segmentation": cell.segmentation}


def _counts(counts: Counts) -> Row:
    names = ("errors", "substitutions", "deletions", "insertions", "ref_words", "wer")
    return {name: getattr(counts, name) for name in names}


def _scalars(figures: Figures) -> Row:
    row: Row = {key: value for key, value in figures if isinstance(value, str | int | float)}
    for figure, interval in figures.intervals.items():
        row[f"{figure}_low"], row[f"{figure}_high"] = interval or (None, None)
    return row


def _with_metadata(row: Row, metadata: dict[str, str | None]) -> Row:
    return row | {f"metadata.{name}" if name in row else name: value for name, value in metadata.items()}
