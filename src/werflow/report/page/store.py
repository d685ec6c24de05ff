"""Keeping the sessions' details for the page, which unpacks only those that it shows."""

import base64
import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from werflow.core.files import write_text
from werflow.report.page.details import cell_lines, reference_line
from werflow.scoring.aligned import Aligned
from werflow.scoring.reference import Reference

FOLDER = "report_files"
MOST_EMBEDDED = 3_000_000
"""Characters of one shelf that the page itself may hold; more go into files beside it."""
FILE_SIZE = 1_000_000


def packed(data: bytes) -> str:
    """Cells write nearly the same words, so a session's transcripts shrink well together."""
    return base64.b64encode(zlib.compress(data, 5)).decode()


def session_items(reference: str, cells: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """From one session's lines, its item of each shelf."""
    steps, raw = zip(*cells, strict=True)
    return packed("\n".join([reference, *steps]).encode()), packed("\n".join(raw).encode())


@dataclass
class Shelf:
    """An item for each session. All stay in the page until they grow too large, and then all move into files."""

    folder: Path
    name: str
    pending: list[str] = field(default_factory=list)
    firsts: list[int] = field(default_factory=list)
    """The first session of each file."""
    _size: int = 0
    _written: int = 0

    def add(self, item: str) -> None:
        self.pending.append(item)
        self._size += len(item)
        if self._size > (FILE_SIZE if self.firsts else MOST_EMBEDDED):
            self._write()

    def close(self) -> None:
        if self.firsts and self.pending:
            self._write()

    def _write(self) -> None:
        # A page that is opened from disk may load scripts beside it, but not JSON.
        script = f"document.currentScript.items = {json.dumps(self.pending)};\n"
        write_text(self.folder / FOLDER / f"{self.name}-{len(self.firsts)}.js", script)
        self.firsts.append(self._written)
        self._written += len(self.pending)
        self.pending, self._size = [], 0


class DetailStore:
    def __init__(self, folder: Path) -> None:
        self.shelves = Shelf(folder, "scored"), Shelf(folder, "raw")

    def examine(self, reference: Reference, cells: list[Aligned]) -> tuple[str, str]:
        return session_items(reference_line(reference), map(cell_lines, cells))

    def collect(self, items: tuple[str, str]) -> None:
        for shelf, item in zip(self.shelves, items, strict=True):
            shelf.add(item)

    def close(self) -> None:
        for shelf in self.shelves:
            shelf.close()
