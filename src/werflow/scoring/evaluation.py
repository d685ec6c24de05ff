"""All that scoring and reporting start from, whether it came from the workflow or from `werflow score`."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from werflow.core.cell import Cell
from werflow.core.session import Session
from werflow.scoring.measures.base import Measure
from werflow.scoring.settings import Settings
from werflow.text.base import Normalizer

REFERENCES = "the references"


@dataclass(frozen=True)
class Evaluation:
    name: str
    sessions: list[Session]
    cells: list[Cell]
    normalizer_name: str
    normalizer: Normalizer
    settings: Settings = field(default_factory=Settings)
    note: str | None = None
    """Shown with every result, such as that the speech is synthetic."""
    provenance: dict[str, Any] = field(default_factory=dict)
    inputs: tuple[Path, ...] = ()
    """Files and folders that were read. Results never replace them, and the provenance has their hashes."""
    playable: dict[str, Path] = field(default_factory=dict)
    """For each session that has audio, a mono WAV file that a browser can play."""
    measures: tuple[Measure, ...] = ()
    """Besides the built-in ones."""
    workers: int = 1
    """How many processes scoring may use."""
    excluded: tuple[str, ...] = ()
    """Sessions that failed in some cell, and that `on_failure=exclude` took out of `sessions`."""
    scored_as_empty: dict[str, list[str]] = field(default_factory=dict)
    """By cell, the failed sessions to which `on_failure=empty` gave no text."""
    set_aside: dict[str, dict[str, int]] = field(default_factory=dict)
    """For `REFERENCES` and each cell that was read from files, how much of each kind the reader took out."""

    def unreferenced(self, cell: Cell) -> list[str]:
        """The ids of a cell's transcripts that have no reference."""
        known = {*(session.id for session in self.sessions), *self.excluded}
        return [session_id for session_id in cell.transcripts if session_id not in known]
