"""Intervals for each cell's own average, from resampling whole units such as calls."""

from collections.abc import Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from werflow.statistics.averaging import Averaged, ratio, sums_by
from werflow.statistics.student import TAIL, Floats, Indices, student_quantile
from werflow.statistics.units import FEWEST_UNITS

RESAMPLES = 9_999
FEWER_RESAMPLES = 1_999
"""For groups and further measures, of which there can be hundreds."""
MOST_UNITS = 1_000
"""More units than this are dealt at random into this many blocks, which bounds the cost and keeps the variance."""


class Stratum(NamedTuple):
    """One part of an average, with a row for each unit and a column for each cell."""

    units: Indices
    residuals: Floats
    """Each unit's amount, less what the part's value gives for its total."""
    totals: Floats
    """One column where all cells have the same."""

    @property
    def counts(self) -> Floats:
        return np.asarray((self.totals > 0).sum(axis=0))

    @property
    def variance(self) -> Floats:
        return ratio((self.residuals**2).sum(axis=0), self.totals.sum(axis=0) ** 2)

    @property
    def influence(self) -> Floats:
        """How far each unit moves the value. The sum of squares estimates the value's variance."""
        return ratio(self.residuals, self.totals.sum(axis=0)) * np.sqrt(ratio(self.counts, self.counts - 1))


def parts_of(averaged: Averaged, units: Indices) -> Iterator[Stratum]:
    """`units` has each session's. Those of the parts count from 0, without the ones that have nothing to measure."""
    measured = averaged.totals.any(axis=0) | averaged.amounts.any(axis=0)
    units = np.searchsorted(np.unique(units[measured]), units)
    for part in np.unique(averaged.parts[averaged.totals.any(axis=0)]):
        own = measured & (averaged.parts == part)
        present, rows = np.unique(units[own], return_inverse=True)
        amounts, totals = (sums_by(rows, each[:, own]).T for each in (averaged.amounts, averaged.totals))
        # Rounded, so that units with equal rates show no spread at all.
        residuals = np.round(amounts - ratio(amounts.sum(axis=0), totals.sum(axis=0)) * totals, 9)
        yield Stratum(present, residuals, totals[:, :1] if (totals == totals[:, :1]).all() else totals)


class Resampler:
    """The same seed and number of units give the same resamples, whatever else has been computed."""

    def __init__(self, seed: int) -> None:
        self.seed = abs(seed)
        self._draws: dict[tuple[int, int], NDArray[np.uint8]] = {}

    def blocks(self, units: Indices) -> Indices:
        if (count := int(units.max()) + 1) <= MOST_UNITS:
            return units
        return np.asarray(np.random.default_rng(self.seed).permutation(count) % MOST_UNITS)[units]

    def interval(self, averaged: Averaged, units: Indices, resamples: int = RESAMPLES) -> Floats:
        """Rows of lower and upper limits, NaN for a cell with too few units.

        It is the studentised bootstrap interval. WERs are skewed, and the percentile interval covers too seldom.
        """
        parts, values = list(parts_of(averaged, units)), averaged.values
        count = max((int(part.units[-1]) + 1 for part in parts), default=0)
        if count < FEWEST_UNITS:
            return np.full((2, len(values)), np.nan)
        influence, measured = np.zeros((2, count, len(values)))
        for part in parts:
            influence[part.units] += part.influence
            measured[part.units] += part.totals
        sizes = np.array([np.broadcast_to(part.counts, values.shape) for part in parts])
        part_count, unit_count = (sizes > 0).sum(axis=0), (measured > 0).sum(axis=0)
        reach = student_quantile(np.maximum(unit_count - part_count, 1), TAIL) * np.linalg.norm(influence, axis=0)
        reach = ratio(reach, part_count)
        with np.errstate(invalid="ignore"):
            error = ratio(np.sqrt(sum(part.variance for part in parts)), part_count)
            limits = values - self._pivots(parts, self._drawn(count, resamples))[::-1] * error
        limits = np.where(np.isfinite(limits), limits, [values - reach, values + reach])
        # With few units, resamples of near-equal ones have almost no spread, and would give limits of 0 and 1,000s.
        lowest = values * np.exp(-ratio(2 * reach, values)) if (averaged.amounts >= 0).all() else values - 2 * reach
        limits = np.clip(limits, lowest, values + 2 * reach)
        return np.where((unit_count >= FEWEST_UNITS) & (sizes != 1).all(axis=0), limits, np.nan)

    @staticmethod
    def _pivots(parts: list[Stratum], draws: NDArray[np.uint8]) -> Floats:
        shifts, variances = np.zeros((2, len(draws), parts[0].residuals.shape[1]))
        for part in parts:
            weights, residuals, totals = draws[:, part.units].astype(np.float64), part.residuals, part.totals
            size = weights @ totals
            shift = ratio(weights @ residuals, size)
            squares = weights @ residuals**2 - 2 * shift * (weights @ (residuals * totals))
            spread = ratio(squares + shift**2 * (weights @ totals**2), size**2)
            # A part that a resample misses stays as it is.
            shifts += shift
            variances += np.where(size > 0, np.where(spread > 1e-9 * part.variance, spread, 0), part.variance)
        with np.errstate(divide="ignore", invalid="ignore"):
            pivots = np.sort(np.where(shifts == 0, 0, shifts / np.sqrt(variances)), axis=0)
        rank = round(TAIL * (len(draws) + 1))
        return pivots[[rank - 1, -rank]]

    def _drawn(self, count: int, resamples: int) -> NDArray[np.uint8]:
        """How often each resample draws each unit."""
        if (count, resamples) not in self._draws:
            drawn = np.random.default_rng(self.seed).integers(0, count, (resamples, count), dtype=np.uint16)
            self._draws[count, resamples] = np.array([np.bincount(row, minlength=count) for row in drawn], np.uint8)
        return self._draws[count, resamples]


def counting_interval(averaged: Averaged) -> Floats:
    """Wilson's interval for a percentage of counted things, as if each were independent. No interval may be narrower:
    9 right of 9 show no spread, but are no proof."""
    values = np.clip(averaged.values, 0, 100)
    # The share of the whole that one counted thing is.
    step = (averaged.grain * averaged.weights**2 * averaged.totals).sum(axis=1) / 100
    spread = NormalDist().inv_cdf(TAIL) ** 2 * step
    reach = np.sqrt(spread * values * (100 - values) + (50 * spread) ** 2)
    limits = (values + 50 * spread + np.array([-reach, reach])) / (1 + spread)
    return np.where(values == averaged.values, np.round(limits, 9), averaged.values)
