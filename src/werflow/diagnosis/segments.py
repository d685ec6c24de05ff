"""The part of the diagnosis that needs both the times of the segments and those of the reference."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from werflow.core.transcript import Segment
from werflow.diagnosis.findings import Example, Findings
from werflow.scoring.aligned import Aligned
from werflow.scoring.timeline import Spans, Timeline

NEAR = 1.0
"""Seconds within which a word is next to a cut."""
EDGE = 0.01
"""A boundary this close to an end of the recording is no cut."""


@dataclass
class Suspects:
    """Positions of words whose errors have a likely cause. All but `invented` are of the reference."""

    uncovered: set[int] = field(default_factory=set)
    unanswered: set[int] = field(default_factory=set)
    invented: set[int] = field(default_factory=set)
    at_cut: set[int] = field(default_factory=set)


def diagnose_segments(aligned: Aligned, findings: Findings) -> Suspects:
    suspects = Suspects()
    if (segments := aligned.timed_segments) is None or (timeline := aligned.reference.timeline) is None:
        return suspects
    covered = Spans((segment.start, segment.end) for segment in segments)
    findings.timed_sessions = 1
    findings.timed_words = len(timeline.words)
    findings.segments = len(segments)
    findings.segment_seconds = sum(segment.end - segment.start for segment in segments)
    findings.covered_seconds = covered.seconds
    findings.speech_seconds = timeline.speech.seconds
    findings.covered_speech_seconds = sum(covered.overlap(*span) for span in timeline.speech)
    _missing_and_invented(aligned, segments, timeline, findings, suspects)
    _cuts(aligned, segments, timeline, findings, suspects)
    return suspects


def _missing_and_invented(
    aligned: Aligned, segments: Sequence[Segment], timeline: Timeline, findings: Findings, suspects: Suspects
) -> None:
    example = partial(Example, session=aligned.reference.session.id)
    deleted: dict[int | None, list[int]] = {}
    for position in aligned.deleted:
        deleted.setdefault(aligned.segment_at(timeline.middles[position]), []).append(position)
    unmatched: dict[int, list[int]] = {}
    for position in aligned.unmatched:
        unmatched.setdefault(aligned.word_segments[position], []).append(position)
    suspects.uncovered.update(deleted.get(None, ()))
    # One scored word, such as a telephone number, can come from several segments.
    answered = {aligned.raw_segments[raw] for origin in aligned.origins for raw in range(origin.first, origin.last + 1)}
    for number, segment in enumerate(segments):
        if number not in answered and (lost := deleted.get(number)):
            text = " ".join(aligned.reference.words[position] for position in lost)
            findings.empty_segments.add(example(words=len(lost), start=segment.start, text=text, position=lost[0]))
            suspects.unanswered.update(lost)
        elif (made_up := unmatched.get(number)) and timeline.turns.overlap(segment.start, segment.end) < EDGE:
            text, position = segment.text.strip(), aligned.facing(min(made_up))
            findings.invented.add(example(words=len(made_up), start=segment.start, text=text, position=position))
            suspects.invented.update(made_up)


def _cuts(
    aligned: Aligned, segments: Sequence[Segment], timeline: Timeline, findings: Findings, suspects: Suspects
) -> None:
    recording = aligned.reference.session.recording
    end = recording.duration if recording else float("inf")
    cuts = {round(time, 3) for segment in segments for time in (segment.start, segment.end) if EDGE < time < end - EDGE}
    inside = [cut for cut in cuts if cut in timeline.interior]
    near = _words_near(list(cuts), timeline)
    suspects.at_cut = _words_near(inside, timeline)
    findings.cuts = len(cuts)
    findings.cuts_in_speech = len(inside)
    findings.near_words = len(near)
    findings.near_wrong = len(near & aligned.wrong)
    findings.far_wrong = len(aligned.wrong - near)


def _words_near(cuts: Sequence[float], timeline: Timeline) -> set[int]:
    around = Spans((cut - NEAR, cut + NEAR) for cut in cuts)
    return {position for position, time in enumerate(timeline.middles) if time in around} if cuts else set()
