"""Each cell against the best and against every other, under every figure."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from werflow.scoring.measures.base import Average, Scale
from werflow.scoring.points import loss_sign, point
from werflow.statistics.averaging import ratio, sums_by
from werflow.statistics.paired import NOISE
from werflow.statistics.ranking import rank
from werflow.statistics.results import CellResult, Comparison, Disagreement, VersusBest
from werflow.statistics.sample import Sample
from werflow.statistics.student import Floats, Indices

MOST_NAMED = 5


def calls_won(sample: Sample, scale: Scale) -> Indices:
    """On how many calls the row's cell did better than the column's."""
    amounts, totals = (sums_by(sample.units.calls.numbers, each) for each in sample.tallies(scale))
    # Where no cell has a total, as with an empty reference, the amounts still differ.
    rates = np.where(totals > 0, ratio(amounts, totals), np.where(totals.any(axis=0), np.nan, amounts))
    losses = loss_sign(scale) * rates
    return np.array([(own < losses - NOISE).sum(axis=1) for own in losses])


def compare_cells(sample: Sample, scale: Scale, cells: list[CellResult]) -> Iterator[Comparison]:
    """Gives each cell its `versus_best`, and yields every pair with the better cell as the baseline."""
    won = calls_won(sample, scale)
    for average in sample.averages(scale):
        yield from _compare(sample, scale, average, cells, won)


def _compare(
    sample: Sample, scale: Scale, average: Average, cells: list[CellResult], won: Indices
) -> Iterator[Comparison]:
    figure, key, margin = sample.figure(scale, average), scale.figure(average), sample.settings.margin * point(scale)
    measured = np.flatnonzero(~np.isnan(figure.averaged.values))
    if not len(measured):
        return
    ranking, names = rank(figure.contributions(measured)), [sample.cells[at] for at in measured]
    wins = won[np.ix_(measured, measured)].tolist()
    # The ranking has losses. The results have the measure itself: the cell minus the baseline.
    sign = loss_sign(scale)
    differences = (sign * ranking.differences + 0.0).tolist()
    limits = (np.moveaxis(sign * ranking.limits[::sign], 0, 2) + 0.0).tolist()

    def compared(cell: int, baseline: int) -> dict[str, Any]:
        return {
            "difference": differences[cell][baseline],
            "interval": None if math.isnan(limits[cell][baseline][0]) else limits[cell][baseline],
            "calls_won": wins[cell][baseline],
            "calls_lost": wins[baseline][cell],
        }

    for cell, at in enumerate(measured):
        answer = ranking.answer(cell, margin)
        growth = ranking.growth_needed(cell, margin) if answer == "undecided" else None
        cells[at].versus_best[key] = VersusBest(
            **compared(cell, ranking.best),
            best=names[ranking.best],
            tied=answer != "worse",
            answer=answer,
            beaten_by=names[ranking.beaten_by[cell]] if answer == "worse" else None,
            more_calls=None if growth is None else _roughly((growth - 1) * sample.units.calls.size),
        )
    for baseline, cell in combinations(ranking.order.tolist(), 2):
        tied = not ranking.limits[0, cell, baseline] > 0
        yield Comparison(**compared(cell, baseline), average=key, baseline=names[baseline], cell=names[cell], tied=tied)


def _roughly(count: float) -> int:
    """Rounded up to a few, or to tens, hundreds and so on."""
    step = 10 ** max(int(math.log10(max(count, 2) / 2)), 0)
    return int(math.ceil(count / step) * step)


def disagreements(sample: Sample, scale: Scale) -> Iterator[Disagreement]:
    """The averages under which another cell is best than under the headline."""
    headline, *others = sample.averages(scale) or ["pooled"]
    ours = sample.figure(scale, headline)
    for average in others:
        theirs = sample.figure(scale, average)
        first, second = (int(np.nanargmin(np.round(each.losses.values, 9))) for each in (ours, theirs))
        behind, ahead = (np.subtract(*each.losses_by_session()[[second, first]]) for each in (ours, theirs))
        if behind.sum() > NOISE and ahead.sum() < -NOISE:
            causes, enough = _causes(behind, ahead)
            yield Disagreement(
                headline=scale.figure(headline),
                average=scale.figure(average),
                sessions=[sample.scores.sessions[at].id for at in causes],
                decisive=enough,
            )


def _causes(behind: Floats, ahead: Floats) -> tuple[list[int], bool]:
    """The sessions that the two averages weigh most differently, as far as it takes to make the rest agree."""
    order = np.argsort(ahead - behind, kind="stable")[: min(MOST_NAMED, len(behind) - 1)]
    agreed = (behind.sum() - behind[order].cumsum()) * (ahead.sum() - ahead[order].cumsum()) >= -(NOISE**2)
    return order[: agreed.argmax() + 1 if agreed.any() else None].tolist(), bool(agreed.any())
