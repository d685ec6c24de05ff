"""What went wrong in one session of one cell, as far as the text shows it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from werflow.diagnosis.findings import Example, Findings
from werflow.diagnosis.segments import Suspects, diagnose_segments
from werflow.scoring.aligned import Aligned
from werflow.scoring.aligner.edits import character_distance
from werflow.scoring.repetition import find_loops

LONG_RUN = 5
"""This many deletions in a row are dropped speech."""

_NUMBER = re.compile(
    r"\d|^(zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|[mb]illion|trillion)(\W*$|-)",
    re.IGNORECASE,
)


@lru_cache(maxsize=100_000)
def is_number(word: str) -> bool:
    return _NUMBER.search(word) is not None


def diagnose(aligned: Aligned) -> Findings:
    findings = Findings()
    _confusions(aligned, findings)
    _characters_and_numbers(aligned, findings)
    _terms(aligned, findings)
    in_runs, in_loops = set(_deletion_runs(aligned, findings)), set(_loops(aligned, findings))
    suspects = diagnose_segments(aligned, findings)
    findings.causes.update(_causes(aligned, suspects, in_runs, in_loops))
    return findings


def _confusions(aligned: Aligned, findings: Findings) -> None:
    errors = aligned.errors
    findings.substitutions.update((step.said, step.written) for step in errors if step.kind == "replace")
    findings.deletions.update(step.said for step in errors if step.kind == "delete")
    findings.insertions.update(step.written for step in errors if step.kind == "insert")


def _characters_and_numbers(aligned: Aligned, findings: Findings) -> None:
    words = aligned.reference.words
    findings.characters = len(" ".join(words))
    findings.character_errors = character_distance(words, aligned.steps)
    findings.numbers = sum(map(is_number, words))
    findings.number_errors = sum(is_number(step.said) or is_number(step.written) for step in aligned.errors)


def _terms(aligned: Aligned, findings: Findings) -> None:
    terms = aligned.reference.terms
    findings.term_occurrences.update(dict.fromkeys(terms.names, 0))
    for term, span in aligned.reference.occurrences:
        findings.term_occurrences[term] += 1
        findings.term_misses[term] += not aligned.is_right(span)
    for term, span in terms.find(aligned.words):
        findings.term_false_alarms[term] += not aligned.unmatched.isdisjoint(span)


def _deletion_runs(aligned: Aligned, findings: Findings) -> Iterator[int]:
    reference = aligned.reference
    for _, pairs in groupby(enumerate(aligned.deleted), key=lambda pair: pair[1] - pair[0]):
        if len(run := [position for _, position in pairs]) >= LONG_RUN:
            start = reference.timeline.words[run[0]].start if reference.timeline else None
            text = " ".join(reference.words[run[0] : run[-1] + 1])
            findings.deletion_runs.add(
                Example(words=len(run), session=reference.session.id, start=start, text=text, position=run[0])
            )
            yield from run


def _loops(aligned: Aligned, findings: Findings) -> Iterator[int]:
    """The positions of the scored words that came from a loop."""
    looped: set[int] = set()
    segments = aligned.raw_segments
    for loop in find_loops(aligned.raw_words):
        # People repeat themselves too, and the same reply to each of many segments is no loop of the decoder.
        if any(
            set(said.phrase) == set(loop.phrase) and 2 * said.repeats >= loop.repeats
            for said in aligned.reference.loops
        ):
            continue
        if segments and 2 * len({segments[word] for word in loop.words}) > loop.repeats:
            continue
        start = aligned.timed_segments[segments[loop.words[0]]].start if aligned.timed_segments else None
        text = f"“{' '.join(loop.phrase)}” × {loop.repeats:,}"
        position = aligned.facing(bisect_left(aligned.origins, loop.words[0], key=lambda origin: origin.last))
        words, session = len(loop.phrase) * loop.repeats, aligned.reference.session.id
        findings.loops.add(Example(words=words, session=session, start=start, text=text, position=position))
        looped.update(loop.words)
    if looped:
        yield from (position for position, o in enumerate(aligned.origins) if o.first in looped or o.last in looped)


def _causes(aligned: Aligned, suspects: Suspects, in_runs: set[int], in_loops: set[int]) -> Iterator[str]:
    for step in aligned.errors:
        kind, reference, hypothesis = step.kind, step.ref_start, step.hyp_start
        if kind == "delete" and reference in suspects.uncovered:
            yield "uncovered"
        elif kind == "delete" and (reference in in_runs or reference in suspects.unanswered):
            yield "dropped"
        elif kind != "delete" and hypothesis in in_loops:
            yield "repetition"
        elif kind != "delete" and hypothesis in suspects.invented:
            yield "invented"
        else:
            yield "cut" if reference in suspects.at_cut else kind
