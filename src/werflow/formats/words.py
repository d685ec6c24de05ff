"""From a recogniser's timed words to segments."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from werflow.core.session import Word
from werflow.core.transcript import Segment

PAUSE = 1.0
"""Seconds of silence that end a segment."""

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
"""Thai, Lao, Burmese, Khmer, Japanese and Chinese."""
HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
NEEDLESS_SPACE = re.compile(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


class Heard(NamedTuple):
    """A word, or a phrase whose words have no times of their own."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: str | None = None


def spelled_as(text: str, words: Sequence[Heard]) -> list[Heard]:
    """The words of `text`, with the times and speakers of `words`, which may lack punctuation or spell numbers out."""
    written = text.split()
    if not words:
        return [Heard(text)]
    if written == [word.text for word in words] or not written or HAS_UNSPACED.search(text):
        return list(words)
    found: list[Heard] = []
    done = 0
    for block in Indel.editops([bare(word.text) for word in words], list(map(bare, written))).as_matching_blocks():
        found += _spread(written[len(found) : block.b], words[done : block.a], words[max(done - 1, 0)].speaker)
        done = block.a + block.size
        found += _spread(written[block.b : block.b + block.size], words[block.a : done], None)
    return found


def _spread(texts: list[str], heard: Sequence[Heard], speaker: str | None) -> list[Heard]:
    """`8146` lasts as long as `eight one four six`."""
    if not heard:
        return [Heard(text, speaker=speaker) for text in texts]
    edges = [len(heard) * index // len(texts) for index in range(len(texts))]
    spans = ((heard[first], heard[max(after - 1, first)]) for first, after in pairwise([*edges, len(heard)]))
    return [Heard(text, first.start, last.end, first.speaker) for text, (first, last) in zip(texts, spans, strict=True)]


def grows(before: str, after: str) -> bool:
    """As a partial result does."""
    return 0 < len(before) < len(after) and bare(after[: len(before)]) == bare(before)


@lru_cache(2**16)
def bare(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return "".join(filter(str.isalnum, text)).casefold()


def in_segments(channels: Mapping[str, Sequence[Heard]]) -> dict[str, tuple[Segment, ...]]:
    """Cut where the speaker changes, at a pause, and where another channel answers.

    All channels' segments, in the order of their starts, are then the dialogue as a transcriber would write it.
    """
    placed = {channel: list(_placed(words)) for channel, words in sorted(channels.items())}
    found = {}
    for channel, words in placed.items():
        others = (word for other, theirs in placed.items() if other != channel for word, _ in theirs)
        answers = sorted(((word.start + word.end) / 2, word.end - word.start) for word in others)
        found[channel] = tuple(_segments(words, answers))
    return found


def _placed(words: Sequence[Heard]) -> Iterator[tuple[Word, str | None]]:
    """A word without times takes the end of the word before it."""
    reached = next((word.start or 0.0 for word in words if word.start is not None or word.end), 0.0)
    for text, start, end, speaker in words:
        if text := text.strip():
            start = reached if start is None else start
            reached = start if end is None or end < start else end
            yield Word(text, start, reached), speaker


def _segments(words: list[tuple[Word, str | None]], answers: list[tuple[float, float]]) -> Iterator[Segment]:
    run: list[Word] = []
    current = None
    for word, speaker in words:
        if run and (speaker != current or _is_break(run[-1], word, answers)):
            yield _segment(run, current)
            run = []
        run.append(word)
        current = speaker
    if run:
        yield _segment(run, current)


def _is_break(before: Word, after: Word, answers: list[tuple[float, float]]) -> bool:
    gap = after.start - before.end
    if gap >= PAUSE or " " in before.text or " " in after.text:
        return True
    index = bisect_left(answers, (before.end, 0))
    # Most of the other's word must fit in the gap, or two people who speak at once would be shuffled word by word.
    return index < len(answers) and answers[index][0] < after.start and answers[index][1] <= 2 * gap


def _segment(words: list[Word], speaker: str | None) -> Segment:
    text = NEEDLESS_SPACE.sub("", " ".join(word.text for word in words))
    end = max(word.end for word in words)
    has_times = end > 0 and " " not in words[0].text
    return Segment(words[0].start, end, text, speaker=speaker, words=tuple(words) if has_times else ())
