"""The interval of the gap between the best served group and the worst."""

import numpy as np

from werflow.statistics.averaging import Averaged, ratio, sums_by
from werflow.statistics.intervals import parts_of
from werflow.statistics.student import TAIL, Floats, Indices, student_quantile
from werflow.statistics.units import FEWEST_UNITS


def gap_interval(averaged: Averaged, units: Indices) -> Floats:
    """For the highest part's value minus the lowest's, from Welch's intervals for all pairs.

    Bootstrapping the gap itself would never give 0, even for groups that are served equally well. Only the lower
    limit is corrected for the number of pairs, since only it gains from picking the extremes.
    """
    groups = list(parts_of(averaged, units))
    limits = np.full((2, len(averaged.values)), np.nan)
    freedom = np.array([group.counts.min() - 1 for group in groups])
    count = max(int(group.units[-1]) + 1 for group in groups)
    if count < FEWEST_UNITS or freedom.min() < 1:
        return limits
    first, second = np.triu_indices(len(groups), 1)
    totals = sums_by(averaged.parts, averaged.totals)
    values = ratio(sums_by(averaged.parts, averaged.amounts), totals)[:, totals.any(axis=0)]
    influences = [(group.units, group.influence) for group in groups]
    for cell, own_values in enumerate(values):
        influence = np.zeros((len(groups), count))
        for group, (positions, rows) in enumerate(influences):
            influence[group, positions] = rows[:, cell]
        covariance = influence @ influence.T
        own = covariance.diagonal() + 1e-30
        error = np.sqrt(np.maximum(own[first] + own[second] - 2 * covariance[first, second], 0))
        welch = (own[first] + own[second]) ** 2 / (
            own[first] ** 2 / freedom[first] + own[second] ** 2 / freedom[second]
        )
        # Groups that share units, such as the two sides of the same calls, have fewer degrees of freedom.
        welch = np.minimum(welch, count - 1)
        distance = np.abs(own_values[first] - own_values[second])
        limits[0, cell] = max(0, (distance - student_quantile(welch, TAIL / len(first)) * error).max())
        limits[1, cell] = (distance + student_quantile(welch, TAIL) * error).max()
    return np.round(limits, 9)
