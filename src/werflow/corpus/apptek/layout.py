"""The dataset's metadata files, joined into channels with their turns."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from werflow.core.faults import Faults, Place, shown
from werflow.core.paths import is_file
from werflow.core.session import Turn
from werflow.core.values import as_metadata, as_name, as_seconds, as_text
from werflow.formats.rows import Row, read_json_rows

CHANNEL_FILE = re.compile(r"audio/((?P<call>[^/\\\0]+)_channel\d+)\.\w+")
LEAVE_OUT = "or leave the call out with dataset.without_calls"


@dataclass(frozen=True)
class ChannelRow:
    """One row of `test/<accent>/metadata.jsonl`."""

    id: str
    text: str
    metadata: dict[str, str]
    place: Place

    @property
    def call(self) -> str:
        return self.metadata["call"]

    @property
    def audio(self) -> str:
        return f"test/{self.metadata['accent']}/{self.metadata['file_name']}"


def metadata_name(split: str, accent: str) -> str:
    return f"{split}/{accent}/metadata.jsonl"


def read_rows(root: Path, split: str, accent: str, faults: Faults) -> list[Row]:
    path = root / metadata_name(split, accent)
    rows = list(read_json_rows(path, faults)) if is_file(path) else []
    if not rows:
        faults.at(path).fault("", "is missing or empty. Copy it again, or leave the accent out with dataset.accents.")
    return rows


def read_channels(root: Path, accent: str, faults: Faults) -> list[ChannelRow]:
    channels = []
    for place, row in read_rows(root, "test", accent, faults):
        name, text = CHANNEL_FILE.fullmatch(as_name(row.get("file_name")) or ""), as_text(row.get("text"))
        speaker = as_name(row.get("speaker_id"))
        if not name:
            place.fault("file_name", f"is {shown(row.get('file_name'))}, not audio/<call>_channel<number>.wav.")
        elif text is None or speaker is None:
            place.named(name[1]).fault("text" if text is None else "speaker_id", "is missing. Copy the file again.")
        else:
            metadata = as_metadata({key: row.get(key) for key in ("role", "gender", "domain")})
            metadata |= {"accent": accent, "speaker": speaker, "call": name["call"], "file_name": name[0]}
            channels.append(ChannelRow(name[1], text, metadata, place.named(name[1])))
    return channels


def read_turns(root: Path, accent: str, channels: list[ChannelRow], faults: Faults) -> dict[str, list[Turn]]:
    """Each channel's turns. They are found by speaker, since either speaker may be on either channel."""
    calls: dict[str, Row] = {}
    seen: dict[str, str] = {}
    for place, row in read_rows(root, "diarization", accent, faults):
        call = PurePosixPath(as_name(row.get("file_name")) or "").stem
        if place.is_first(call, seen, "file_name"):
            calls[call] = place, row
    turns: dict[str, list[Turn]] = {}
    taken: set[tuple[str, str]] = set()
    for channel in channels if calls else ():
        speaker = channel.metadata["speaker"]
        if channel.call not in calls:
            channel.place.fault("", f"its call is not in {metadata_name('diarization', accent)}. Add it, {LEAVE_OUT}.")
            continue
        turns[channel.id] = turns_of(speaker, *calls[channel.call])
        if (channel.call, speaker) in taken:
            channel.place.fault("speaker_id", f"is that of the call's other channel. Correct it, {LEAVE_OUT}.")
        elif channel.text and not turns[channel.id]:
            channel.place.fault("speaker_id", f"{shown(speaker)} has no diarization segment. Correct it, {LEAVE_OUT}.")
        taken.add((channel.call, speaker))
    return turns


def turns_of(speaker: str, place: Place, row: dict[str, Any]) -> list[Turn]:
    turns = []
    segments = row.get("segments")
    for index, segment in enumerate(segments if isinstance(segments, list) else ()):
        fields = segment if isinstance(segment, dict) else {}
        owner, start, end = as_name(fields.get("speaker_id")), *map(as_seconds, map(fields.get, ("start", "end")))
        if owner not in (speaker, None):
            continue
        if owner is None or start is None or end is None or end < start:
            problem = "needs a speaker_id, and a start and a later end in seconds"
            place.fault(f"segments[{index}]", f"{problem}. Correct it, {LEAVE_OUT}.")
        else:
            turns.append(Turn(start, end, as_text(fields.get("text")) or ""))
    return sorted(turns, key=lambda turn: turn.start)
