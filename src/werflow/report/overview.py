"""The few tables and notes that a terminal or a notebook shows. All others are in the results folder."""

from collections.abc import Iterable
from dataclasses import replace

from werflow.report.latency_tables import latency_tables
from werflow.report.measure_tables import other_measures
from werflow.report.table import Table, Value
from werflow.report.verdict import cautions, figure_text, span, standing
from werflow.report.wer_tables import group_grid, interval_note
from werflow.scoring.grouping import SPEAKER
from werflow.scoring.measures.base import AVERAGES
from werflow.scoring.measures.wer import SESSION_MEAN
from werflow.statistics.results import CellResult, Summary

MOST_GROUPS = 20


def overview_tables(summary: Summary) -> list[Table]:
    cells = sorted(summary.cells, key=lambda cell: cell.wer_session_mean)
    fields = [field for field in summary.fields if field != SPEAKER or field == summary.group_by]
    groups = [table for field in fields if len((table := _groups(summary, field)).rows) <= MOST_GROUPS]
    return [_wer(summary, cells), *_measures(summary, cells), *map(_upright, groups), *latency_tables(summary)]


def remarks(summary: Summary) -> list[str]:
    return list(filter(None, [summary.failures, *cautions(summary), *summary.notes, summary.note]))


def _wer(summary: Summary, cells: list[CellResult]) -> Table:
    columns: dict[str, Iterable[Value]] = {
        AVERAGES["session_mean"]: [cell.wer_session_mean for cell in cells],
        "95% interval": [span(cell.intervals[SESSION_MEAN]) or None for cell in cells],
        "standing": [standing(cell, SESSION_MEAN) if len(cells) > 1 else None for cell in cells],
        f"{summary.statistics.call_noun}s won against the best": [_won(summary, cell) for cell in cells],
        AVERAGES["pooled"]: [cell.wer_pooled for cell in cells],
        "cost an hour": [cell.price for cell in cells],
        "x real time": [cell.rtfx and round(cell.rtfx, None if cell.rtfx >= 10 else 2) for cell in cells],
    }
    title = f"WER (%) of {summary.name} (sessions: {cells[0].sessions:,}, words: {cells[0].ref_words:,})"
    return _by_cell(title, cells, columns, interval_note(summary))


def _won(summary: Summary, cell: CellResult) -> str | None:
    versus = cell.versus_best[SESSION_MEAN]
    known = versus.calls_won is not None and versus.best != cell.cell
    return f"{versus.calls_won:,} of {summary.statistics.calls:,}" if known else None


def _measures(summary: Summary, cells: list[CellResult]) -> list[Table]:
    """A lone cell has a row for each measure, with its interval. Several have a mark for their standing."""
    scales = other_measures(summary)
    if not (headings := {scale.headline: scale.heading for scale in scales}):
        return []
    entities = ((scale, cells[0].entities.get(scale.name)) for scale in scales)
    held = ", ".join(f"{scale.title.removesuffix(' right')} {items.count:,}" for scale, items in entities if items)
    note = f"In the references: {held}." * bool(held)
    if len(cells) == 1:
        rows: list[list[Value]] = [
            [heading, figure_text(summary, cells[0], figure, unit=False)] for figure, heading in headings.items()
        ]
        return [Table("overview", "", ["measure", cells[0].cell], rows, note)]
    columns: dict[str, Iterable[Value]] = {
        heading: [_marked(summary, cell, figure) for cell in cells] for figure, heading in headings.items()
    }
    marked = any(standing(c, figure) == "worse" for c in cells for figure in headings if figure in c.versus_best)
    note += " A figure marked * is shown to be worse than another system's." * marked
    return [_by_cell("Other measures, with 95% intervals", cells, columns, note.lstrip())]


def _marked(summary: Summary, cell: CellResult, figure: str) -> str | None:
    if cell.value(figure) is None:
        return None
    return figure_text(summary, cell, figure, unit=False) + " *" * (standing(cell, figure) == "worse")


def _by_cell(title: str, cells: list[CellResult], columns: dict[str, Iterable[Value]], note: str) -> Table:
    filled = {name: values for name, values in columns.items() if any(value is not None for value in values)}
    rows = zip((cell.cell for cell in cells), *filled.values(), strict=True)
    return Table("overview", title, ["cell", *filled], list(map(list, rows)), note)


def _groups(summary: Summary, field: str) -> Table:
    table = group_grid(summary, field)
    mean: list[Value] = [AVERAGES["group_mean"], None, *(cell.wer_group_mean for cell in summary.cells)]
    return replace(table, rows=[*table.rows, mean]) if field == summary.group_by else table


def _upright(groups: Table) -> Table:
    """With more cells than groups, the cells become the rows."""
    if len(groups.columns) - 2 < len(groups.rows):
        return groups
    names, _, *rows = map(list, zip(groups.columns, *groups.rows, strict=True))
    return replace(groups, columns=["cell", *names[1:]], rows=rows)
