"""Finding runaway repetition. It is sought in the raw text, since a normaliser can fold a loop into one number."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

FEWEST_TOKENS = 10
FEWEST_REPEATS = 3
LONGEST_PHRASE = 30

# Digits stand alone, and so do the letters of an impossibly long word: `2-2-2`, `2222` and `hahaha` are loops too.
_TOKEN = re.compile(r"(?<![^\W\d_])[^\W\d_]{1,30}(?![^\W\d_])|[^\W_]")


class Loop(NamedTuple):
    phrase: tuple[str, ...]
    repeats: int
    words: range
    """The raw words that it spans."""


def find_loops(raw_words: Sequence[str]) -> list[Loop]:
    tokens = _TOKEN.findall(" ".join(raw_words).lower())
    if len(tokens) < FEWEST_TOKENS or not (found := list(_repeats(tokens))):
        return []
    owners = [index for index, word in enumerate(raw_words) for _ in _TOKEN.findall(word.lower())]
    return [
        Loop(tuple(tokens[start : start + period]), (end - start) // period, range(owners[start], owners[end - 1] + 1))
        for start, end, period in sorted(found)
    ]


def _repeats(tokens: list[str]) -> Iterator[tuple[int, int, int]]:
    """Start, end and period of each stretch that repeats itself, under its shortest period."""
    numbers = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    if len(tokens) - len(numbers) < FEWEST_TOKENS * (FEWEST_REPEATS - 1) // FEWEST_REPEATS:
        return
    codes = np.fromiter(map(numbers.__getitem__, tokens), np.int32, len(tokens))
    taken = np.zeros(len(tokens), bool)
    for period in range(1, min(LONGEST_PHRASE, len(tokens) // FEWEST_REPEATS) + 1):
        shortest = max(FEWEST_TOKENS, FEWEST_REPEATS * period) - period
        for run in re.finditer(b"\1{%d,}" % shortest, (codes[period:] == codes[:-period]).tobytes()):
            start, end = run.start(), run.end() + period
            if taken[start:end].mean() < 0.5:
                taken[start:end] = True
                yield start, end, period
