"""The search, on made-up scores in which each frame has one character; `.` is silence."""

import random
import string
import tracemalloc

import numpy as np
import pytest

from werflow.word_timing import viterbi
from werflow.word_timing.acoustics import Alphabet
from werflow.word_timing.turn import locate

ALPHABET = Alphabet(" " + string.ascii_lowercase)


def scores_of(frames):
    scores = np.full((len(frames), len(ALPHABET.letters) + 1), -12, np.float32)
    scores[range(len(frames)), [f".{ALPHABET.letters}".index(frame) for frame in frames]] = 0
    return scores


def located(text, frames):
    words = text.split()
    return [(words[index], at.first, at.last) for index, at in locate(words, scores_of(frames), ALPHABET)]


@pytest.mark.parametrize(
    ("text", "frames", "expected"),
    [
        ("Hi, all!", "..hhi. ..al.l.", [("Hi,", 2, 4), ("all!", 9, 12)]),
        ("go on", "go.on", [("go", 0, 1), ("on", 3, 4)]),
        ("no no", "no no", [("no", 0, 1), ("no", 3, 4)]),
        ("ask kim", "ask ..well.. kim", [("ask", 0, 2), ("kim", 13, 15)]),
        ("ask Zbigniew now", "ask now", [("ask", 0, 2), ("now", 4, 6)]),
        ("ask Kathryn now", "ask cathrin now", [("ask", 0, 2), ("Kathryn", 4, 10), ("now", 12, 14)]),
        ("ask 王 now", "ask wang now", [("ask", 0, 2), ("now", 9, 11)]),
        ("12 12", "twelve twelve", [("12", 0, 5), ("12", 7, 12)]),
        ("12 12", "one two one two", [("12", 0, 6), ("12", 8, 14)]),
        ("hello there", "." * 50, []),
        ("hello there", "", []),
        ("the cat sat by a door", "quick jumping fox gave a whizz", []),
    ],
)
def test_words_are_where_they_were_heard(text, frames, expected):
    assert located(text, frames) == expected


@pytest.mark.parametrize("minutes", [6, pytest.param(60, marks=pytest.mark.slow)])
def test_a_long_turn_survives_missing_text_and_missing_speech(minutes):
    rng = random.Random(0)
    words = ["".join(rng.sample(string.ascii_lowercase, rng.randint(3, 8))) for _ in range(200 * minutes)]
    not_written, not_spoken = range(200, 300), range(700, 800)
    frames, expected = "", set()
    for index, word in enumerate(words):
        if index not in not_spoken:
            if index not in not_written:
                expected.add((word, len(frames), len(frames) + 2 * len(word) - 2))
            frames += ".".join(word) + " ......."
    assert len(frames) > minutes * 60 * 50
    scores, written = scores_of(frames), [word for index, word in enumerate(words) if index not in not_written]
    tracemalloc.start()
    found = {(written[index], at.first, at.last) for index, at in locate(written, scores, ALPHABET)}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(found ^ expected) <= 10
    assert peak < 100e6


def test_a_stretch_past_the_limit_is_left_unplaced(monkeypatch):
    assert len(located("go on", "go on")) == 2
    monkeypatch.setattr(viterbi, "MOST_CELLS", 10)
    assert located("go on", "go on") == []
