"""A few lines that say what a corpus holds, so that a mistake in it is seen before a long run."""

from collections import Counter
from collections.abc import Sequence

from werflow.core.faults import shown
from werflow.core.session import Session
from werflow.core.wording import tallied
from werflow.formats.options import Account


def describe(sessions: Sequence[Session], account: Account | None = None) -> str:
    seconds = sum(session.recording.duration for session in sessions if session.recording)
    turns = [turn for session in sessions for turn in session.turns]
    fields = Counter(
        key for s in sessions for key in {*s.metadata, *(key for turn in s.turns for key, _ in turn.facts)}
    )
    metadata = [
        (key if key.isprintable() else shown(key)) + ("" if count == len(sessions) else f" (in {count:,})")
        for key, count in sorted(fields.items())
    ]
    spoken = sum(turn.end - turn.start for turn in turns)
    roles = {turn.role if turn.role.isprintable() else shown(turn.role) for turn in turns if turn.role}
    empty = sum(not session.text for session in sessions)
    timed = sum(any(turn.words for turn in session.turns) for session in sessions)
    rows = {
        "sessions": f"{len(sessions):,}" + (f", of which {empty:,} with an empty reference" if empty else ""),
        "audio": _length(seconds),
        "turns": f"{len(turns):,}" + (f", lasting {_length(spoken)}" if spoken else ", without times"),
        "roles": ", ".join(sorted(roles)[:10]) or "none",
        "words": f"{sum(len(session.text.split()) for session in sessions):,}",
        "word times": f"in {timed:,} of the sessions" if timed else "none",
        "metadata": ", ".join(metadata) or "none",
    }
    if account and account.set_aside:
        rows["set aside"] = tallied(account.counts())
    return "\n".join(f"  {label:<11} {value}" for label, value in rows.items())


def _length(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.1f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"
