"""Differences between cells that were scored on the same units, and how far they can be trusted.

The test is Student's, on what each unit adds to the difference. Left at that, one runaway call would swell the spread
and hide a cell that is worse everywhere. So a wild unit is tamed, but only in ways that cannot favour the claim: the
mean never grows, and a cell is never called worse unless its average is worse.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from werflow.statistics.student import Floats, Indices, student_quantile

FEWEST_TO_TEST = 3
"""With two units, the spread rests on one number."""
NOISE = 1e-9
"""Below this, a difference is rounding."""
_CHUNK = 2**18


class Contributions(NamedTuple):
    """An average, split among units. There is a row for each cell and a column for each unit."""

    amounts: Floats
    """A row adds up to the cell's average."""
    shares: Floats
    """A row adds up to 1."""
    grain: Floats
    """What one more error, or whatever is counted, would add in each unit. Zeros for a measure that is no count."""


class _Evidence(NamedTuple):
    """For each pair, with the differences turned so that they are not negative."""

    units: Floats
    """NaN where they are too few."""
    tamed_units: Floats
    tamed_mean: Floats
    # The variance of the tamed mean, were the true difference d, is `at_zero - 2 d slope + d² curve`.
    at_zero: Floats
    slope: Floats
    curve: Floats
    plain_variance: Floats
    least_variance: Floats


@dataclass(frozen=True)
class Differences:
    """The first cell of each pair minus the second. With several ways to form units, a limit must hold for each."""

    values: Floats
    evidence: Sequence[_Evidence]

    @classmethod
    def between(cls, ways: Sequence[Contributions], first: Indices, second: Indices) -> Self:
        averages = ways[0].amounts.sum(axis=1)
        values = np.round(averages[first] - averages[second], 9)
        higher, lower = np.where(values < 0, second, first), np.where(values < 0, first, second)
        if min(len(way.grain) for way in ways) < FEWEST_TO_TEST or not len(first):
            return cls(values, [])
        evidence = []
        for way in ways:
            step = max(_CHUNK // len(way.grain), 1)
            chunks = [_weigh(way, higher[at : at + step], lower[at : at + step]) for at in range(0, len(first), step)]
            evidence.append(_Evidence(*np.hstack(chunks)))
        return cls(values, evidence)

    def limits(self, tail: ArrayLike) -> Floats:
        """A row of lower limits and one of upper, each of which is wrong with the chance `tail`. NaN if untested.

        The limit on the far side of zero is the plain one, so that a runaway call never passes for "as good".
        """
        if not self.evidence:
            return np.full((2, len(self.values)), np.nan)
        near = np.min([_near_limit(evidence, tail) for evidence in self.evidence], axis=0)
        reaches = [
            student_quantile(each.units - 1, tail) * np.sqrt(np.maximum(each.plain_variance, each.least_variance))
            for each in self.evidence
        ]
        far = np.abs(self.values) + np.max(reaches, axis=0)
        return np.asarray(np.round(np.where(self.values < 0, [-far, -near], [near, far]), 9) + 0.0)


def _weigh(way: Contributions, higher: Indices, lower: Indices) -> Floats:
    averages, count = way.amounts.sum(axis=1, keepdims=True), len(way.grain)
    shares = (way.shares[higher] + way.shares[lower]) / 2
    # Where the totals differ between the cells, a unit that only has a larger share is no difference.
    level = (averages[higher] + averages[lower]) / 2
    parts = way.amounts[higher] - way.amounts[lower] - level * (way.shares[higher] - way.shares[lower])
    sizes = np.abs(parts)

    cap = _cap(sizes)
    capped = np.minimum(parts, cap)
    # Of the units that speak against the claim, one is tamed, and only in the spread. Two are a pattern.
    tamed = np.maximum(capped, np.minimum(np.partition(parts, 1, axis=1)[:, 1:2], -cap))
    # A cell that has a total in few units is known from those alone.
    own = (way.shares > 0).sum(axis=1)
    units = np.minimum(own[higher], own[lower]).astype(float)
    units[units < FEWEST_TO_TEST] = np.nan
    tamed_units = units - (np.abs(tamed - parts) > NOISE).any(axis=1)
    tamed -= tamed.mean(axis=1, keepdims=True)
    residuals = parts - parts.sum(axis=1, keepdims=True) * shares
    shares -= 1 / count
    scale = units / (units - 1)
    tamed_scale = scale * units / tamed_units
    return np.array(
        _Evidence(
            units=units,
            tamed_units=tamed_units,
            tamed_mean=capped.sum(axis=1),
            at_zero=np.vecdot(tamed, tamed) * tamed_scale,
            slope=np.vecdot(tamed, shares) * tamed_scale,
            curve=np.vecdot(shares, shares) * tamed_scale,
            plain_variance=np.vecdot(residuals, residuals) * scale,
            # Counts vary by chance even where the units happen to agree, and one more might have been seen.
            least_variance=np.minimum(sizes, cap) @ way.grain + np.median(way.grain) ** 2,
        )
    )


def _cap(sizes: Floats) -> Floats:
    """The most that a unit may count: √n times the median of the n that differ, so that less is lost as n grows.

    Where the largest exceeds that, it counts as the next largest at most.
    """
    ordered = np.sort(sizes, axis=1)
    count = sizes.shape[1]
    differing = np.maximum((ordered > NOISE).sum(axis=1, keepdims=True), 1)
    middle = np.hstack([count - 1 - differing // 2, count - 1 - (differing - 1) // 2])
    cap = np.sqrt(differing) * np.take_along_axis(ordered, middle, axis=1).mean(axis=1, keepdims=True)
    return np.asarray(np.where(ordered[:, -1:] > cap + NOISE, np.minimum(cap, ordered[:, -2:-1]), cap))


def _near_limit(evidence: _Evidence, tail: ArrayLike) -> Floats:
    """Fieller's limit. The spread about the measured difference would be too small where units differ in size."""
    quantile, mean = student_quantile(evidence.tamed_units - 1, tail), evidence.tamed_mean
    plain = mean - quantile * np.sqrt(np.maximum(evidence.at_zero, evidence.least_variance))
    a = 1 - quantile**2 * evidence.curve
    b = mean - quantile**2 * evidence.slope
    c = mean**2 - quantile**2 * evidence.at_zero
    root = c / np.maximum(b + np.sqrt(np.maximum(b**2 - a * c, 0)), NOISE)
    return np.where(plain > 0, np.minimum(root, mean - quantile * np.sqrt(evidence.least_variance)), plain)
