"""The best path of some words through a CTC model's scores, where the words and the speech need not quite agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from werflow.word_timing.acoustics import Scores

# Costs, in natural-log probability.
WORST_LETTER = 6.0
"""CTC models are overconfident: uncapped, one misheard letter would outweigh a well-heard word."""
MISSING_LETTER = 5.0
"""For each letter of a word that is left out."""
STRAY_SPEECH = 2.0
"""For each frame of speech between words that the reference lacks."""
PAUSE_IN_WORD = 0.15
"""For each silent frame inside a word, so that no word stretches to take a letter from afar."""

MOST_CELLS = 100_000_000
"""Frames times states, at 4 bytes each. It takes minutes of speech in which nothing agrees with the text."""


class Placement(NamedTuple):
    first: int
    last: int
    """The frames of the word's first and last letters."""
    score: float
    """The mean probability of its letters."""


def place(words: Sequence[Sequence[int]], scores: Scores) -> list[Placement | None]:
    """Where each word is, or None if the best path leaves it out. A word is the columns of its letters.

    The states are a gap, then for each word its letters with blanks between them and another gap. A path can jump
    over a blank or gap between unlike letters.
    """
    blank, gap = 0, scores.shape[1]
    columns, owners = [gap], [-1]
    for index, letters in enumerate(words):
        for letter in letters:
            columns += [letter, blank]
            owners += [index, -1]
        columns[-1] = gap
    placements: list[Placement | None] = [None] * len(words)
    if not 0 < len(scores) * len(columns) <= MOST_CELLS:
        return placements

    column, owner = np.array(columns), np.array(owners)
    path = _best_path(column, _state_scores(scores), gap)
    frames = np.flatnonzero(owner[path] >= 0)
    letter_probability = np.zeros(len(column))
    np.maximum.at(letter_probability, path[frames], np.exp(scores[frames, column[path[frames]]]))
    for word_frames in np.split(frames, np.flatnonzero(np.diff(owner[path[frames]])) + 1):
        if len(word_frames):
            states = np.unique(path[word_frames])
            score = float(letter_probability[states].mean())
            placements[owner[states[0]]] = Placement(int(word_frames[0]), int(word_frames[-1]), score)
    return placements


def _state_scores(scores: Scores) -> Scores:
    """The scores with costs applied, and a last column for gaps: silence, a space, or stray speech."""
    gaps = np.maximum(np.logaddexp(scores[:, 0], scores[:, 1]), -STRAY_SPEECH)
    adjusted: Scores = np.column_stack([np.maximum(scores, -WORST_LETTER), gaps])
    adjusted[:, 0] -= PAUSE_IN_WORD
    return adjusted


def _best_path(column: NDArray[np.int64], scores: Scores, gap: int) -> NDArray[np.int64]:
    states, gaps = np.arange(len(column)), np.flatnonzero(column == gap)
    sources = np.maximum(states - np.arange(3)[:, None], 0)
    barred = np.zeros(sources.shape)
    barred[2, (states % 2 == 0) | (column == column[sources[2]])] = -np.inf
    missing_before = gaps / 2 * MISSING_LETTER

    total = np.full(len(column), -np.inf)
    total[gaps] = -missing_before
    came_from = np.empty((len(scores), len(column)), np.int32)
    for frame, frame_scores in enumerate(scores):
        options = total[sources] + barred
        came_from[frame] = sources[options.argmax(axis=0), states]
        total = options.max(axis=0) + frame_scores[column]
        # Each gap can also be reached from any earlier one, at once, by leaving out the words between.
        reach = total[gaps] + missing_before
        best = np.maximum.accumulate(reach)
        came_from[frame, gaps] = came_from[frame, np.maximum.accumulate(np.where(reach == best, gaps, 0))]
        total[gaps] = best - missing_before

    state = max(states[-2:], key=lambda last: total[last])
    path = np.empty(len(scores), np.int64)
    for frame in reversed(range(len(scores))):
        path[frame], state = state, came_from[frame, state]
    return path
