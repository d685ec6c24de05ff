"""Which sessions are the sides of one call."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from werflow.core.roles import ROLES
from werflow.core.session import Session

CALL_FIELDS = ("call", "call_id", "conversation", "conversation_id", "dialogue", "dialogue_id", "meeting", "meeting_id")
NAMED_SIDE = re.compile(
    rf"(?<![^\W_])(?:{ROLES}|left|right|(?:ch|chan|channel|side)[-_ ]?[012ab])(?![^\W_])"
    r"|(?<=[-_. \d])[ablr](?=(?:\.\w{3,4})?$)",
    re.IGNORECASE,
)
LAST_WORD = re.compile(r"(?<=[-_. ])(?:[^\W\d_]+|[01])(?=(?:\.\w{3,4})?$)")


def calls_of(sessions: Sequence[Session]) -> list[list[str | None]]:
    """Ways to label the sessions. Those that share a label in any of them belong to one call."""
    for field in CALL_FIELDS:
        if any(session.metadata.get(field) for session in sessions):
            return [[session.metadata.get(field) for session in sessions]]
    files = [str(session.recording.path) if session.recording else None for session in sessions]
    ids = [session.id for session in sessions]
    return [files, _by_side(ids, NAMED_SIDE, 1), _by_side(ids, LAST_WORD, 2)]


def _by_side(ids: list[str], side: re.Pattern[str], calls_needed: int) -> list[str | None]:
    """Each id without its side. A word that is no known role must pair up with the same other word in several calls."""
    stems = [side.sub("\0", id_) for id_ in ids]
    members: dict[str, list[str]] = defaultdict(list)
    for id_, stem in zip(ids, stems, strict=True):
        if stem not in (id_, "\0"):
            members[stem].append(" ".join(side.findall(id_)).casefold())
    casts = {stem: frozenset(words) for stem, words in members.items() if 1 < len(words) <= 4}
    counts = Counter(casts.values())
    # `take-a` and `take-b` are no call where `take-c` follows them.
    counted_on = {id_[:-1] for id_, stem in zip(ids, stems, strict=True) if stem == id_}
    paired = {stem for stem, cast in casts.items() if counts[cast] >= calls_needed and stem[:-1] not in counted_on}
    return [stem if stem in paired else None for stem in stems]
