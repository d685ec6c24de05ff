"""The records of what the gate finds."""

from typing import Literal

from werflow.core.record import Record
from werflow.statistics.results import Interval

Verdict = Literal[
    "worse", "worse as measured", "worse, but may be within the margin", "better", "no significant change", "untested"
]
Cause = Literal["significant", "measured", "max_wer", "empty", "invented", "missing"]


class Change(Record):
    """NEW minus OLD, in the measure's unit."""

    old_cell: str
    new_cell: str
    measure: str
    figure: str
    group: str | None
    old: float
    new: float
    difference: float
    interval: Interval
    too_small: bool
    verdict: Verdict


class Objection(Record):
    cell: str
    cause: Cause
    reason: str
    """A clause that follows the cell's id."""


class SessionLoss(Record):
    cell: str
    measure: str
    session: str
    old: float | None
    new: float | None
    loss: float
    """How much of the cell's loss this session makes up."""
