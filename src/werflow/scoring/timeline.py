"""When each scored word of a reference was spoken."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from werflow.core.session import Session, Turn
from werflow.core.transcript import Segment
from werflow.text.origins import Origin

PAUSE = 0.3
"""Seconds between two words from which on they are not one stretch of speech."""
WHOLE = 0.98
"""A lone turn that covers this share of its recording says nothing of where the speech is."""

_TAG = re.compile(r"\[[^][]*\]|<[^<>]*>")


class Spoken(NamedTuple):
    start: float
    end: float
    turn: int

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class Spans:
    """The union of some spans of time."""

    def __init__(self, spans: Iterable[tuple[float, float]]) -> None:
        self.starts: list[float] = []
        self.ends: list[float] = []
        for start, end in sorted(spans):
            if self.ends and start <= self.ends[-1]:
                self.ends[-1] = max(end, self.ends[-1])
            else:
                self.starts.append(start)
                self.ends.append(end)

    def __contains__(self, time: float) -> bool:
        index = bisect_right(self.starts, time) - 1
        return index >= 0 and time <= self.ends[index]

    def __iter__(self) -> Iterator[tuple[float, float]]:
        return zip(self.starts, self.ends, strict=True)

    @property
    def seconds(self) -> float:
        return sum(self.ends) - sum(self.starts)

    def overlap(self, start: float, end: float) -> float:
        touched = range(bisect_right(self.ends, start), bisect_left(self.starts, end))
        return sum(min(end, self.ends[index]) - max(start, self.starts[index]) for index in touched)


@dataclass(frozen=True)
class Timeline:
    words: list[Spoken]
    middles: list[float]
    turns: Spans
    """The turns in which anything is said: `um` is speech, and `[noise]` is not."""
    speech: Spans
    """Where the scored words are, without the pauses that word times show."""
    interior: Spans
    """Where a cut would part two words of one stretch. The edges are left out, as people mark them loosely."""


def timeline(session: Session, origins: list[Origin]) -> Timeline:
    """From the origins of the scored words in the turns."""
    times = [Spoken(*span, number) for number, turn in enumerate(session.turns) for span in raw_times(turn)]
    ends = ((times[origin.first], times[origin.last]) for origin in origins)
    spoken = [a if a is b or a.turn != b.turn else Spoken(a.start, b.end, a.turn) for a, b in ends]
    scored = sorted({index for origin in origins for index in range(origin.first, origin.last + 1)})
    stretches = list(_stretches([times[index] for index in scored]))
    return Timeline(
        spoken,
        [word.middle for word in spoken],
        Spans((turn.start, turn.end) for turn in session.turns if _TAG.sub("", turn.text).strip()),
        Spans((first.start, last.end) for first, last in stretches),
        Spans((first.middle, last.middle) for first, last in stretches if first.middle < last.middle),
    )


def has_times(session: Session) -> bool:
    """Whether the reference has times that tell speech from silence."""
    if len(session.turns) != 1 or session.turns[0].words or session.recording is None:
        return session.timed
    return session.turns[0].end - session.turns[0].start < WHOLE * session.recording.duration


def raw_times(turn: Turn | Segment) -> list[tuple[float, float]]:
    """From word times where the turn has them; else its words share its length evenly."""
    raw = turn.text.lower().split()
    if turn.words:
        timed = (turn.words[position] for position in counterparts(raw, [w.text.lower() for w in turn.words]))
        return [(word.start, word.end) for word in timed]
    step = (turn.end - turn.start) / max(len(raw), 1)
    return [(turn.start + step * index, turn.start + step * (index + 1)) for index in range(len(raw))]


def counterparts(words: Sequence[str], others: Sequence[str]) -> list[int]:
    """For each word, the position of the other word that stands in its place."""
    return [
        min(block.dest_start + (0 if block.tag == "delete" else offset), len(others) - 1)
        for block in Levenshtein.opcodes(words, others)
        for offset in range(block.src_end - block.src_start)
    ]


def _stretches(spoken: Sequence[Spoken]) -> Iterator[tuple[Spoken, Spoken]]:
    for _, same_turn in groupby(spoken, key=lambda word: word.turn):
        words = list(same_turn)
        first = words[0]
        for before, after in pairwise(words):
            if after.start - before.end >= PAUSE:
                yield first, before
                first = after
        yield first, words[-1]
