"""From tracks to sessions, with the facts that hold for each session and for each of its speakers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from werflow.core.roles import role_of
from werflow.core.session import Recording, Session, Turn
from werflow.core.values import join_texts
from werflow.corpus.facts import divided
from werflow.corpus.tracks import MIX, Track, common_name
from werflow.formats.options import ReadOptions


def sessions_of(tracks: Sequence[Track], options: ReadOptions, source_name: str) -> list[Session]:
    """Where any recording has several channels, each is named `<recording>-<channel>`, and they share a `call`."""
    has_sides = bool(options.channels) or len({track.recording for track in tracks}) < len(tracks)
    # The sides may have ids of their own.
    without_ids = {t.recording for t in tracks if has_sides and common_name(t.turns) in (None, t.recording)}
    sessions = []
    seen: dict[str, str] = {}
    for number, track in enumerate(tracks):
        name = call = track.recording or source_name
        metadata, turns = divided(_turns(track), [entry.metadata for entry in track.turns])
        turns = _placed(turns, track)
        if len(roles := {turn.role for turn in turns}) == 1 and (role := roles.pop()):
            metadata = {"role": role} | metadata
        if has_sides and track.channel not in (None, MIX):
            side = dict[object, str](enumerate(options.channels)).get(track.channel, track.channel)
            name = f"{call}-{side}" if track.recording in without_ids else common_name(track.turns) or name
            metadata = {"call": call} | metadata | ({"channel": label} if (label := track.turns[0].channel) else {})
        text = join_texts(turn.text for turn in turns)
        if len(turns) == 1 and not (track.audio or turns[0].end or turns[0].speaker or turns[0].role):
            turns = ()
        if track.place.named(name).is_first(name, seen):
            sessions.append(Session(name, text, metadata, _recording(track, options, number), turns))
    return sessions


def _turns(track: Track) -> list[Turn]:
    turns = []
    for entry in track.turns:
        speaker = entry.speaker or entry.metadata.get("speaker")
        role = entry.metadata.get("role") or role_of(speaker)
        turns.append(Turn(entry.start, entry.end, entry.text, entry.words, speaker, role))
    return turns


def _placed(turns: tuple[Turn, ...], track: Track) -> tuple[Turn, ...]:
    """In time order. One voice without times has one turn, as long as the recording."""
    if not track.turns[0].span and len({(turn.speaker, turn.role) for turn in turns}) == 1:
        return (replace(turns[0], end=round(track.audio.duration, 8) if track.audio else 0, text=track.text),)
    return tuple(sorted(turns, key=lambda turn: turn.start))


def _recording(track: Track, options: ReadOptions, number: int) -> Recording | None:
    if track.audio is None:
        return None
    index = track.channel if isinstance(track.channel, int) else 0
    recording = Recording(Path(str(track.turns[0].audio)), index, round(track.audio.duration, 8), track.audio.channels)
    if index != MIX or options.audio_into is None:
        return recording
    from werflow.audio.convert import mix_down

    mix_down(recording, target := options.audio_into / f"{number:06d}.wav")
    return Recording(target, 0, recording.duration)
