"""The tallies of several cells on the same sessions, as arrays, with the units that they are resampled in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from werflow.scoring import grouping
from werflow.scoring.measures.base import Average, Scale
from werflow.scoring.scores import Scores
from werflow.scoring.settings import Settings
from werflow.statistics.averaging import Averaged
from werflow.statistics.intervals import Resampler, counting_interval
from werflow.statistics.paired import Contributions
from werflow.statistics.student import Floats, Indices
from werflow.statistics.units import FEWEST_UNITS, Units, find_units

Positions = Sequence[int] | Indices

FEWEST_WORDS = 500
"""A group with fewer reference words, or too few units, is too small to judge."""


def limits_of(intervals: Floats, column: int) -> list[float] | None:
    limits = intervals[:, column]
    return None if np.isnan(limits).any() else [float(limit) for limit in limits]


def widest(intervals: Sequence[Floats]) -> Floats:
    return np.array([np.min(intervals, axis=0)[0], np.max(intervals, axis=0)[1]])


class Figure(NamedTuple):
    """One measure under one average, on some rows of a sample."""

    scale: Scale
    averaged: Averaged
    sample: "Sample"
    positions: Indices

    @property
    def units(self) -> list[Indices]:
        """For each way to form them."""
        return [blocks[self.positions] for blocks in self.sample.blocks]

    @property
    def losses(self) -> Averaged:
        """Turned so that lower is better."""
        return -self.averaged if self.scale.higher_is_better else self.averaged

    def contributions(self, cells: Positions) -> list[Contributions]:
        return list(map(self.losses.of(cells).by_unit, self.units))

    def losses_by_session(self) -> Floats:
        """What each session adds to each cell's loss."""
        sessions, count = self.sample.parents[self.positions], len(self.sample.units.calls.numbers)
        return np.array([np.bincount(sessions, row, count) for row in self.losses.added])

    def interval(self, resamples: int) -> Floats:
        intervals = [self.sample.resampler.interval(self.averaged, units, resamples) for units in self.units]
        if self.averaged.grain.any():
            intervals.append(counting_interval(self.averaged))
        is_share = self.scale.factor == 100 and self.scale.higher_is_better and not (self.averaged.values > 100).any()
        return np.minimum(widest(intervals), 100 if is_share else np.inf)


class Sample:
    def __init__(self, scores: Scores, settings: Settings, whole: "Sample | None" = None) -> None:
        """With `whole`, the rows of `scores` are speakers' parts of its sessions, and are resampled with them."""
        self.scores, self.settings, self.cells = scores, settings, list(scores.counts)
        self.everything = np.arange(len(scores.sessions))
        self.parents = np.array(scores.parents or self.everything)
        self.resampler: Resampler = whole.resampler if whole else Resampler(settings.seed)
        self.units: Units = whole.units if whole else find_units(scores.sessions, settings.resample_by)
        self.blocks = [self.resampler.blocks(way.numbers)[self.parents] for way in self.units.ways]
        self.group_field = grouping.group_field(scores.sessions, settings)
        self._tallies: dict[str, Floats] = {}

    @cached_property
    def counts(self) -> Indices:
        """By cell and row: substitutions, deletions, insertions and reference words."""
        return np.array([[cell[s.id].row for s in self.scores.sessions] for cell in self.scores.counts.values()])

    @cached_property
    def _of_speakers(self) -> set[str]:
        return grouping.speakers_fields(self.scores.sessions)

    @cached_property
    def _by_speaker(self) -> "Sample":
        rows = self.scores.by_speaker
        if len(rows.sessions) == len(self.everything):  # No session is divided, so every measure is kept.
            rows = replace(self.scores, sessions=rows.sessions)
        return Sample(rows, self.settings, self)

    def split_for(self, field: str) -> "Sample":
        """The rows that can be grouped by this field."""
        return self._by_speaker if field in self._of_speakers else self

    def groups_by(self, field: str) -> dict[str, list[int]]:
        return grouping.groups(self.scores.sessions, field)

    def averages(self, scale: Scale) -> list[Average]:
        grouped = self.group_field and scale in self.split_for(self.group_field).scores.scales
        return [average for average in scale.averages if grouped or average != "group_mean"]

    def unit_count(self, positions: Positions) -> int:
        return min(len(np.unique(way.numbers[self.parents[positions]])) for way in self.units.ways)

    def words(self, positions: Positions) -> int:
        return int(self.counts[0, positions, -1].sum())

    def too_small(self, positions: Positions) -> bool:
        return self.unit_count(positions) < FEWEST_UNITS or self.words(positions) < FEWEST_WORDS

    def tallies(self, scale: Scale) -> Floats:
        """The amounts and the totals, each by cell and row. A cell to which the measure does not apply has zeros."""
        if scale.name not in self._tallies:
            tallies = np.zeros((2, len(self.cells), len(self.everything)))
            for cell, own in self.scores.tallies[scale.name].items():
                rows = [own[session.id] for session in self.scores.sessions]
                tallies[:, self.cells.index(cell)] = list(zip(*rows, strict=True))
            self._tallies[scale.name] = tallies
        return self._tallies[scale.name]

    def figure(self, scale: Scale, average: Average, positions: Positions | None = None) -> Figure:
        """The mean of groups is always that of the whole sample."""
        if average == "group_mean" and self.group_field:
            return self.split_for(self.group_field).mean_of_groups(scale, self.group_field)
        rows = self.everything if positions is None else np.asarray(positions)
        amounts, totals = self.tallies(scale)[:, :, rows]
        averaged = Averaged.pooled(amounts, totals, scale.factor)
        return Figure(scale, averaged.by_session() if average == "session_mean" else averaged, self, rows)

    def mean_of_groups(self, scale: Scale, field: str) -> Figure:
        parts, (amounts, totals) = np.zeros_like(self.everything), self.tallies(scale)
        for number, positions in enumerate(self.groups_by(field).values()):
            parts[positions] = number
        return Figure(scale, Averaged.pooled(amounts, totals, scale.factor, parts), self, self.everything)
