"""What was counted in each session. All statistics start from this, and from no text."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from werflow.core.session import Session
from werflow.scoring.counts import Counts
from werflow.scoring.grouping import ROLE, SPEAKER
from werflow.scoring.latency.words import Delay
from werflow.scoring.measures.base import Scale, Tally
from werflow.scoring.measures.wer import WER
from werflow.scoring.reference import Speaker


@dataclass(frozen=True)
class Scores:
    """Dictionaries are by cell id and then by session id, both in the evaluation's order."""

    sessions: list[Session]
    scales: list[Scale]
    counts: dict[str, dict[str, Counts]]
    tallies: dict[str, dict[str, dict[str, Tally]]]
    """First by measure. A cell to which a measure does not apply is absent."""
    speakers: dict[str, dict[str, dict[Speaker, Counts]]] = field(default_factory=dict)
    """Only the sessions that have several speakers."""
    empty: dict[str, list[str]] = field(default_factory=dict)
    """The sessions whose reference has words and whose hypothesis has none."""
    let_through: dict[str, int] = field(default_factory=dict)
    """How many words fell into spans of the reference that nobody could write down."""
    delays: dict[str, list[Delay]] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)
    """By session id, the SHA-256 of the reference's scored words."""
    parents: list[int] | None = None
    """In `by_speaker`, the position of the session that each row is a part of."""

    @cached_property
    def by_speaker(self) -> "Scores":
        """The word errors alone, with a row for each speaker in place of a session that has several."""
        rows, parents = [], []
        counts: dict[str, dict[str, Counts]] = {cell: {} for cell in self.counts}
        for position, session in enumerate(self.sessions):
            speakers = next(iter(self.speakers.values()), {}).get(session.id)
            for number, speaker in enumerate(speakers or [None]):
                rows.append(row := _part(session, speaker, number))
                parents.append(position)
                for cell, own in counts.items():
                    own[row.id] = self.speakers[cell][session.id][speaker] if speaker else self.counts[cell][session.id]
        return Scores(rows, [WER], counts, {WER.name: word_tallies(counts)}, parents=parents)


def word_tallies(counts: dict[str, dict[str, Counts]]) -> dict[str, dict[str, Tally]]:
    return {cell: {id_: Tally(c.errors, c.ref_words) for id_, c in rows.items()} for cell, rows in counts.items()}


def _part(session: Session, speaker: Speaker | None, number: int) -> Session:
    if speaker is None:
        own = {name: value for turn in session.turns[:1] for name in (ROLE, SPEAKER) if (value := getattr(turn, name))}
        return replace(session, metadata=own | session.metadata)
    # `Speaker 1` is somebody else in each call, and a name may be too.
    own = {SPEAKER: f"{session.id}: {speaker.name or speaker.role or 'unnamed'}", ROLE: speaker.role or ""}
    return Session(f"{session.id}\0{number}", "", session.metadata | dict(speaker.facts) | own)
