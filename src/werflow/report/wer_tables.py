"""The tables of WER, made from the summary."""

from dataclasses import replace
from typing import Any

from werflow.report.table import Table, Value
from werflow.report.verdict import standing, standing_note
from werflow.scoring.measures.base import AVERAGES
from werflow.scoring.measures.wer import POOLED, SESSION_MEAN, WER
from werflow.statistics.results import CellResult, Figures, Summary
from werflow.statistics.sample import FEWEST_WORDS
from werflow.statistics.units import FEWEST_UNITS

TITLES = {WER.figure(average): title for average, title in AVERAGES.items()}


def averages_in(summary: Summary) -> list[str]:
    return list(map(WER.figure, summary.averages()))


def distinct(summary: Summary, key: str) -> list[Any]:
    return list(dict.fromkeys(getattr(cell, key) for cell in summary.cells))


def interval_note(summary: Summary) -> str:
    statistics = summary.statistics
    if statistics.units < FEWEST_UNITS and len(summary.cells) == 1 and not summary.cells[0].intervals[POOLED]:
        return f"Normaliser: {summary.normalizer}."
    resampled = statistics.description or f"The unit of resampling is {statistics.resample_by} ({statistics.units:,})."
    return f"Normaliser: {summary.normalizer}. Intervals are {statistics.confidence:.0%}. {resampled}"


def wer_tables(summary: Summary) -> list[Table]:
    tables = [_cells(summary)]
    if distinct(summary, "segmentation") != [None]:
        tables += [grid(summary, average) for average in averages_in(summary)]
    if len(summary.cells) > 1:
        tables += [_comparisons(summary), _pairs(summary)]
    for field in summary.fields:
        grouped = [group_grid(summary, field), _groups(summary, field), _gaps(summary, field)]
        tables += [
            each if field == summary.group_by else replace(each, name=f"{each.name}_{field}") for each in grouped
        ]
    return tables


def grid(summary: Summary, average: str) -> Table:
    values = {(cell.model, cell.segmentation): cell.value(average) for cell in summary.cells}
    segmentations = distinct(summary, "segmentation")
    return Table(
        f"segmentations_{average.removeprefix('wer_')}",
        f"WER (%) by model and segmentation, {TITLES[average]}",
        ["model", *(name or "as given" for name in segmentations)],
        [[model, *(values.get((model, name)) for name in segmentations)] for model in distinct(summary, "model")],
        f"Normaliser: {summary.normalizer}.",
    )


def group_grid(summary: Summary, field: str) -> Table:
    cells = [summary.grouped(cell, field).groups for cell in summary.cells]
    return Table(
        "groups",
        f"Pooled WER (%) by {field}",
        [field, "sessions", *(cell.cell for cell in summary.cells)],
        [
            [name + " *" * group.too_small, group.sessions, *(groups[name].wer_pooled for groups in cells)]
            for name, group in cells[0].items()
        ],
        too_small_note(summary) if any(group.too_small for group in cells[0].values()) else "",
    )


def too_small_note(summary: Summary) -> str:
    unit = summary.statistics.resample_by
    return f"A group marked * is too small to judge: under {FEWEST_UNITS} {unit}s or {FEWEST_WORDS} words."


def limits(interval: list[float] | None) -> list[Value]:
    return [None, None] if interval is None else [*interval]


def _estimates(described: Figures, averages: list[str]) -> list[Value]:
    return [value for name in averages for value in (described.value(name), *limits(described.intervals[name]))]


def _estimate_columns(averages: list[str]) -> list[str]:
    return [TITLES[average] + suffix for average in averages for suffix in ("", " low", " high")]


def _cells(summary: Summary) -> Table:
    averages = averages_in(summary)
    counts = ["substitutions", "deletions", "insertions", "ref_words", "sessions", "rtfx"]
    return Table(
        "wer",
        "WER (%) of each cell",
        ["cell", *_estimate_columns(averages), *counts],
        [[cell.cell, *_estimates(cell, averages), *(getattr(cell, key) for key in counts)] for cell in summary.cells],
        interval_note(summary),
    )


AGAINST_BEST = ["standing", "won", "lost", "beaten by", "more needed"]


def against_best(cell: CellResult, figure: str) -> list[Value]:
    versus = cell.versus_best[figure]
    return [standing(cell, figure), versus.calls_won, versus.calls_lost, versus.beaten_by, versus.more_calls]


def against_best_note(summary: Summary) -> str:
    counts = f"Won, lost and more needed count {summary.statistics.call_noun}s."
    return f"{interval_note(summary)} Differences are paired. {standing_note(summary)} {counts}"


def _comparisons(summary: Summary) -> Table:
    rows = []
    for average in averages_in(summary):
        for cell in sorted(summary.cells, key=lambda cell: cell.value(average) or 0):
            versus = cell.versus_best[average]
            difference = [versus.difference, *limits(versus.interval)]
            rows.append([TITLES[average], cell.cell, cell.value(average), *difference, *against_best(cell, average)])
    columns = ["average", "cell", "WER", "difference", "low", "high", *AGAINST_BEST]
    title = "Each cell against the best, in points of WER"
    return Table("comparisons", title, columns, rows, against_best_note(summary))


def _pairs(summary: Summary) -> Table:
    return Table(
        "pairs",
        "Every pair of cells, in points of WER",
        ["average", "lower WER", "higher WER", "difference", "low", "high", "significant"],
        [
            [TITLES[p.average], p.baseline, p.cell, p.difference, *limits(p.interval), _yes(not p.tied)]
            for p in summary.comparisons
            if p.average in TITLES
        ],
        f"{interval_note(summary)} Differences are paired, and corrected for their number.",
    )


def _groups(summary: Summary, field: str) -> Table:
    averages = [POOLED, SESSION_MEAN]
    sizes = ["sessions", "units", "ref_words"]
    return Table(
        "group_intervals",
        f"WER (%) by {field}, with intervals",
        ["cell", field, *_estimate_columns(averages), *sizes, "too small"],
        [
            [
                cell.cell,
                name,
                *_estimates(group, averages),
                *(getattr(group, key) for key in sizes),
                _yes(group.too_small),
            ]
            for cell in summary.cells
            for name, group in summary.grouped(cell, field).groups.items()
        ],
        interval_note(summary),
    )


def _gaps(summary: Summary, field: str) -> Table:
    return Table(
        "group_gaps",
        f"Gap between the best and the worst {field}, in points of pooled WER",
        ["cell", "best", "worst", "gap", "low", "high", "too small"],
        [
            [cell.cell, gap.best, gap.worst, gap.gap, *limits(gap.interval), _yes(gap.too_small)]
            for cell in summary.cells
            if (gap := summary.grouped(cell, field).group_gap)
        ],
        f"{interval_note(summary)} An interval that starts at 0 shows no difference between groups.",
    )


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"
