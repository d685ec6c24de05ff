"""Each cell's figures with their intervals, overall and by group."""

from typing import Any

import numpy as np

from werflow.core.wording import counted
from werflow.scoring.grouping import UNLABELLED
from werflow.scoring.measures.base import Tally
from werflow.scoring.measures.wer import WER
from werflow.statistics.gap import gap_interval
from werflow.statistics.intervals import FEWER_RESAMPLES, RESAMPLES
from werflow.statistics.paired import FEWEST_TO_TEST
from werflow.statistics.results import CellResult, Figures, Gap, Group, Grouped
from werflow.statistics.sample import Positions, Sample, limits_of, widest
from werflow.statistics.units import FEWEST_UNITS

MOST_GROUPS = 200
"""With more groups than this they get no intervals, whose cost grows with the number of pairs."""


def describe(sample: Sample, group: Positions | None = None, *, with_intervals: bool = True) -> list[Figures]:
    """For each cell, the counts and the figures of a group's rows, or of all."""
    positions = sample.everything if group is None else group
    counts = sample.counts[:, positions]
    cells: list[dict[str, Any]] = [{"tallies": {}, "intervals": {}} for _ in sample.cells]
    for scale in sample.scores.scales:
        measured = [at for at, cell in enumerate(sample.cells) if cell in sample.scores.tallies[scale.name]]
        sums = sample.tallies(scale)[:, :, positions].sum(axis=2)
        for at in measured:
            cells[at]["tallies"][scale.name] = Tally(*sums[:, at].tolist())
        for average in sample.averages(scale) if group is None else (a for a in scale.averages if a != "group_mean"):
            figure, key = sample.figure(scale, average, group), scale.figure(average)
            resamples = RESAMPLES if group is None and scale == WER else FEWER_RESAMPLES
            intervals = figure.interval(resamples) if with_intervals and sums[1].any() else None
            for at in measured:
                cells[at][key] = None if np.isnan(value := figure.averaged.values[at]) else float(value)
                cells[at]["intervals"][key] = None if intervals is None else limits_of(intervals, at)
    return [
        Figures(
            sessions=len(positions),
            sessions_without_wer=int((own[:, -1] == 0).sum()),
            errors=int(own[:, :-1].sum()),
            **dict(zip(("substitutions", "deletions", "insertions", "ref_words"), own.sum(0).tolist(), strict=True)),
            **figures,
        )
        for own, figures in zip(counts, cells, strict=True)
    ]


def by_group(sample: Sample, field: str) -> list[Grouped]:
    sample = sample.split_for(field)
    groups = sample.groups_by(field)
    few = len(groups) <= MOST_GROUPS
    cells = [Grouped(groups={}, group_gap=None) for _ in sample.cells]
    for name, positions in groups.items():
        units, small = sample.unit_count(positions), sample.too_small(positions)
        for cell, described in zip(cells, describe(sample, positions, with_intervals=few), strict=True):
            cell.groups[name] = Group(**dict(described), units=units, too_small=small)
    rated = [name for name, positions in groups.items() if sample.words(positions)]
    if len(rated) < 2:
        return cells
    figure = sample.mean_of_groups(WER, field)
    intervals = widest([gap_interval(figure.averaged, units) for units in figure.units]) if few else None
    for column, cell in enumerate(cells):
        ranked = sorted((cell.groups[name].wer_pooled or 0, name) for name in rated)
        (lowest, best), (highest, worst) = ranked[0], ranked[-1]
        cell.group_gap = Gap(
            gap=highest - lowest,
            interval=None if intervals is None else limits_of(intervals, column),
            best=best,
            worst=worst,
            too_small=cell.groups[best].too_small or cell.groups[worst].too_small,
        )
    return cells


def sample_notes(sample: Sample, cell: CellResult) -> list[str]:
    notes = list(filter(None, [sample.units.note]))
    if empty := cell.sessions_without_wer:
        notes.append(
            f"The reference is empty after normalising in {counted(empty, 'session')}. Such a session has no WER "
            "and is not in the mean of sessions; its insertions count when pooling."
        )
    if (units := sample.unit_count(sample.everything)) < FEWEST_UNITS:
        needs = f"Intervals need {FEWEST_UNITS}"
        if units < FEWEST_TO_TEST and len(sample.cells) > 1:
            needs += f", and comparisons {FEWEST_TO_TEST}"
        notes.append(
            f"There {'is' if units == 1 else 'are'} only {counted(units, sample.units.ways[0].field)}. {needs}."
        )
    if unlabelled := (cell.groups or {}).get(UNLABELLED):
        notes.append(
            f"The group {UNLABELLED} holds the {counted(unlabelled.sessions, 'session')} with no "
            f"{sample.group_field}, and counts like any other group."
        )
    return notes
