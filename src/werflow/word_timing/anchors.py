"""Cutting a long alignment into short ones, wherever the model's own transcript agrees with the reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from werflow.word_timing.acoustics import Alphabet, Scores

AGREEMENT = 6
"""Letters that must agree on each side of a cut."""


@dataclass(frozen=True)
class Stretch:
    words: slice
    frames: slice
    heard: str
    """The model's own transcript of the frames."""


def pieces(spellings: Sequence[str], scores: Scores, alphabet: Alphabet) -> Iterator[Stretch]:
    """Consecutive pieces that hold all the words and all the frames."""
    best = scores.argmax(axis=1)
    onsets = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    heard = "".join(alphabet.letters[column - 1] for column in best[onsets])
    word_after_space = {end - 1: word for word, end in enumerate(accumulate(len(s) + 1 for s in spellings), 1)}
    cuts = [(0, 0, 0)]
    for block in Levenshtein.editops(" ".join(spellings), heard).as_matching_blocks():
        for offset in range(AGREEMENT, block.size - AGREEMENT):
            if word := word_after_space.get(block.a + offset):
                cuts.append((word, int(onsets[block.b + offset]), block.b + offset))
    cuts.append((len(spellings), len(scores), len(heard)))
    for (word, frame, letter), (next_word, next_frame, next_letter) in pairwise(cuts):
        yield Stretch(slice(word, next_word), slice(frame, next_frame), heard[letter:next_letter])
