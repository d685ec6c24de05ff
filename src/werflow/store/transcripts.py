"""Raw transcripts in the cache: one entry for each recording and model, which holds every answer so far."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from werflow.core.events import say
from werflow.core.span import Span
from werflow.core.transcript import Segment
from werflow.store.cache import Cache, Kind

STAGE_VERSION = 1


@dataclass(frozen=True, slots=True)
class Piece:
    """What a model made of one span."""

    span: Span
    text: str
    truncated: bool
    seconds: float
    """Its share of the time that its batch took, when it was really transcribed."""
    hardware: str
    measured_at: str
    speed_basis: str | None = None
    """What `seconds` measures, or None where it says nothing of the model's speed."""
    log: dict[str, Any] | None = None
    segments: tuple[Segment, ...] = ()
    """With times from the start of the span."""
    reply: str | None = None
    round: int = 0
    """When the forced run that asked for it began, in nanoseconds since 1970; 0 for any other run."""

    def predates(self, nanoseconds: int) -> bool:
        return datetime.fromisoformat(self.measured_at).timestamp() < nanoseconds // 10**9


@dataclass(frozen=True)
class Rounds:
    """Which answers count. Of those for one span, the first of the latest round is taken."""

    since: int = 0
    before: int | None = None

    def chosen(self, pieces: list[Piece]) -> dict[Span, Piece]:
        counted = (piece for piece in reversed(pieces) if self.since <= piece.round < (self.before or math.inf))
        return {piece.span: piece for piece in sorted(counted, key=lambda piece: piece.round)}


@dataclass(frozen=True)
class FormerKey:
    """The key that a model had while fewer of its files counted. Answers given since those last changed still hold."""

    key: str
    files_changed_at: int
    """In nanoseconds since 1970."""


@dataclass
class TranscriptStore:
    cache: Cache
    model_key: str
    timed: bool
    rounds: Rounds = Rounds()
    former: FormerKey | None = None
    _pieces: dict[str, dict[Span, Piece]] = field(default_factory=dict)
    _unsaved: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))
    _save_after: float = 0

    def pieces(self, audio_key: str) -> dict[Span, Piece]:
        if audio_key not in self._pieces:
            entry = self._entry(audio_key, self.model_key)
            stored = self.cache.read(entry, list[Piece]) or []
            if not stored and self.former:
                older = self.cache.read(self._entry(audio_key, self.former.key), list[Piece]) or []
                if holding := [piece for piece in older if not piece.predates(self.former.files_changed_at)]:
                    stored = self.cache.extend(entry, list[Piece], holding)
            self._pieces[audio_key] = self.rounds.chosen(stored)
        return self._pieces[audio_key]

    def _entry(self, audio_key: str, model_key: str) -> Path:
        kind: Kind = "streams" if self.timed else "transcripts"
        return self.cache.entry(kind, STAGE_VERSION, audio_key, model_key)

    def receipt(self, audio_key: str, span: Span) -> Path:
        """Where a hosted recogniser notes what the vendor holds. Change it only while `alone`."""
        return self.cache.path("receipts", audio_key, self.model_key, span).with_suffix(".json")

    @contextmanager
    def alone(self, model: str) -> Iterator[None]:
        """Keep other runs from this model, and take in what they have saved. The lock ends with its process."""
        lock = FileLock(self.cache.root / "locks" / self.model_key)
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            say(f"Waiting for another run that is using {model}. What it transcribes is not sent again.")
            held = lock.acquire(poll_interval=0.5)
        with held:
            self._pieces.clear()
            yield

    def add(self, audio_key: str, piece: Piece) -> None:
        self.pieces(audio_key)[piece.span] = piece
        self._unsaved[audio_key].append(piece)

    def save(self) -> None:
        for audio_key, pieces in list(self._unsaved.items()):
            paid = any(piece.reply is not None for piece in pieces)
            stored = self.cache.extend(self._entry(audio_key, self.model_key), list[Piece], pieces, durable=paid)
            # Another run may have added answers of its own meanwhile.
            self._pieces[audio_key] = self.rounds.chosen(stored)
            del self._unsaved[audio_key]

    def save_if_due(self, *, at_once: bool) -> None:
        """Save after every batch, unless that would take over a twentieth of the time."""
        if (start := time.monotonic()) >= self._save_after or at_once:
            self.save()
            self._save_after = start + 20 * (time.monotonic() - start)
