"""One system's transcripts, and the conditions under which they were made."""

from dataclasses import dataclass, field
from typing import NamedTuple

from werflow.core.stream_log import StreamLog
from werflow.core.transcript import Transcript


class CellKey(NamedTuple):
    """A cell's place in the grid."""

    model: str
    segmentation: str | None = None
    """None for transcripts from elsewhere."""

    @property
    def id(self) -> str:
        return ".".join(filter(None, self))


@dataclass(frozen=True)
class Conditions:
    """All None for transcripts from elsewhere."""

    rtfx: float | None = None
    rtfx_basis: str | None = None
    hardware: str | None = None
    measured_at: str | None = None
    precision: str | None = None
    label: str | None = None
    """Of a server or program, whose model can change unseen."""
    answers: str | None = None
    """A digest of which answers of a server or program were used. It is equal only where none was asked for again."""
    load_series: str | None = None
    """The model, where this cell is one of several that measure it at different loads."""


@dataclass(frozen=True)
class Cell:
    model: str
    segmentation: str | None
    """None for transcripts from elsewhere."""
    transcripts: dict[str, Transcript]
    conditions: Conditions = Conditions()
    logs: dict[str, StreamLog] = field(default_factory=dict)
    """By session, for a cell that was streamed and timed."""
    notes: tuple[str, ...] = ()
    """What to know before trusting this cell's figures."""

    @property
    def id(self) -> str:
        return CellKey(self.model, self.segmentation).id
