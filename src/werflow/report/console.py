"""Results and tables as text of 80 columns."""

import io
import sys
from collections.abc import Iterator
from itertools import zip_longest
from textwrap import fill, wrap

from rich.cells import cell_len, chop_cells

from werflow.report.formats import numeric_columns, printable, shown
from werflow.report.overview import overview_tables, remarks
from werflow.report.table import Table
from werflow.report.verdict import verdict
from werflow.statistics.results import Summary

WIDTH, GAP, WIDEST_TEXT, WIDEST_HEADING = 80, "  ", 38, 9


def print_summary(summary: Summary) -> None:
    _print(summary_text(summary))


def print_table(table: Table) -> None:
    _print(table_text(table) + "\n")


def summary_text(summary: Summary) -> str:
    notes = "\n".join(f"Note: {printable(note)}" for note in remarks(summary))
    lead = _paragraph(" ".join(verdict(summary)))
    return "\n\n".join(filter(None, [lead, *map(table_text, overview_tables(summary)), notes]))


def table_text(table: Table) -> str:
    """A wide table goes on below with its first column repeated, so that no digit is cut off."""
    first, *others = (_column(table, index, numeric) for index, numeric in enumerate(numeric_columns(table)))
    blocks = [[first]]
    for column in others:
        if len(blocks[-1]) > 1 and sum(each.width + len(GAP) for each in blocks[-1]) + column.width > WIDTH:
            blocks.append([first])
        blocks[-1].append(column)
    lines = "\n\n".join("\n".join(_lines(block)) for block in blocks)
    return "\n".join(filter(None, [_paragraph(table.title), lines, _paragraph(table.note)]))


class _Column:
    def __init__(self, heading: str, values: list[str], numeric: bool) -> None:
        self.rows = [chop_cells(value, WIDEST_TEXT) for value in values]
        widest = max((cell_len(line) for row in self.rows for line in row), default=0)
        # A cell's id may be broken at its dot.
        words = wrap(heading.replace(".", ".\0 "), max(widest, WIDEST_HEADING), break_long_words=False)
        self.heading = [part for line in words for part in chop_cells(line.replace("\0 ", "").strip("\0"), WIDEST_TEXT)]
        self.width, self.numeric = max([widest, *map(cell_len, self.heading)]), numeric

    def padded(self, text: str) -> str:
        padding = " " * (self.width - cell_len(text))
        return padding + text if self.numeric else text + padding


def _column(table: Table, index: int, numeric: bool) -> _Column:
    values = [shown(row[index], table.decimals) for row in table.rows]
    return _Column(printable(table.columns[index]), values, numeric)


def _lines(columns: list[_Column]) -> Iterator[str]:
    height = max(len(column.heading) for column in columns)
    headings = [[""] * (height - len(column.heading)) + column.heading for column in columns]
    for row in [headings, *zip(*(column.rows for column in columns), strict=True)]:
        for parts in zip_longest(*row, fillvalue=""):
            yield GAP.join(column.padded(part) for column, part in zip(columns, parts, strict=True)).rstrip()


def _paragraph(text: str) -> str:
    return fill(printable(text), WIDTH, break_long_words=False, break_on_hyphens=False)


def _print(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(text)
