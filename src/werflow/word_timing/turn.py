"""The times of the words of one turn."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import partial_ratio

from werflow.core.span import SAMPLE_RATE, Span
from werflow.word_timing.acoustics import AcousticModel, Alphabet, Scores
from werflow.word_timing.anchors import pieces
from werflow.word_timing.readings import readings
from werflow.word_timing.viterbi import Placement, place

LOWEST_SCORE = 0.25
NEIGHBOURS = 3
LOWEST_PASSAGE_SCORE = 0.5
"""Of a word with its neighbours on each side: in text that was never spoken, short words are found by chance."""

# A CTC model marks each letter with a spike, so a word's sound begins before its first and ends after its last.
LEAD_SECONDS = 0.05
TAIL_SECONDS = 0.08
TAIL_SHARE = 0.4
"""Of the gap between two words' spikes, where it is too short for a whole tail and a whole lead."""


class AlignedWord(NamedTuple):
    """An item of Lhotse's `alignment.word`."""

    symbol: str
    start: float
    duration: float
    score: float


def align_turn(model: AcousticModel, wav: Path, span: Span, words: Sequence[str]) -> dict[int, AlignedWord]:
    """The words that are heard in the span, by their index and without overlap, in the recording's time."""
    found = locate(words, model.scores(wav, span), model.alphabet) if words else []
    if not found:
        return {}
    spikes = np.array([(placement.first, placement.last + 1) for _, placement in found])
    starts, ends = (span.start + spikes.T * model.frame_samples) / SAMPLE_RATE
    gaps = starts[1:] - ends[:-1]
    starts -= np.minimum(LEAD_SECONDS, np.append(starts[0] - span.start / SAMPLE_RATE, gaps * (1 - TAIL_SHARE)))
    ends += np.minimum(TAIL_SECONDS, np.append(gaps * TAIL_SHARE, span.end / SAMPLE_RATE - ends[-1]))
    return {
        index: AlignedWord(words[index], start, round(end - start, 3), round(placement.score, 2))
        for (index, placement), start, end in zip(found, starts.round(3).tolist(), ends.round(3).tolist(), strict=True)
    }


def locate(words: Sequence[str], scores: Scores, alphabet: Alphabet) -> list[tuple[int, Placement]]:
    """The index of each word that is heard well enough to trust its time, with its frames."""
    spelt = [(index, list(filter(None, map(alphabet.spell, readings(word))))) for index, word in enumerate(words)]
    spelt = [(index, spellings) for index, spellings in spelt if spellings]
    placements = list(_placements([spellings for _, spellings in spelt], scores, alphabet))
    word_scores = [placement.score if placement else 0.0 for placement in placements]
    return [
        (spelt[index][0], placement)
        for index, placement in enumerate(placements)
        if placement
        and placement.score >= LOWEST_SCORE
        and np.mean(word_scores[max(0, index - NEIGHBOURS) : index + NEIGHBOURS + 1]) >= LOWEST_PASSAGE_SCORE
    ]


def _placements(words: Sequence[list[str]], scores: Scores, alphabet: Alphabet) -> Iterator[Placement | None]:
    for piece in pieces([spellings[0] for spellings in words], scores, alphabet):
        letters = [alphabet.columns(_likeliest(spellings, piece.heard)) for spellings in words[piece.words]]
        offset = piece.frames.start
        for found in place(letters, scores[piece.frames]):
            yield found and Placement(found.first + offset, found.last + offset, found.score)


def _likeliest(spellings: list[str], heard: str) -> str:
    """The reading that explains most of what was heard. Unrelated texts have a ratio of up to 60."""
    if len(spellings) == 1:
        return spellings[0]
    return max(spellings, key=lambda text: len(text) * (partial_ratio(text, heard.ljust(len(text))) - 60))
