"""Metadata: what holds for a whole session, what for one of its speakers, and how it is spelled."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from werflow.core.session import Session, Turn
from werflow.core.values import as_metadata, shared, spelling_key
from werflow.corpus.calls import CALL_FIELDS

IDENTIFIER = re.compile(rf"{'|'.join(CALL_FIELDS)}|.*_id|file_name|folder")
"""Fields in whose values letter case can matter."""


def divided(turns: Sequence[Turn], fields: Sequence[Mapping[str, object]]) -> tuple[dict[str, str], tuple[Turn, ...]]:
    """From each turn's fields: those of the session, and the turns with those of their speakers.

    A field that changes while one person speaks, such as a confidence, is of neither. A blank cell is no change.
    """
    facts: dict[object, dict[str, str]] = defaultdict(dict)
    changing = set()
    for turn, own in zip(turns, fields, strict=True):
        known = facts[turn.speaker, turn.role]
        for key, value in as_metadata(own).items():
            if known.setdefault(key, value) != value and spelling_key(known[key]) != spelling_key(value):
                changing.add(key)
    common = {key: value for key, value in shared(facts.values()).items() if key not in changing}
    if len(facts) < 2:
        return common, tuple(turns)
    left_out = {*common, *changing, "speaker", "role", "channel"}
    kept = {
        voice: tuple(sorted(item for item in own.items() if item[0] not in left_out)) for voice, own in facts.items()
    }
    return common, tuple(replace(t, facts=its) if (its := kept[t.speaker, t.role]) != t.facts else t for t in turns)


def in_one_spelling(sessions: list[Session]) -> list[Session]:
    """`Irish` and `irish` become the commoner of the two, so that they are one group."""
    counts = Counter(item for session in sessions for item in _labels(session))
    spellings: dict[tuple[str, str], list[str]] = defaultdict(list)
    for key, label in (item for item in counts if not IDENTIFIER.fullmatch(item[0])):
        spellings[key, spelling_key(label)].append(label)
    usual = {
        (key, label): min(labels, key=lambda each: (-counts[key, each], each))
        for (key, _), labels in spellings.items()
        for label in labels
        if len(labels) > 1
    }
    if not usual:
        return sessions

    def respelled(turn: Turn) -> Turn:
        facts = tuple((item[0], usual.get(item, item[1])) for item in turn.facts)
        return replace(turn, role=turn.role and usual.get(("role", turn.role), turn.role), facts=facts)

    return [
        replace(
            s, metadata={k: usual.get((k, v), v) for k, v in s.metadata.items()}, turns=tuple(map(respelled, s.turns))
        )
        for s in sessions
    ]


def _labels(session: Session) -> Iterator[tuple[str, str]]:
    yield from session.metadata.items()
    for role, facts in {(turn.role, turn.facts) for turn in session.turns}:
        yield from (*facts, ("role", role)) if role else facts
