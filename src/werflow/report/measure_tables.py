"""The tables of every measure but the WER, and of cost."""

from werflow.report.table import Table, Value
from werflow.report.verdict import standing
from werflow.report.wer_tables import AGAINST_BEST, against_best, against_best_note, interval_note, limits
from werflow.scoring.measures.base import Scale
from werflow.scoring.measures.wer import SESSION_MEAN, WER
from werflow.statistics.results import Summary


def other_measures(summary: Summary) -> list[Scale]:
    return [scale for scale in summary.measures if scale.name != WER.name]


def measure_tables(summary: Summary) -> list[Table]:
    tables = []
    if other_measures(summary):
        tables.append(_measures(summary))
        tables += [_by_group(summary)] if summary.fields else []
    if priced := [cell for cell in summary.cells if cell.price is not None]:
        rows: list[list[Value]] = [[c.cell, c.price, c.wer_session_mean, standing(c, SESSION_MEAN)] for c in priced]
        columns = ["cell", "cost of an hour", "WER (%), mean of sessions", "standing"]
        tables.append(Table("cost", "WER against cost", columns, rows, "Prices are the ones that were given.", 3))
    return tables


def _measures(summary: Summary) -> Table:
    rows: list[list[Value]] = []
    for scale in other_measures(summary):
        figure = scale.headline
        for cell in (cell for cell in summary.cells if cell.value(figure) is not None):
            versus = cell.versus_best[figure]
            behind = [versus.difference, *limits(versus.interval), *against_best(cell, figure)]
            estimate = [cell.value(figure), *limits(cell.intervals.get(figure))]
            rows.append([scale.heading, cell.cell, *estimate, int(cell.tallies[scale.name].out_of), *behind])
    columns = ["measure", "cell", "value", "low", "high", "out of", "from the best", "its low", "its high"]
    return Table("measures", "Other measures", columns + AGAINST_BEST, rows, against_best_note(summary))


def _by_group(summary: Summary) -> Table:
    rows: list[list[Value]] = [
        [scale.heading, cell.cell, field, name, value, *limits(group.intervals.get(scale.headline))]
        for scale in other_measures(summary)
        for cell in summary.cells
        for field in summary.fields
        for name, group in summary.grouped(cell, field).groups.items()
        if (value := group.value(scale.headline)) is not None
    ]
    columns = ["measure", "cell", "field", "group", "value", "low", "high"]
    return Table("measures_by_group", "Other measures by group", columns, rows, interval_note(summary))
