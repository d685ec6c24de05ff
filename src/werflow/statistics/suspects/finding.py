"""The checks, from the most telling to the least. A session gets the first that fits."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from werflow.core.cell import Cell
from werflow.core.session import Session
from werflow.core.wording import counted
from werflow.scoring.counts import Counts
from werflow.statistics.results import Fault, Suspect
from werflow.statistics.suspects.heard import Outcomes, rough_words
from werflow.statistics.suspects.matching import better_matches
from werflow.statistics.suspects.silence import is_silent
from werflow.statistics.units import FEWEST_UNITS, find_calls

Finding = tuple[Fault, str] | None

FASTEST, SLOWEST = 6.5, 0.1
"""Words a second. Talk has about 2.5."""
FEWEST_WORDS = 10


class _Usual(NamedTuple):
    """Of the corpus, so that a hard one or a tidied style of reference is no fault."""

    wer: float
    surplus: float
    """Words written beyond those of the reference, for each of those."""


def find_suspects(
    sessions: Sequence[Session], cells: Sequence[Cell], counts: Mapping[str, Mapping[str, Counts]]
) -> list[Suspect]:
    """`counts` is by cell and session id."""
    witness = min(cells, key=lambda cell: median(c.errors / max(c.ref_words, 1) for c in counts[cell.id].values()))
    everything = [
        Outcomes(s, [counts[cell.id][s.id] for cell in cells], witness.transcripts[s.id].text, counts[witness.id][s.id])
        for s in sessions
    ]
    usual = _Usual(0, 0)
    if len(rated := [each for each in everything if each.ref_words]) >= FEWEST_UNITS:
        surplus = median(_surplus(each.witness) / each.ref_words for each in rated)
        usual = _Usual(median(each.wer for each in rated), max(min(surplus, 0.15), -0.15))
    calls = find_calls(sessions).numbers.tolist()
    matches, suspects = better_matches(everything, calls), []
    for at, heard in enumerate(everything):
        other = None
        if not (finding := _silent(heard)) and at in matches:
            other = sessions[matches[at]].id
            if calls[at] == calls[matches[at]]:
                finding = "other_channel", f"its reference matches the other channel, '{other}', better"
            else:
                finding = "other_session", f"its reference matches what was heard in '{other}' better"
        if finding := finding or _partial(heard, usual) or _speed(heard) or _far_off(heard, usual):
            suspects.append(Suspect(session=heard.session.id, kind=finding[0], reason=finding[1], other=other))
    return suspects


def _silent(heard: Outcomes) -> Finding:
    """The audio is read only where no cell got much right."""
    if heard.ref_words and heard.wer >= 70 and heard.session.recording and is_silent(heard.session.recording):
        return "silent", f"its audio is silent, but its reference has {counted(heard.ref_words, 'word')}"
    return None


def _surplus(counts: Counts) -> int:
    return counts.insertions - counts.deletions


def _partial(heard: Outcomes, usual: _Usual) -> Finding:
    expected, least = usual.surplus * heard.ref_words, 6 + 0.1 * heard.ref_words
    surpluses = [_surplus(counts) - expected for counts in heard.counts]
    extra = _surplus(heard.witness)
    if extra - expected >= least and median(surpluses) >= least and 2 * extra >= heard.witness.errors:
        # A recogniser's loop repeats itself, and speech hardly does.
        looped = max(_repeated(heard.text) - _repeated(heard.session.text), 0)
        if extra - expected - looped >= least:
            more = f"{extra:,} more words were heard"
            return "partial_reference", f"its reference seems to cover only part of the audio: {more}"
    # One recogniser may well drop speech.
    if len(surpluses) > 1 and max(surpluses) <= -least - 0.1 * heard.ref_words:
        lacking = counted(-max(map(_surplus, heard.counts)), "word")
        return "partial_audio", f"its audio may hold only part of the reference: every system lacks {lacking} or more"
    return None


def _repeated(text: str) -> int:
    """How many runs of three words have come before."""
    runs = list(pairwise(pairwise(rough_words(text))))
    return len(runs) - len(set(runs))


def _speed(heard: Outcomes) -> Finding:
    session = heard.session
    seconds = session.recording.duration if session.recording else max((t.end for t in session.turns), default=0)
    speaking = sum(turn.end - turn.start for turn in session.turns) or seconds
    # By spaces, since a language that is scored by character has many more of those in a second.
    words = min(heard.ref_words, len(session.text.split()))
    if seconds and words >= max(FEWEST_WORDS, FASTEST * seconds):
        return "speed", f"its reference has {words:,} words for {seconds:,.1f} s of audio, more than anyone can say"
    if speaking >= 60 and 0 < heard.ref_words < SLOWEST * speaking:
        return "speed", f"its reference has only {counted(heard.ref_words, 'word')} for {speaking:,.0f} s"
    return None


def _far_off(heard: Outcomes, usual: _Usual) -> Finding:
    """A lone cell that wrote far too little or far too much is the likelier culprit itself."""
    alone = len(heard.counts) == 1
    if heard.errors < FEWEST_WORDS or not heard.ref_words or heard.wer < max(60, 2 * usual.wer + 20):
        return None
    if alone and 2 * abs(_surplus(heard.witness)) > heard.errors:
        return None
    who = "its WER is" if alone else "every system is far off, with a WER of at least"
    return "far_off", f"{who} {heard.wer:.0f}%" + (f", against {usual.wer:.0f}% in a usual session" * bool(usual.wer))
