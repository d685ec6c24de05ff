"""What every format is given, and what it gives back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Self

from werflow.core.faults import Faults, Place
from werflow.core.session import Word
from werflow.core.transcript import Segment
from werflow.formats.documents import document_text, is_rtf
from werflow.formats.lines import Line, filled_lines, read_lines, read_text
from werflow.formats.options import Account, ReadOptions
from werflow.formats.suffixes import format_suffix

TOP_LINES = 20


@dataclass(frozen=True)
class File:
    path: Path
    faults: Faults
    options: ReadOptions = field(default_factory=ReadOptions)
    account: Account = field(default_factory=Account)
    in_folder: bool = False
    """There a file is about one recording, unless it names several."""

    @cached_property
    def suffix(self) -> str:
        return format_suffix(self.path)

    @cached_property
    def _document(self) -> str | None:
        # TextEdit and WordPad save RTF unless they are told otherwise, whatever the file's name.
        is_document = self.suffix == ".docx" or is_rtf(next(filled_lines(self.path), (0, ""))[1])
        return document_text(self.path) if is_document else None

    def text(self) -> str:
        return read_text(self.path) if self._document is None else self._document

    def lines(self) -> Iterator[Line]:
        return read_lines(self.path) if self._document is None else enumerate(self._document.splitlines(True), 1)

    def records(self) -> Iterator[tuple[Place, str]]:
        """The lines that are not blank or NIST's comments."""
        return ((self.at(n), text) for n, line in self.lines() if (text := line.strip()) and not text.startswith(";;"))

    @cached_property
    def top(self) -> list[str]:
        return [line[:2000] for _, line in islice(self.records(), TOP_LINES)]

    def at(self, line: int | None = None) -> Place:
        return self.faults.at(self.path, f"line {line}" if line else "")


@dataclass(slots=True)
class Entry:
    """Some speech, with all that its file says about it."""

    place: Place
    text: str
    span: tuple[float, float] | None = None
    """The end is infinite where the file gives only the start."""
    speaker: str | None = None
    """A label that holds only within the recording. A speaker's id in the whole corpus is metadata."""
    words: tuple[Word, ...] = ()
    truncated: bool = False
    id: str | None = None
    recording: str | None = None
    """The recording's name, where `id` names only a part of it."""
    audio: str | None = None
    duration: float | None = None
    """Of the whole recording."""
    channel: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    origin: Path | None = None
    """The file, if the source has several."""
    is_typed: bool = False
    """The text may have labels and time stamps typed into it."""
    is_row: bool = False
    """It stands on its own, so its file's order need not be the spoken one, and it may be a duplicate."""

    @classmethod
    def of(cls, place: Place, segment: Segment, **more: Any) -> Self:
        span = segment.start, segment.end
        return cls(place, segment.text, span, segment.speaker, segment.words, segment.truncated, **more)

    @property
    def start(self) -> float:
        return self.span[0] if self.span else 0

    @property
    def end(self) -> float:
        return self.span[1] if self.span else 0

    @property
    def who(self) -> str | None:
        return self.speaker or self.metadata.get("speaker") or self.metadata.get("role")
