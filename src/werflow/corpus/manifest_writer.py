"""Writing sessions as Lhotse cuts."""

import gzip
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from werflow.audio.probe import probe
from werflow.core.files import atomic
from werflow.core.paths import absolute
from werflow.core.session import Session, Turn
from werflow.core.values import join_texts

SUPERVISION_FIELDS = ("speaker", "gender", "language")


def write_manifest(sessions: Iterable[Session], path: Path) -> None:
    """Audio below the manifest's folder gets a relative path, so that the two can be moved together."""
    folder = absolute(path.parent)
    write_cuts((_cut(session, folder) for session in sessions), path)


def write_cuts(cuts: Iterable[dict[str, Any]], path: Path) -> None:
    """Write JSON Lines, packed if `path` ends in `.gz`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with atomic(path) as scratch, opener(scratch, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(cut, ensure_ascii=False) + "\n" for cut in cuts)


def _cut(session: Session, folder: Path) -> dict[str, Any]:
    recording = session.recording
    if recording is None:
        raise ValueError(f"Session {session.id!r} has no recording, which a cut needs.")
    turns = session.turns or (Turn(0.0, recording.duration, session.text),)
    if not any(turn.end for turn in turns):
        turns = tuple(replace(turn, end=recording.duration) for turn in turns)
    if join_texts(turn.text for turn in turns).split() != session.text.split():
        raise ValueError(f"The turns of session {session.id!r} do not add up to its text, which would be lost.")
    audio = absolute(recording.path)
    info = probe(audio, recording.duration)
    channels = list(range(info.channels))
    source = audio.relative_to(folder) if audio.is_relative_to(folder) else audio
    if "speaker" not in session.metadata and len({turn.speaker for turn in turns}) == 1:
        # A manifest would make the only label a speaker's id, and `Speaker 1` of all calls one person.
        turns = tuple(replace(turn, speaker=None) for turn in turns)
    # The transcript may call `Speaker 1` whom a table of metadata names.
    is_named = all(turn.speaker in (None, session.metadata.get("speaker")) for turn in turns)
    in_turns = SUPERVISION_FIELDS if is_named else SUPERVISION_FIELDS[1:]
    return {
        "id": session.id,
        "start": 0.0,
        "duration": recording.duration,
        "channel": recording.channel,
        "supervisions": [_supervision(session, recording.channel, *numbered) for numbered in enumerate(turns)],
        "recording": {
            "id": session.id,
            "sources": [{"type": "file", "channels": channels, "source": source.as_posix()}],
            "sampling_rate": info.sample_rate,
            "num_samples": round(recording.duration * info.sample_rate),
            "duration": recording.duration,
            "channel_ids": channels,
        },
        "custom": {key: value for key, value in session.metadata.items() if key not in in_turns},
        "type": "MonoCut",
    }


def _supervision(session: Session, channel: int, index: int, turn: Turn) -> dict[str, Any]:
    words = [[word.text, word.start, round(word.end - word.start, 8)] for word in turn.words]
    custom = dict(turn.facts) | ({"role": turn.role} if turn.role not in (None, session.metadata.get("role")) else {})
    return {
        "id": f"{session.id}-{index:03d}",
        "recording_id": session.id,
        "start": turn.start,
        "duration": round(turn.end - turn.start, 8),
        "channel": channel,
        "text": turn.text,
        **{key: session.metadata[key] for key in SUPERVISION_FIELDS if key in session.metadata},
        **({"speaker": turn.speaker} if turn.speaker else {}),
        **({"custom": custom} if custom else {}),
        **({"alignment": {"word": words}} if words else {}),
    }
