"""Which sessions are reported together."""

import re
from collections.abc import Sequence

from werflow.core.errors import InputError, suggest
from werflow.core.session import Session
from werflow.core.values import as_list
from werflow.scoring.points import check_points
from werflow.scoring.settings import Settings

SESSION, SPEAKER, ROLE = "session", "speaker", "role"
UNLABELLED = "(none)"
"""The group of the sessions that lack the field."""


def fields(sessions: Sequence[Session]) -> list[str]:
    return sorted({key for session in sessions for key, value in session.metadata.items() if value})


def turn_fields(sessions: Sequence[Session]) -> list[str]:
    """The fields that turns have, by which the words of one session can be divided."""
    turns = [turn for session in sessions for turn in session.turns]
    facts = sorted(speakers_fields(sessions) - {ROLE, SPEAKER})
    return [name for name in (ROLE, SPEAKER) if any(getattr(turn, name) for turn in turns)] + facts


def speakers_fields(sessions: Sequence[Session]) -> set[str]:
    """Those whose groups are made of speakers, rather than of whole sessions."""
    return {ROLE, SPEAKER, *(key for session in sessions for turn in session.turns for key, _ in turn.facts)}


def check_fields(sessions: Sequence[Session], settings: Settings) -> None:
    known = fields(sessions)
    for key, names, choices in [
        ("group_by", as_list(settings.group_by or ""), {*known, *turn_fields(sessions)}),
        ("resample_by", filter(None, [settings.resample_by]), {*known, SESSION}),
    ]:
        for name in names:
            if name not in choices:
                raise InputError(f"{key}: no session has the field '{name}'. {suggest(name, choices)}")
    check_points("margin", settings.margin)


def group_field(sessions: Sequence[Session], settings: Settings) -> str | None:
    """The field whose groups the mean of groups is taken over."""
    has_accents = any("accent" in session.metadata for session in sessions) or "accent" in speakers_fields(sessions)
    return next(iter(as_list(settings.group_by or "")), "accent" if has_accents else None)


def group_fields(sessions: Sequence[Session], settings: Settings) -> list[str]:
    """That field and any other that was asked for; then role and speaker, where they vary within a session."""
    asked = [*filter(None, [group_field(sessions, settings)]), *as_list(settings.group_by or "")]
    varying = [n for n in (ROLE, SPEAKER) if any(len({getattr(turn, n) for turn in s.turns}) > 1 for s in sessions)]
    return list(dict.fromkeys([*asked, *varying]))


def groups(sessions: Sequence[Session], field: str) -> dict[str, list[int]]:
    """The positions of each group's sessions, with the groups in the order of their names."""
    members: dict[str, list[int]] = {}
    for position, session in enumerate(sessions):
        members.setdefault(session.metadata.get(field) or UNLABELLED, []).append(position)
    return {name: members[name] for name in sorted(members, key=_natural)}


def _natural(name: str) -> tuple[str, str]:
    """So that `site 2` comes before `site 10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name
