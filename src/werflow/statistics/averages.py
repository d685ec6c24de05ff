"""The three averages of any measure. Each is None where there is nothing to measure."""

from collections.abc import Iterable
from statistics import fmean

from werflow.scoring.measures.base import Scale, Tally


def session_mean(scale: Scale, tallies: Iterable[Tally]) -> float | None:
    """A session with nothing to measure, such as one with an empty reference, takes no part."""
    values = [value for tally in tallies if (value := scale.value(tally)) is not None]
    return fmean(values) if values else None


def pooled(scale: Scale, tallies: Iterable[Tally]) -> float | None:
    return scale.value(Tally.total(tallies))


def group_mean(scale: Scale, groups: Iterable[Iterable[Tally]]) -> float | None:
    return session_mean(scale, map(Tally.total, groups))
