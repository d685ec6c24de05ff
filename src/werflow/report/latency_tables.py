"""The tables of word latency, made from the summary."""

from itertools import takewhile

from werflow.report.table import Table, Value
from werflow.scoring.latency.figures import MeanLoad
from werflow.statistics.results import CellResult, Summary

FIGURES = ["mean", "p50", "p90", "p99"]

Series = list[tuple[MeanLoad, CellResult]]


def latency_tables(summary: Summary) -> list[Table]:
    tables = []
    if any(cell.latency for cell in summary.cells):
        tables.append(_latency(summary.cells))
    if series := load_series(summary):
        tables.append(_load(series, summary.latency_bound))
    return tables


def load_series(summary: Summary) -> dict[str, Series]:
    """The cells of each model that was measured at several loads, from the lowest load up."""
    series: dict[str, Series] = {}
    for cell in summary.cells:
        if cell.load_series and cell.load:
            series.setdefault(cell.load_series, []).append((cell.load, cell))
    return {model: sorted(each, key=lambda pair: pair[0].requested) for model, each in series.items()}


def _within(cell: CellResult, bound: float) -> bool:
    return cell.latency is not None and cell.latency.p99 < bound


def _seconds(cell: CellResult) -> list[Value]:
    return [getattr(cell.latency, figure, None) for figure in FIGURES]


def _latency(cells: list[CellResult]) -> Table:
    return Table(
        "latency",
        "Word latency (s)",
        ["cell", *FIGURES, "words timed", "share timed", "p50 to final", "share revised"],
        [
            [cell.cell, *_seconds(cell), own.words, own.timed_share, own.final.p50, own.revised_share]
            for cell in cells
            if (own := cell.latency)
        ],
        "From the end of a correctly recognised word until it appeared for good, and until it was in the final text. "
        "The share revised is of the partial results.",
        decimals=3,
    )


def _load(series: dict[str, Series], bound: float) -> Table:
    rows: list[list[Value]] = []
    verdicts = []
    for model, cells in series.items():
        for load, cell in cells:
            within = "yes" if _within(cell, bound) else "no" if cell.latency else "unknown"
            rows.append([model, load.requested, load.mean, load.peak, *_seconds(cell), cell.wer_session_mean, within])
        # A pass above a load that failed, or that has no latency, is luck.
        if passed := [load for load, _ in takewhile(lambda pair: _within(pair[1], bound), cells)]:
            verdicts.append(
                f"{model}: the highest load that keeps p99 under {bound:g} s is {passed[-1].requested} "
                f"({passed[-1].mean:.1f} reached on average)."
            )
        else:
            verdicts.append(f"{model}: even the lowest load was not shown to keep p99 under {bound:g} s.")
    columns = ["model", "streams", "mean load", "peak load", *FIGURES, "WER (%)", "under bound"]
    return Table("load", "Word latency (s) against load", columns, rows, " ".join(verdicts), decimals=3)
