"""What the diagnosis found in some sessions of one cell. Findings add up."""

from collections import Counter
from dataclasses import dataclass, field, fields

from werflow.core.record import Record

CAUSES = {
    "uncovered": "speech outside all segments",
    "dropped": "dropped speech",
    "repetition": "runaway repetition",
    "invented": "invented text",
    "cut": "errors at cuts inside speech",
    "replace": "ordinary substitutions",
    "delete": "ordinary deletions",
    "insert": "ordinary insertions",
}
"""Each error is put down to the first of these that fits it."""

EXAMPLES = 5
EXAMPLE_LENGTH = 160


class Example(Record):
    words: int
    session: str
    start: float | None
    text: str
    position: int | None = None
    """The scored word of the reference at which it begins."""


class Incidents(Record):
    count: int = 0
    words: int = 0
    examples: list[Example] = []
    """The largest few."""

    def add(self, example: Example) -> None:
        if len(example.text) > EXAMPLE_LENGTH:
            example.text = example.text[:EXAMPLE_LENGTH] + "…"
        self.update(Incidents(count=1, words=example.words, examples=[example]))

    def update(self, other: "Incidents") -> None:
        if other.count:
            self.count += other.count
            self.words += other.words
            self.examples = sorted(self.examples + other.examples, key=lambda example: -example.words)[:EXAMPLES]


@dataclass
class Findings:
    causes: Counter[str] = field(default_factory=Counter)
    substitutions: Counter[tuple[str, str]] = field(default_factory=Counter)
    deletions: Counter[str] = field(default_factory=Counter)
    insertions: Counter[str] = field(default_factory=Counter)
    term_occurrences: Counter[str] = field(default_factory=Counter)
    term_misses: Counter[str] = field(default_factory=Counter)
    term_false_alarms: Counter[str] = field(default_factory=Counter)
    step_errors: Counter[str] = field(default_factory=Counter)
    step_words: Counter[str] = field(default_factory=Counter)

    loops: Incidents = field(default_factory=Incidents)
    deletion_runs: Incidents = field(default_factory=Incidents)
    invented: Incidents = field(default_factory=Incidents)
    empty_segments: Incidents = field(default_factory=Incidents)

    characters: int = 0
    character_errors: int = 0
    numbers: int = 0
    number_errors: int = 0

    timed_sessions: int = 0
    timed_words: int = 0
    segments: int = 0
    segment_seconds: float = 0
    covered_seconds: float = 0
    speech_seconds: float = 0
    covered_speech_seconds: float = 0
    cuts: int = 0
    cuts_in_speech: int = 0
    near_words: int = 0
    near_wrong: int = 0
    far_wrong: int = 0

    def add(self, other: "Findings") -> None:
        for name in (each.name for each in fields(self)):
            ours, theirs = getattr(self, name), getattr(other, name)
            if isinstance(ours, Counter | Incidents):
                ours.update(theirs)
            else:
                setattr(self, name, ours + theirs)
