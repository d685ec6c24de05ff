"""What is worked out once for a session, and serves all its cells."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from werflow.core.session import Session
from werflow.scoring.repetition import Loop, find_loops
from werflow.scoring.settings import Settings
from werflow.scoring.terms import Terms
from werflow.scoring.timeline import Timeline, counterparts, has_times, timeline
from werflow.text.base import Normalizer
from werflow.text.marks import optional_words
from werflow.text.origins import Origin, trace
from werflow.text.reading import Reading


class Speaker(NamedTuple):
    name: str | None
    role: str | None
    facts: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Reference:
    session: Session
    normalizer: Normalizer
    """The one for this session."""
    terms: Terms
    settings: Settings
    traced: list[Origin] | None = None
    """`origins`, where they are known already."""

    @cached_property
    def reading(self) -> Reading:
        return self.normalizer.reference(self.session)

    @property
    def words(self) -> list[str]:
        return self.reading.words

    @cached_property
    def digest(self) -> str:
        optional = optional_words(self.reading) if "[" in self.session.text else []
        return hashlib.sha256(" ".join([*self.words, *optional]).encode()).hexdigest()

    @cached_property
    def raw_words(self) -> list[str]:
        return self.session.text.split()

    @cached_property
    def origins(self) -> list[Origin]:
        return self.traced or trace(self.raw_words, self.normalizer, "reference", self.words)

    @cached_property
    def turn_origins(self) -> list[Origin]:
        """Like `origins`, but among the raw words of the turns. Empty where those have no scored word."""
        raw = [word for turn in self.session.turns for word in turn.text.split()]
        if raw == self.raw_words:
            return self.origins
        # A dataset may keep its reference apart from its turns, in slightly other words.
        found = trace(raw, self.normalizer, "reference")
        return found and [found[position] for position in counterparts(self.words, [each.word for each in found])]

    @cached_property
    def word_turns(self) -> list[int]:
        """The turn of each scored word. Empty where that is unknown."""
        turns = [number for number, turn in enumerate(self.session.turns) for _ in turn.text.split()]
        return [turns[origin.first] for origin in self.turn_origins]

    @cached_property
    def word_speakers(self) -> list[Speaker]:
        """Empty unless the session has several speakers."""
        speakers = [Speaker(turn.speaker, turn.role, turn.facts) for turn in self.session.turns]
        return [speakers[turn] for turn in self.word_turns] if len(set(speakers)) > 1 else []

    @cached_property
    def speaker_words(self) -> Counter[Speaker]:
        return Counter(self.word_speakers)

    @cached_property
    def timeline(self) -> Timeline | None:
        placed = has_times(self.session) and (self.turn_origins or not self.words)
        return timeline(self.session, self.turn_origins) if placed else None

    @cached_property
    def loops(self) -> list[Loop]:
        return find_loops(self.raw_words)

    @cached_property
    def occurrences(self) -> list[tuple[str, range]]:
        return list(self.terms.find(self.words))
