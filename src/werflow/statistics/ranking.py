"""Which cells may still be the best: a model confidence set (Hansen, Lunde and Nason 2011). Lower is better here.

Every cell that another is shown to beat leaves, and the rest are tested again, with a correction for only the pairs
that are left. So cells that are plainly worse cost the contenders no power.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from werflow.statistics.paired import Contributions, Differences
from werflow.statistics.results import Answer
from werflow.statistics.student import TAIL, Floats, Indices, student_quantile

_GROWTH = np.geomspace(1.01, 1e6, 600)


class Ranking(NamedTuple):
    order: Indices
    """The cells, best first."""
    differences: Floats
    """Row minus column."""
    limits: Floats
    """The lower limits of `differences`, and the upper. NaN where there are too few units."""
    beaten_by: Indices
    """For each cell, the best that is shown to beat it, or -1."""
    tail: float
    """That of the limits of the cells that are left."""
    units: int

    @property
    def best(self) -> int:
        return int(self.order[0])

    def answer(self, cell: int, margin: float) -> Answer:
        if cell == self.best:
            return "best"
        if self.beaten_by[cell] >= 0:
            return "worse"
        return "as_good" if self.limits[1, cell, self.best] <= margin else "undecided"

    def growth_needed(self, cell: int, margin: float) -> float | None:
        """How many times as much data would settle an undecided cell, were it like the data so far."""
        difference, (low, high) = self.differences[cell, self.best], self.limits[:, cell, self.best]
        if np.isnan(low):
            return None
        quantiles = student_quantile(self.units * np.r_[1, _GROWTH] - 1, self.tail)
        shrink = quantiles[1:] / quantiles[0] / np.sqrt(_GROWTH)
        settled = (difference > (difference - low) * shrink) | (difference + (high - difference) * shrink <= margin)
        return float(_GROWTH[settled.argmax()]) if settled.any() else None


def rank(ways: Sequence[Contributions]) -> Ranking:
    averages = np.round(ways[0].amounts.sum(axis=1), 9)
    order, count = np.argsort(averages, kind="stable"), len(averages)
    # In this order, a cell's first pair is that with the best.
    behind, ahead = (order[places] for places in np.tril_indices(count, -1))
    pairs = Differences.between(ways, behind, ahead)
    tail = TAIL / max(len(behind), 1)
    shown = limits = pairs.limits(tail)
    beaten_by, left = np.full(count, -1), np.ones(count, dtype=bool)
    while True:
        contending = left[behind] & left[ahead]
        beaten = np.flatnonzero(contending & (limits[0] > 0))
        leaving, first = np.unique(behind[beaten], return_index=True)
        # The pairs that a verdict rests on show the limits that decided it. The others hold for all pairs at once.
        deciding = contending & (ahead == order[0])
        deciding[beaten[first]] = True
        shown = np.where(deciding, limits, shown)
        beaten_by[leaving], left[leaving] = ahead[beaten[first]], False
        if not len(leaving) or left.sum() == 1:
            break
        tail = TAIL / (left.sum() * (left.sum() - 1) / 2)
        limits = pairs.limits(tail)
    table = np.full((2, count, count), np.nan)
    table[:, behind, ahead], table[:, ahead, behind] = shown, 0 - shown[::-1]
    units = min(len(way.grain) for way in ways)
    return Ranking(order, np.round(averages[:, None] - averages, 9), table, beaten_by, float(tail), units)
