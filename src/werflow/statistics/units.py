"""Which sessions belong together. Taking related sessions as independent would make every interval too narrow."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from werflow.core.errors import listed
from werflow.core.roles import role_of
from werflow.core.session import Session
from werflow.core.wording import counted
from werflow.corpus.calls import calls_of
from werflow.scoring.grouping import SESSION
from werflow.statistics.student import Indices

CALL = "call"
FEWEST_UNITS = 5
"""Fewer say too little of how units vary."""
SPEAKER_FIELDS = ("speaker", "speaker_id")
NOBODY = re.compile(r"unknown|unk|none|n/?a|left|right", re.IGNORECASE)


class Way(NamedTuple):
    """One way to form units."""

    field: str
    numbers: Indices
    """Each session's unit. They count from 0, and do not depend on the order of the sessions."""

    @property
    def size(self) -> int:
        return int(self.numbers.max()) + 1


@dataclass(frozen=True)
class Units:
    ways: tuple[Way, ...]
    """There are two where speakers meet in ever new pairs, so that neither calls nor speakers hold the other whole.
    The one with fewer units is first."""
    calls: Way
    description: str
    note: str | None = None


def find_units(sessions: Sequence[Session], resample_by: str | None = None) -> Units:
    calls = find_calls(sessions)
    by_call = f"{counted(calls.size, calls.field)} {'was' if calls.size == 1 else 'were'} resampled"
    by_call += ", each with its sides together." if calls.field == CALL else "."
    if resample_by is not None:
        way = _way(resample_by, sessions, [session.metadata.get(resample_by) for session in sessions])
        if np.array_equal(way.numbers, calls.numbers):
            return Units((way,), calls, by_call)
        how = "on its own" if resample_by == SESSION else "with all its sessions"
        return Units((way,), calls, f"Each {resample_by} was resampled {how}, {way.size:,} in all.")
    field = _first_field(sessions, SPEAKER_FIELDS)
    labels = [session.metadata.get(field) for session in sessions] if field else []
    appearances = Counter(label for label, _ in set(zip(labels, calls.numbers.tolist(), strict=False)) if label)
    roles = {label for label, count in appearances.items() if count > calls.size / 2 or _is_no_person(label)}
    people = appearances.keys() - roles if len(appearances) - len(roles) >= FEWEST_UNITS else set()
    note = None
    if set_aside := sorted(label for label, count in appearances.items() if count > 1 and label not in people):
        note = f"The {field} labels {listed(set_aside)} are taken for roles."
        if not all(map(_is_no_person, set_aside)):
            note += " If they are people, they are too few to resample, and the results hold for them only."
    if not field or not (recurring := sum(appearances[label] > 1 for label in people)):
        return Units((calls,), calls, by_call, note)
    speakers = _way(field, sessions, [label if label in people else None for label in labels])
    if calls.field == SESSION:
        return Units(
            (speakers,), calls, f"{speakers.size:,} speakers were resampled, each with all their sessions.", note
        )
    joined = _way(field, sessions, _joined(calls, speakers))
    if joined.size >= max(recurring / 2, FEWEST_UNITS):
        description = (
            f"Calls that share a speaker were resampled together: {calls.size:,} calls in {joined.size:,} sets."
        )
        return Units((joined,), calls, description, note)
    description = (
        f"The {calls.size:,} calls were resampled, each with its sides together, and so were the {len(people):,} "
        "speakers, each with all their sessions. Every result holds both ways."
    )
    return Units(tuple(sorted([speakers, calls], key=lambda way: way.size)), calls, description, note)


def find_calls(sessions: Sequence[Session]) -> Way:
    way, *others = (_way(CALL, sessions, labels) for labels in calls_of(sessions))
    for other in (other for other in others if other.size < len(sessions)):
        way = _way(CALL, sessions, _joined(way, other))
    return way if way.size < len(sessions) else _way(SESSION, sessions, [None] * len(sessions))


def _is_no_person(label: str) -> bool:
    return label.casefold() == role_of(label) or bool(NOBODY.fullmatch(label))


def _first_field(sessions: Sequence[Session], names: Iterable[str]) -> str | None:
    return next((name for name in names if any(session.metadata.get(name) for session in sessions)), None)


def _way(field: str, sessions: Sequence[Session], labels: Sequence[str | None]) -> Way:
    """A session without a label stands alone."""
    keys = [(label, "") if label else ("", session.id) for session, label in zip(sessions, labels, strict=True)]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return Way(field, np.array([numbers[key] for key in keys]))


def _joined(first: Way, second: Way) -> list[str]:
    """Labels that are equal for sessions which any chain of units of either kind links."""
    parents = list(range(first.size))

    def root(unit: int) -> int:
        while parents[unit] != unit:
            parents[unit] = parents[parents[unit]]
            unit = parents[unit]
        return unit

    met: dict[int, int] = {}
    for unit, other in zip(first.numbers.tolist(), second.numbers.tolist(), strict=True):
        lower, higher = sorted([root(unit), root(met.setdefault(other, unit))])
        parents[higher] = lower
    return [str(root(unit)) for unit in first.numbers.tolist()]
