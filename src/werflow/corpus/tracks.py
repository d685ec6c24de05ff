"""From entries to tracks: the turns of one channel of one recording, under the name that its session gets."""

import re
import shlex
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import inf
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from werflow.core.faults import Place, shown
from werflow.core.roles import role_of
from werflow.core.values import TOLERANCE, join_texts, spelling_key
from werflow.corpus.folders import short_names
from werflow.formats.entry import Entry, File
from werflow.formats.matching import channel_index, name_parts
from werflow.formats.options import ReadOptions
from werflow.formats.typed.dialogue import TypedTexts
from werflow.formats.words import bare, grows

if TYPE_CHECKING:
    from werflow.audio.probe import AudioInfo

Channel = int | str | None
"""A place in the file, a name that does not tell the place, or None where the source says nothing."""
MIX = -1
ORDER = re.compile(r"^(?:start|begin|time_?stamp|time$|(?:turn|seq|sequence|order|line)(?:_?(?:id|index|no|number))?$)")
"""Columns that may say in which order turns were spoken."""
SECONDS_A_WORD = 0.5
"""For the end of a last turn, where neither the transcript nor the audio gives it."""


@dataclass(slots=True)
class Track:
    recording: str | None
    """Its name. None for a lone file that gives none."""
    channel: Channel
    turns: list[Entry]
    """In spoken order. Either all have a span, with an end, or none has."""
    audio: "AudioInfo | None" = None

    @property
    def place(self) -> Place:
        return self.turns[0].place

    @property
    def text(self) -> str:
        return join_texts(turn.text for turn in self.turns)


def tracks_of(source: File, entries: list[Entry], heard: Collection[str] = ()) -> list[Track]:
    """`heard` names what has a transcript of its own. That may be each utterance of a recording, or a whole call.

    An empty name stands for a lone transcript.
    """
    options, typed = source.options, TypedTexts(source.options, source.account)
    recordings = _recordings(entries, options, heard)
    takes_turns = any(1 < len(set(map(_voice, own))) < len(own) for own in recordings if len(own) > 2)
    paths = [] if options.is_hypothesis else list(dict.fromkeys(own[0].audio for own in recordings if own[0].audio))
    files = dict(zip(paths, short_names(paths), strict=True))
    tracks: dict[tuple[str | None, Channel], Track] = {}
    for own in recordings:
        name = common_name(own) or files.get(own[0].audio or "", own[0].audio)
        audio = _probed(own[0]) if options.with_audio else None
        if options.with_audio and not audio:
            continue
        own = typed.turns(_in_order(own, takes_turns) if len(own) > 1 else own)
        spellings: dict[str, str] = {}
        for turn in own if len(own) > 1 else ():
            if speaker := turn.speaker or turn.metadata.get("speaker"):
                turn.speaker = spellings.setdefault(spelling_key(speaker), speaker)
        is_whole = bool(heard) and (name_parts(name or "")[-1] in heard or ("" in heard and len(recordings) == 1))
        for channel, turns in _by_channel(_with_ends(own, audio), options, audio, is_whole).items():
            track = Track(name, channel, turns, audio)
            turns[0].place.named(name).check_length(track.text, "text")
            if (first := tracks.setdefault((name, channel), track)) is not track:
                _drop_copy(track, first, source)
    typed.finish()
    return list(tracks.values())


def common_name(entries: Sequence[Entry]) -> str | None:
    names = {entry.recording or entry.id for entry in entries}
    return names.pop() if len(names) == 1 else None


def _recordings(entries: list[Entry], options: ReadOptions, heard: Collection[str]) -> list[list[Entry]]:
    found: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        if options.is_hypothesis or (entry.id in heard and (entry.audio or entry.recording)):
            entry.recording = None
            found[entry.origin, entry.id or entry.audio].append(entry)
        else:
            found[entry.origin, entry.audio or entry.recording or entry.id].append(entry)
    return list(found.values())


def _voice(entry: Entry) -> tuple[str, str | None]:
    return spelling_key(entry.who or ""), entry.channel


def _in_order(rows: list[Entry], takes_turns: bool) -> list[Entry]:
    """Rows of one recording are its turns only if times or speakers show that."""
    if not any(row.is_row for row in rows):
        return rows
    if not any(row.span for row in rows):
        is_dialogue = takes_turns and len(set(map(_voice, rows))) > 1
        if not is_dialogue and len({row.channel for row in rows}) < len(rows):
            for row in rows[1:]:
                remedy = "Give each its own id, or a start and an end if they are turns."
                row.place.fault("id", f"duplicate of {rows[0].place.position}. {remedy}")
        for column in filter(ORDER.search, rows[0].metadata) if is_dialogue else ():
            cells = [row.metadata.get(column, "") for row in rows]
            places = [list(map(int, re.findall(r"\d{1,18}", cell))) for cell in cells if re.match(r"\d", cell)]
            if places != sorted(places):
                remedy = f"Sort them by it, or add --columns start={shlex.quote(column)} if it is in seconds."
                rows[0].place.fault(column, f"shows that this recording's rows are not in the spoken order. {remedy}")
        return rows
    for row in (row for row in rows if not row.span):
        row.place.fault("start", "is missing, but other rows of this recording have times. Add them.")
    rows = sorted((row for row in rows if row.span), key=attrgetter("start"))
    by_voice: dict[object, list[Entry]] = defaultdict(list)
    for row in rows:
        by_voice[_voice(row)].append(row)
    for own in by_voice.values():
        for first, second, third in zip(own, own[1:], [*own[2:], None], strict=False):
            restarts = first.start == second.start and first.start < first.end < inf and second.end > second.start
            keeps_growing = (
                third and first.end > second.start and grows(first.text, second.text) and grows(second.text, third.text)
            )
            is_copy = first.span == second.span and first.text == second.text and " " in first.text
            if (restarts or keeps_growing or is_copy) and first.text and second.text:
                second.place.fault(
                    "",
                    f"repeats the speech of {first.place.position}, as a partial result or an alternative does. Keep "
                    "only the final one. If two people speak at once, add a column for the speaker. If the rows are of "
                    "different recordings, name the column that tells them apart with --columns id=NAME.",
                )
    return rows


def _probed(entry: Entry) -> "AudioInfo | None":
    from werflow.audio.decode import AudioError
    from werflow.audio.probe import probe

    try:
        str(entry.audio).encode()
        return probe(Path(str(entry.audio)), entry.duration)
    except UnicodeEncodeError:
        entry.place.fault("audio", f"the name {shown(entry.audio)} is not UTF-8. Rename the file.")
    except AudioError as error:
        entry.place.fault("audio", str(error))
    return None


def _with_ends(turns: list[Entry], audio: "AudioInfo | None") -> list[Entry]:
    """A turn without an end lasts until the next one starts, or else to the end of the recording."""
    if not any(turn.end for turn in turns):
        for turn in turns:
            turn.span = None
        return turns
    starts = sorted({turn.start for turn in turns})
    words = sum(len(turn.text.split()) for turn in turns if turn.start == starts[-1] and turn.end == inf)
    length = round(audio.duration, 8) if audio else inf
    ends = [*starts, length if audio else starts[-1] + SECONDS_A_WORD * (1 + words)]
    for turn in turns:
        start, end = turn.start, turn.end
        end = max(ends[bisect_right(starts, start)], start) if end == inf else end
        if end > length + TOLERANCE:
            turn.place.fault(
                "end",
                f"{start:g} to {end:g} s is beyond the {length:g} s of {shown(Path(str(turn.audio)).name)}. "
                "Give times in seconds, or copy the file again if it is cut off.",
            )
        turn.span = min(start, length), min(end, length)
    return turns


def _by_channel(
    turns: list[Entry], options: ReadOptions, audio: "AudioInfo | None", is_whole: bool
) -> dict[Channel, list[Entry]]:
    names = [] if options.is_hypothesis else list(map(spelling_key, options.channels))
    if not names and not audio and not any(turn.channel for turn in turns):
        return {None: turns}
    found: dict[Channel, list[Entry]] = defaultdict(list)
    for turn in turns:
        channel = _channel(turn, names, options, audio)
        if channel is False:  # One such fault is enough for a recording.
            return {}
        found[channel].append(turn)
    is_in_order = turns[0].span or len(list(groupby(turns, _voice))) > len(found)
    if len(found) > 1 and is_whole and is_in_order:
        return {
            None: [
                replace(t, speaker=t.speaker or t.who or f"channel {t.channel}")
                for t in sorted(turns, key=attrgetter("start"))
            ]
        }
    return dict(sorted(found.items(), key=lambda item: str(item[0])))


def _channel(turn: Entry, names: list[str], options: ReadOptions, audio: "AudioInfo | None") -> Channel | bool:
    """False once the fault is reported. It gives the turn the role that --channels names."""
    labels = [turn.channel, turn.speaker, turn.metadata.get("speaker"), turn.metadata.get("role"), role_of(turn.who)]
    named = next((names.index(key) for label in labels if (key := spelling_key(label or "")) in names), None)
    index = MIX if turn.channel == "average" else channel_index(turn.channel) if named is None else named
    role = options.channels[index] if index is not None and index in range(len(names)) else ""
    if role and channel_index(role) is None and (named is not None or not audio or audio.channels > 1):
        # `agent` is another person in each call, and intervals resample by speaker.
        facts = {
            key: value for key, value in turn.metadata.items() if key != "speaker" or spelling_key(value) not in names
        }
        turn.metadata = {"role": role, **facts} | (
            {"role": role} if spelling_key(facts.get("role", "")) in names else {}
        )
    if audio and audio.channels == 1:
        return None
    if index is None and names:
        found = (
            f"{shown(label)} is not in"
            if (label := next(filter(None, labels), None))
            else "text without a label fits none of"
        )
        turn.place.fault("channel", f"{found} --channels {','.join(options.channels)}. Label it with one of those.")
        return False
    if not audio:
        return turn.channel if index is None else index
    file, count = shown(Path(str(turn.audio)).name), audio.channels
    if turn.channel is None and index is None:
        index = MIX if options.mix else options.channel
        problem = (
            f"{file} has {count} channels, and the transcript does not say which is meant. Add --mix for all, "
            "--channel 0 for the first, or --channels agent,customer if it says who speaks."
            if index is None
            else f"{file} has no channel {index}. Its {count} channels count from 0."
        )
    else:
        problem = (
            f"{shown(turn.channel or role)} is no channel of {file}, whose {count} count from 0. "
            "Give the names in the file's order, as in --channels 1,2 or --channels agent,customer."
        )
    if index is None or index >= count or (index == options.channel and index < 0):
        turn.place.fault("channel", problem)
        return False
    return index


def _drop_copy(track: Track, first: Track, source: File) -> None:
    """Whisper writes each transcript in five formats."""
    place, ours, theirs = track.place.named(track.recording), track.turns[0], first.turns[0]
    if ours.origin == theirs.origin or ours.audio != theirs.audio:
        place.fault("id", f"duplicate of {first.place.position}. Give each its own id, or remove one.")
    elif bare(track.text) != bare(first.text):
        place.fault(
            "", f"has more than one transcript: it is also in {first.place.position}, with other words. Keep one."
        )
    else:
        source.account.add("file", str(ours.origin and ours.origin.name), place)
