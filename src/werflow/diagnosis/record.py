"""The records of diagnosis.json. What needs times that the input lacks is None."""

from collections import Counter
from typing import Self

from werflow.core.record import Record, Versioned
from werflow.diagnosis.findings import CAUSES, Findings, Incidents
from werflow.scoring.counts import percent

COMMONEST = 20


class Numbers(Record):
    words: int
    errors: int
    error_rate: float | None


class TermErrors(Record):
    occurrences: int
    misses: int
    false_alarms: int
    error_rate: float | None

    @classmethod
    def of(cls, found: Findings, terms: list[str], **more: object) -> Self:
        tallies = found.term_occurrences, found.term_misses, found.term_false_alarms
        count, misses, alarms = (sum(tally[term] for term in terms) for tally in tallies)
        return cls(occurrences=count, misses=misses, false_alarms=alarms, error_rate=percent(misses, count), **more)


class AllTerms(TermErrors):
    by_term: dict[str, TermErrors]


class Substitution(Record):
    reference: str
    hypothesis: str
    count: int


class WordCount(Record):
    word: str
    count: int


class SegmentationCost(Record):
    sessions: int
    segments: int
    mean_seconds: float | None
    speech_percent: float | None
    uncovered_seconds: float
    uncovered_percent: float | None
    cuts: int
    cuts_in_speech: int
    words_near_cut: int
    error_rate_near_cut: float | None
    error_rate_elsewhere: float | None

    @classmethod
    def of(cls, found: Findings) -> Self:
        uncovered = max(0.0, round(found.speech_seconds - found.covered_speech_seconds, 3))
        return cls(
            sessions=found.timed_sessions,
            segments=found.segments,
            mean_seconds=found.segment_seconds / found.segments if found.segments else None,
            speech_percent=percent(found.covered_speech_seconds, found.covered_seconds),
            uncovered_seconds=uncovered,
            uncovered_percent=percent(uncovered, found.speech_seconds),
            cuts=found.cuts,
            cuts_in_speech=found.cuts_in_speech,
            words_near_cut=found.near_words,
            error_rate_near_cut=percent(found.near_wrong, found.near_words),
            error_rate_elsewhere=percent(found.far_wrong, found.timed_words - found.near_words),
        )


class AfterStep(Record):
    step: str
    wer_pooled: float | None


class Diagnosis(Record):
    cell: str
    causes: dict[str, int]
    cer: float | None
    numbers: Numbers
    terms: AllTerms | None
    substitutions: list[Substitution]
    deletions: list[WordCount]
    insertions: list[WordCount]
    loops: Incidents
    deletion_runs: Incidents
    invented: Incidents | None
    empty_segments: Incidents | None
    segmentation: SegmentationCost | None
    steps: list[AfterStep]

    @classmethod
    def of(cls, cell: str, found: Findings) -> Self:
        timed, terms = found.timed_words > 0, list(found.term_occurrences)
        by_term = {term: TermErrors.of(found, [term]) for term in terms}
        return cls(
            cell=cell,
            causes={cause: found.causes[cause] for cause in CAUSES},
            cer=percent(found.character_errors, found.characters),
            numbers=Numbers(
                words=found.numbers, errors=found.number_errors, error_rate=percent(found.number_errors, found.numbers)
            ),
            terms=AllTerms.of(found, terms, by_term=by_term) if terms else None,
            substitutions=[
                Substitution(reference=said, hypothesis=written, count=count)
                for (said, written), count in found.substitutions.most_common(COMMONEST)
            ],
            deletions=_commonest(found.deletions),
            insertions=_commonest(found.insertions),
            loops=found.loops,
            deletion_runs=found.deletion_runs,
            invented=found.invented if timed or found.invented.count else None,
            empty_segments=found.empty_segments if timed else None,
            segmentation=SegmentationCost.of(found) if timed else None,
            steps=[
                AfterStep(step=step, wer_pooled=percent(errors, found.step_words[step]))
                for step, errors in found.step_errors.items()
            ],
        )


class Diagnoses(Versioned):
    cells: list[Diagnosis]


def _commonest(words: Counter[str]) -> list[WordCount]:
    return [WordCount(word=word, count=count) for word, count in words.most_common(COMMONEST)]
