"""A table of facts about sessions, such as accents, joined to them by id, file name or speaker."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from werflow.core.errors import InputError, listed
from werflow.core.faults import Faults, Place, shown
from werflow.core.session import Session, Turn
from werflow.core.values import as_name, shared, spelling_key
from werflow.corpus.facts import divided
from werflow.formats import columns
from werflow.formats.columns import matching
from werflow.formats.entry import File
from werflow.formats.matching import Names, channel_index
from werflow.formats.rows import read_rows
from werflow.formats.suffixes import bare_name
from werflow.formats.table import facts_in

KEYS = (*columns.ID, *columns.AUDIO, *columns.CALL_ID, "call", "file_id", "name")
NEEDS = f"It needs a column for the id ({', '.join(KEYS)}) or for the speaker."
VOICE = ("speaker", "role", "channel")

logger = logging.getLogger(__name__)


class Facts(NamedTuple):
    place: Place
    """Its id is None if the row is about a speaker, wherever they speak."""
    fields: dict[str, str]


def with_metadata(sessions: list[Session], tables: Sequence[Path]) -> list[Session]:
    """A row is about a session, a call or a speaker. What it says wins over what the transcripts say."""
    if not tables:
        return sessions
    names = Names(sessions)
    rows: dict[str, list[Facts]] = defaultdict(list)
    for table in tables:
        with Faults(table) as faults:
            found = _rows(File(table, faults), names)
            if not (matched := _matched(found, names, table.parent.name)):
                examples = listed((row.place.id or row.fields.get("speaker", "") for row in found), 3)
                raise InputError(
                    f"{table} has no row for any session. It names {examples}, "
                    f"and the sessions are {listed(names.sessions, 3)}."
                )
            for session_id, own in matched.items():
                _refuse_conflicts(own)
                rows[session_id] += own
    if found[0].place.id and (left := [name for name in names.sessions if name not in rows]):
        logger.warning("%s has no row for %s.", tables[0], listed(left))
    return [_described(session, rows[session.id]) if session.id in rows else session for session in sessions]


def _rows(file: File, sessions: Names) -> list[Facts]:
    def is_header(names: Collection[str]) -> bool:
        return len(names) > 1 and bool(matching(names, (*KEYS, *columns.SPEAKER)))

    def fit(column: str) -> tuple[int, bool]:
        cells = [as_name(row.get(column)) or "" for _, row in rows]
        meant = [_meant(cell, sessions, file.path.parent.name) for cell in set(cells) if cell]
        return sum(map(bool, meant)), cells != [str(number + 1) for number in range(len(cells))]

    rows, present = columns.plainly_named(file.path, read_rows(file, is_header, NEEDS))
    if not is_header(present):
        raise InputError(f"{file.path} has the keys {shown(present)}. {NEEDS}")
    keys, speakers = matching(present, KEYS), matching(present, columns.SPEAKER)
    key = max(keys, key=fit) if len(keys) > 1 else next(iter(keys), None)  # `id` may only number the rows.
    found = []
    for place, row in rows:
        speaker = speakers and as_name(row.get(speakers[0]))
        fields = facts_in(row, {key, *columns.AUDIO, *columns.TEXT}) | ({"speaker": speaker} if speaker else {})
        if as_name(row.get(key or speakers[0])):
            found.append(Facts(place.named(as_name(row.get(key or ""))), fields))
        else:
            place.fault(key or speakers[0], "is missing or empty. Fill it in, or remove the row.")
    return found


def _meant(name: str, names: Names, folder: str) -> list[Session]:
    return names.fitting(f"{folder}/{name}") or names.sides(name) or names.sides(bare_name(name))


def _matched(rows: list[Facts], names: Names, folder: str) -> dict[str, list[Facts]]:
    speakers: dict[str, dict[str, Session]] = defaultdict(dict)
    for session in names.sessions.values() if rows and not rows[0].place.id else ():
        for turn in session.turns:
            speakers[spelling_key(turn.speaker or "")][session.id] = session
    channels = {row.fields.get("channel") for row in rows}
    matched = defaultdict(list)
    for row in rows:
        if not row.place.id:
            meant = list(speakers[spelling_key(row.fields["speaker"])].values())
        elif len(meant := _meant(row.place.id, names, folder)) > 1:
            index = channel_index(row.fields.get("channel"), channels)
            meant = [s for s in meant if index is not None and names.channel_of(s) == index] or _sides_meant(row, meant)
        for session in meant:
            matched[session.id].append(row)
    return matched


def _sides_meant(row: Facts, sides: list[Session]) -> list[Session]:
    """A call's rows may each be about one of its sides, which a field names, or the end of its id."""
    facts = {key: value for key, value in row.fields.items() if key in VOICE}
    ends = tuple(spelling_key(sign + value) for value in facts.values() if not value.isdecimal() for sign in "-_. ")
    return (
        [s for s in sides if any(spelling_key(facts[k]) == spelling_key(s.metadata.get(k, "")) for k in facts)]
        or [side for side in sides if spelling_key(side.id).endswith(ends)]
        or [side for side in sides if facts.keys().isdisjoint(side.metadata)]
    )


def _refuse_conflicts(rows: list[Facts]) -> None:
    first: dict[tuple[str | None, ...], Facts] = {}
    for place, facts in rows:
        there, earlier = first.setdefault((place.id, *map(facts.get, VOICE)), Facts(place, facts))
        if key := next((k for k in facts if spelling_key(earlier.get(k, facts[k])) != spelling_key(facts[k])), None):
            place.fault(key, f"is {shown(facts[key])}, but {shown(earlier[key])} on {there.position}. Keep one.")


def _described(session: Session, rows: list[Facts]) -> Session:
    """A row that names one of several speakers, by label or by role, holds for that speaker alone."""

    def row_of(turn: Turn) -> dict[str, str]:
        pairs = (("speaker", turn.speaker), ("speaker", turn.role), ("role", turn.role), ("role", turn.speaker))
        for key, label in (pair for pair in pairs if pair[1]):
            fitting = [row.fields for row in rows if spelling_key(row.fields.get(key, "")) == spelling_key(label or "")]
            if len(fitting) == 1 and (key == "speaker" or rows[0].place.id):
                return fitting[0]
        return {}

    voices = {(turn.speaker, turn.role): turn for turn in session.turns}
    own = {voice: row_of(turn) if len(voices) > 1 else {} for voice, turn in voices.items()}
    others = [row.fields for row in rows if row.fields not in own.values()]
    if len(roles := {role for _, role in voices if role}) > 1:
        for place, facts in (row for row in rows if row.place.id and "role" in row.fields and row.fields in others):
            raise InputError(
                f"{place.faults.source}, {place.position}: nobody in '{session.id}' has the role "
                f"{shown(facts['role'])}. Write one of {listed(sorted(roles))}."
            )
    common = shared(others) | shared(fields for fields in others if fields.keys().isdisjoint(VOICE))
    if any(own.values()):
        common = shared(fields for fields in others if fields.keys().isdisjoint(VOICE))
    role = common.get("role") if len(voices) == 1 else None
    turns = [
        replace(turn, role=own[turn.speaker, turn.role].get("role") or role or turn.role) for turn in session.turns
    ]
    fields = [session.metadata | dict(turn.facts) | common | own[turn.speaker, turn.role] for turn in session.turns]
    metadata, described = divided(turns, fields)
    return replace(session, metadata=metadata if turns else session.metadata | common, turns=described)
