"""Every average of every measure is a mean, over parts, of a sum of amounts over a sum of totals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from werflow.statistics.paired import Contributions
from werflow.statistics.student import Floats, Indices


def ratio(amounts: Floats | float, totals: Floats) -> Floats:
    """0 where there is no total."""
    return np.asarray(np.where(totals > 0, amounts / np.where(totals > 0, totals, 1), 0))


def sums_by(numbers: Indices, values: Floats) -> Floats:
    """A column for each number up to the highest."""
    return np.array([np.bincount(numbers, row) for row in values])


@dataclass(frozen=True)
class Averaged:
    """Arrays have a row for each cell and a column for each session."""

    amounts: Floats
    totals: Floats
    grain: Floats
    """The amount of one error, or of whatever is counted. Zeros for a measure that is no count."""
    parts: Indices
    """For each session. There is one part, but in the mean of groups."""

    @classmethod
    def pooled(cls, amounts: Floats, totals: Floats, factor: float, parts: Indices | None = None) -> Self:
        """A percentage, whose `factor` is 100, is taken for a count where all amounts are whole."""
        grain = np.full(amounts.shape, factor * float(factor == 100 and (amounts == np.round(amounts)).all()))
        return cls(factor * amounts, totals, grain, np.zeros(amounts.shape[1], np.intp) if parts is None else parts)

    def by_session(self) -> Self:
        """Each session counts the same, and one without a total takes no part."""
        rates, grain = ratio(self.amounts, self.totals), ratio(self.grain, self.totals)
        return replace(self, amounts=rates, totals=(self.totals > 0).astype(float), grain=grain)

    def of(self, cells: Sequence[int] | Indices) -> Self:
        return replace(self, amounts=self.amounts[cells], totals=self.totals[cells], grain=self.grain[cells])

    def __neg__(self) -> Self:
        return replace(self, amounts=-self.amounts)

    @cached_property
    def _sizes(self) -> Floats:
        return sums_by(self.parts, self.totals)

    @cached_property
    def values(self) -> Floats:
        """NaN for a cell that has no total."""
        count = (self._sizes > 0).sum(axis=1)
        values = ratio(sums_by(self.parts, self.amounts), self._sizes).sum(axis=1)
        return np.where(count > 0, ratio(values, count), np.nan)

    @cached_property
    def weights(self) -> Floats:
        """What an amount of 1 adds to the average."""
        return ratio(1, self._sizes * (self._sizes > 0).sum(axis=1, keepdims=True))[:, self.parts]

    @property
    def added(self) -> Floats:
        """What each session adds to the average."""
        return self.amounts * self.weights

    def by_unit(self, units: Indices) -> Contributions:
        """`units` has each session's. A unit with nothing to measure is left out, as it is no evidence."""
        amounts, shares = sums_by(units, self.added), sums_by(units, self.totals * self.weights)
        steps = (self.grain * self.weights).max(axis=0)
        grain = ratio(*sums_by(units, np.array([steps, steps > 0])))
        kept = shares.any(axis=0) | amounts.any(axis=0)
        return Contributions(amounts[:, kept], shares[:, kept], grain[kept])
