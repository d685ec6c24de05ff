"""The unit of scoring. All times are seconds from the start of the recording."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from werflow.core.errors import InputError
from werflow.core.language import language_code


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Turn:
    """A stretch of a reference. Where its times are unknown, both are 0."""

    start: float
    end: float
    text: str
    words: tuple[Word, ...] = ()
    speaker: str | None = None
    role: str | None = None
    """Such as agent or customer."""
    facts: tuple[tuple[str, str], ...] = ()
    """The speaker's metadata, where the session's speakers differ in it."""


@dataclass(frozen=True, slots=True)
class Recording:
    path: Path
    channel: int
    """Index of the channel within the file."""
    duration: float
    channels: int = field(default=1, compare=False)
    """How many the file has, if the source says."""


@dataclass(frozen=True, slots=True)
class Session:
    """One channel of one recording with its reference. Text-only input has no recording."""

    id: str
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    recording: Recording | None = None
    turns: tuple[Turn, ...] = ()

    @property
    def timed(self) -> bool:
        """Whether the turns have times, and not only an order and speakers."""
        return any(turn.end > 0 for turn in self.turns)

    @property
    def language(self) -> str | None:
        try:
            return language_code(name) if (name := self.metadata.get("language")) else None
        except InputError as error:
            raise InputError(f"Session '{self.id}': {error} --language sets it for all sessions.") from None

    def spoken_in(self, language: str | None) -> Self:
        """The session with the language that the user gave for all, if any."""
        return replace(self, metadata=self.metadata | {"language": language_code(language)}) if language else self
