"""The first screen: which system to pick, for whom it works worst and what it costs."""

from typing import NamedTuple

from werflow.report.verdict import answer, ranked, setbacks
from werflow.scoring.grouping import SPEAKER
from werflow.statistics.results import CellResult, Gap, Group, Summary


class Weakness(NamedTuple):
    field: str
    gap: Gap
    worst: Group
    best: Group

    @property
    def is_shown(self) -> bool:
        """Whether the gap is more than chance."""
        return not self.gap.too_small and self.gap.interval is not None and self.gap.interval[0] > 0


class Glance(NamedTuple):
    best: CellResult
    as_good: list[CellResult]
    """Only those that are behind in nothing else."""
    undecided: list[CellResult]
    cheaper: CellResult | None
    """The cheapest that is as good as the best, if it costs less and no cell is undecided."""
    weakness: Weakness | None


def glance(summary: Summary, figure: str) -> Glance:
    best, *others = ranked(summary, figure)
    as_good = [cell for cell in others if answer(cell, figure) == "as_good" and not any(setbacks(summary, cell))]
    undecided = [cell for cell in others if answer(cell, figure) == "undecided"]
    cheaper = [c for c in as_good if c.price is not None and best.price is not None and c.price < best.price]
    cheapest = None if undecided else min(cheaper, key=lambda cell: cell.price or 0, default=None)
    return Glance(best, as_good, undecided, cheapest, _weakness(summary, cheapest or best))


def _weakness(summary: Summary, cell: CellResult) -> Weakness | None:
    """The widest gap that is more than chance, else the first. Single speakers come last, as some always stand out."""
    found = []
    for field in summary.fields:
        grouped = summary.grouped(cell, field)
        if gap := grouped.group_gap:
            found.append(Weakness(field, gap, grouped.groups[gap.worst], grouped.groups[gap.best]))
    return min(found, key=lambda each: (each.field == SPEAKER, -each.gap.gap * each.is_shown), default=None)
