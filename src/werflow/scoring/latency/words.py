"""Pairing the words that a stream showed with the moments at which they were spoken."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from werflow.core.errors import InputError
from werflow.scoring.aligner.step import Step
from werflow.scoring.reference import Reference
from werflow.scoring.shown import ShownWord
from werflow.text.origins import Origin, trace


class Delay(NamedTuple):
    """Seconds from the end of a correctly recognised word until it appeared, and until it was final."""

    appeared: float
    finalised: float


class TimedWord(NamedTuple):
    start: float
    end: float
    aligned_word: int
    closes_aligned_word: bool
    """False for all but the last of several words, such as digits, that the normaliser made from one."""


def word_delays(
    reference: Reference,
    shown: Sequence[ShownWord],
    origins: list[Origin],
    stretches: Iterable[tuple[range, range, Step | None]],
) -> list[Delay | None]:
    """`origins` place the scored words of the hypothesis among those `shown`, and `stretches` align them."""
    if origins and origins[-1].last >= len(shown):
        raise InputError(f"The stream log of session '{reference.session.id}' does not hold its transcript.")
    spoken, heard = spoken_times(reference), []
    for word, first, last in origins:
        parts = shown[first : last + 1]
        heard.append(ShownWord(word, max(part.appeared for part in parts), parts[-1].finalised))
    pairs: list[tuple[int, int]] = []
    for said_words, seen_words, step in stretches:
        if step is None:
            pairs += zip(said_words, seen_words, strict=True)
        elif step.kind == "forgiven" and said_words and seen_words:
            # Words that match in another reading have no partners one by one, so they are timed as one, by their last.
            last_seen = max(seen_words, key=lambda index: heard[index].appeared)
            if whole := spoken.get(said_words[-1]):
                spoken.update(dict.fromkeys(said_words, whole))
            pairs += ((index, last_seen) for index in said_words if whole)
    pairs = settle_ties(pairs, reference.words, spoken, heard)

    delays: list[Delay | None] = [None] * len(reference.words)
    timed = [pair for pair in pairs if pair[0] in spoken]
    # The parts of one aligned word have only its end, so they are timed together, by the part that came last.
    for _, group in groupby(timed, key=lambda pair: spoken[pair[0]].aligned_word):
        said, seen = zip(*group, strict=True)
        if (last_part := spoken[said[-1]]).closes_aligned_word:
            appeared = max(heard[index].appeared for index in seen)
            for index in said:
                delays[index] = Delay(appeared - last_part.end, heard[seen[-1]].finalised - last_part.end)
    return delays


def spoken_times(reference: Reference) -> dict[int, TimedWord]:
    """Times by scored word. Word times can leave words out, or belong to another `transcript_key`."""
    aligned = [word for turn in reference.session.turns for word in turn.words if word.text.strip()]
    origins = trace([word.text for word in aligned], reference.normalizer, "reference")
    closing = {origin.last: index for index, origin in enumerate(origins)}
    times = {}
    for block in Levenshtein.editops(reference.words, [origin.word for origin in origins]).as_matching_blocks():
        for index in range(block.b, block.b + block.size):
            _, first, last = origins[index]
            place = block.a + index - block.b
            times[place] = TimedWord(aligned[first].start, aligned[last].end, last, closing[last] == index)
    return times


def settle_ties(
    pairs: list[tuple[int, int]], reference: list[str], spoken: dict[int, TimedWord], heard: list[ShownWord]
) -> list[tuple[int, int]]:
    """Where the text alone leaves a choice of partner, take the nearest in time.

    If `okay` is said twice, a minute apart, and recognised once, both pairings have the same edit distance, and the
    wrong one is a latency of a minute.
    """

    def distance(said: int, seen: int) -> tuple[bool, float]:
        return heard[seen].appeared < spoken[said].start, abs(heard[seen].appeared - spoken[said].end)

    chain = [(-1, -1), *pairs, (len(reference), len(heard))]
    places = range(1, len(chain) - 1)
    # A word can move only once its neighbour has made room, so go through them in both directions.
    for place in (*places, *reversed(places)):
        before, (said, seen), after = chain[place - 1 : place + 2]
        word, alone = reference[said], before[1] < seen < after[1]
        if said not in spoken or after == (before[0] + 2, before[1] + 2) or not alone or heard[seen].text != word:
            continue
        twins = (index for index in range(before[0] + 1, after[0]) if reference[index] == word and index in spoken)
        said = min(twins, key=lambda index: distance(index, seen))
        twins = (index for index in range(before[1] + 1, after[1]) if heard[index].text == word)
        chain[place] = said, min(twins, key=lambda index: distance(said, index))
    return chain[1:-1]
