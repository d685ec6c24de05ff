"""Adding the word times of a CTM file to sessions."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from werflow.core.errors import InputError
from werflow.core.faults import Faults, Place, shown
from werflow.core.session import Session, Word
from werflow.corpus.cuts.reference import WORD_SLACK
from werflow.formats.entry import File
from werflow.formats.matching import by_session_id
from werflow.formats.nist import read_ctm
from werflow.formats.words import bare


def with_word_times(sessions: list[Session], ctm: Path) -> list[Session]:
    """The CTM may cover more recordings than the sessions, or fewer."""
    with Faults(ctm) as faults:
        words = by_session_id(_words(ctm, faults), sessions)
        if not any(session.id in words for session in sessions):
            raise InputError(
                f"{ctm} has none of the sessions, such as {shown(sessions[0].id)}; it has {shown(list(words)[:3])}. "
                "Its first field must be a session's id or its audio file."
            )
        return [_timed(session, words.get(session.id, []), faults.at(ctm).named(session.id)) for session in sessions]


def _words(ctm: Path, faults: Faults) -> dict[str, list[Word]]:
    """By recording, or by `<recording>-<channel>` if some recording has several."""
    entries = read_ctm(File(ctm, faults))
    has_sides = len({(entry.id, entry.channel) for entry in entries}) > len({entry.id for entry in entries})
    words: dict[str, list[Word]] = defaultdict(list)
    for entry in entries:
        words[f"{entry.id}-{entry.channel}" if has_sides else str(entry.id)] += entry.words
    return words


def _timed(session: Session, words: list[Word], place: Place) -> Session:
    if not words:
        return session
    if not session.timed:
        return _in_order(session, words)
    turns = session.turns
    starts = [turn.start for turn in turns]
    # For each turn, the one that ends last of all that have started by then. Turns can lie within others.
    longest = [index for _, index in accumulate(((turn.end, index) for index, turn in enumerate(turns)), max)]
    placed: dict[int, list[Word]] = defaultdict(list)
    for word in words:
        middle = (word.start + word.end) / 2
        latest = max(bisect_right(starts, middle) - 1, 0)
        near = (latest, longest[latest], min(latest + 1, len(turns) - 1))
        index = min(near, key=lambda i: max(turns[i].start - middle, middle - turns[i].end, 0))
        if word.start < turns[index].start - WORD_SLACK or word.end > turns[index].end + WORD_SLACK:
            place.fault(
                "start",
                f"{shown(word.text)} at {word.start:g} s is in none of the session's turns. "
                "Give seconds from the start of the recording.",
            )
            break
        placed[index].append(word)
    return replace(session, turns=tuple(replace(turn, words=tuple(placed[i])) for i, turn in enumerate(turns)))


def _in_order(session: Session, words: list[Word]) -> Session:
    """Turns without times get the words that line up with their own."""
    owners = [index for index, turn in enumerate(session.turns) for _ in turn.text.split()] or [0]
    steps = Levenshtein.opcodes(list(map(bare, session.text.split())), [bare(word.text) for word in words])
    placed: dict[int, list[Word]] = defaultdict(list)
    for step in steps:
        for offset, word in enumerate(words[step.dest_start : step.dest_end]):
            placed[owners[max(min(step.src_start + offset, step.src_end - 1), 0)]].append(word)
    return replace(session, turns=tuple(replace(turn, words=tuple(placed[i])) for i, turn in enumerate(session.turns)))
