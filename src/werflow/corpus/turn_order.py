"""Putting the words of several channels into the order of a reference's turns.

Where people speak at once, times cannot tell whom the transcriber wrote first, and a word in the other order would
cost a deletion and an insertion. A channel's own words never change their order.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from werflow.core.session import Turn
from werflow.core.transcript import Segment
from werflow.formats.words import HAS_UNSPACED, bare

Channel = Sequence[Segment]


def in_turn_order(channels: Sequence[Channel], turns: Sequence[Turn]) -> list[Segment] | None:
    """None unless each channel has speakers of its own among the turns."""
    if any(HAS_UNSPACED.search(turn.text) for turn in turns):
        return None
    heard = [[bare(word) for segment in channel for word in segment.text.split()] for channel in channels]
    channel_of = _speakers_channels(turns, heard)
    if len(set(channel_of.values())) < len(channels):
        return None
    pieces: list[tuple[int, Segment]] = []
    for index, channel in enumerate(channels):
        own = [(number, turn) for number, turn in enumerate(turns) if channel_of.get(_voice(turn)) == index]
        said = [(number, bare(word)) for number, turn in own for word in turn.text.split()]
        pieces += _pieces(channel, _places(said, heard[index]))
    return [segment for _, segment in sorted(pieces, key=lambda piece: piece[0])]


def _voice(turn: Turn) -> str | None:
    return turn.speaker or turn.role


def _speakers_channels(turns: Sequence[Turn], heard: list[list[str]]) -> dict[str | None, int]:
    """For each speaker, the channel that has most of their words and pairs of words."""
    said: dict[str | None, list[str]] = defaultdict(list)
    for turn in turns:
        said[_voice(turn)] += map(bare, turn.text.split())
    phrases = [Counter([*words, *pairwise(words)]) for words in heard]
    found = {}
    for speaker, words in said.items():
        own = Counter([*words, *pairwise(words)])
        if any(common := [(own & theirs).total() for theirs in phrases]):
            found[speaker] = common.index(max(common))
    return found


def _places(said: list[tuple[int, str]], heard: list[str]) -> Iterator[tuple[int, bool]]:
    """For each word that was heard, the turn that it lines up with, and whether it is a word of that turn."""
    for step in Levenshtein.opcodes([word for _, word in said], heard, score_hint=32):
        for offset in range(step.dest_end - step.dest_start):
            yield said[max(min(step.src_start + offset, step.src_end - 1), 0)][0], step.tag == "equal"


def _pieces(channel: Channel, places: Iterator[tuple[int, bool]]) -> Iterator[tuple[int, Segment]]:
    reached = 0
    for segment in channel:
        texts = segment.text.split()
        own = [next(places) for _ in texts]
        # A wrong word stays with the right ones of its segment.
        sure = [turn for turn, is_right in own if is_right] or [turn for turn, _ in own[:1]]
        numbers = [max(min(turn, sure[-1]), sure[0], reached) for turn, _ in own]
        first = 0
        for reached, run in groupby(numbers):
            last = first + len(list(run))
            yield reached, _part(segment, texts, first, last)
            first = last


def _part(segment: Segment, texts: list[str], first: int, last: int) -> Segment:
    text = " ".join(texts[first:last])
    if len(segment.words) != len(texts):
        return replace(segment, text=text, words=())
    words = segment.words[first:last]
    return replace(segment, start=words[0].start, end=max(word.end for word in words), text=text, words=words)
