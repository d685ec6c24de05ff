"""A transcript of several channels, against one dialogue or against a reference for each side."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from werflow.core.errors import InputError
from werflow.core.roles import role_of
from werflow.core.session import Session
from werflow.core.transcript import Segment
from werflow.core.values import join_texts
from werflow.corpus.tracks import Track
from werflow.corpus.turn_order import in_turn_order
from werflow.formats.matching import Names, channel_index
from werflow.formats.options import Account
from werflow.formats.replies import side_letter
from werflow.formats.words import HAS_UNSPACED, bare

Heard = tuple[str, tuple[Segment, ...] | None]
"""A text, and its segments if times or speakers are known."""

SAME_SOUND = 0.8
"""The share of two channels' words that must be the same, at the same time, for them to hold the same sound."""
SAME_TIME = 0.2


def heard(track: Track) -> Heard:
    several = len(track.turns) > 1
    if not any(turn.span or turn.speaker or (several and turn.who) for turn in track.turns):
        return track.text, None
    return track.text, tuple(
        Segment(turn.start, turn.end, turn.text, turn.truncated, turn.who if several else turn.speaker, turn.words)
        for turn in track.turns
    )


def is_one_side(session: Session) -> bool:
    return session.recording is not None and session.recording.channels > 1


def distinct(tracks: list[Track], account: Account) -> list[Track]:
    """A mono call that was saved as stereo comes back twice. A number that is read back comes later."""
    kept: list[Track] = []
    for track in (track for track in tracks if track.text):
        if any(_is_copy(track, other) for other in kept):
            account.add("copied channel", track.text, track.place)
        else:
            kept.append(track)
    return kept or tracks[:1]


def _is_copy(track: Track, other: Track) -> bool:
    if not (track.turns[0].span and other.turns[0].span):
        return track.text == other.text
    ours, theirs = (list(_timed_words(each)) for each in (track, other))
    near = {(word, step + offset) for word, step in theirs for offset in (-1, 0, 1)}
    return sum(word in near for word in ours) >= SAME_SOUND * max(len(ours), len(theirs))


def _timed_words(track: Track) -> Iterator[tuple[str, int]]:
    for turn in track.turns:
        parts = [(word.text, word.start) for word in turn.words] or [(turn.text, turn.start)]
        yield from ((word, round(start / SAME_TIME)) for text, start in parts for word in _words(text))


def as_dialogue(tracks: list[Track], reference: Session) -> Heard:
    """The channels' turns in the order of the reference's speakers, or else of time."""
    if len(tracks) == 1:
        return heard(tracks[0])
    channels = list(map(_with_own_speakers, tracks))
    if not (ordered := in_turn_order(channels, reference.turns)):
        if not all(track.turns[0].span for track in tracks):
            raise InputError(
                f"{tracks[0].place.faults.source}: the channels of '{reference.id}' have no times, so they cannot be "
                "put into the order of one dialogue. Ask for word times, or give the reference speakers' labels."
            )
        ordered = sorted((segment for channel in channels for segment in channel), key=lambda segment: segment.start)
    return join_texts(segment.text for segment in ordered), tuple(ordered)


def _with_own_speakers(track: Track) -> list[Segment]:
    """Speaker 0 of one channel is not speaker 0 of another."""
    segments = heard(track)[1] or (Segment(0, 0, track.text),)
    several = len({segment.speaker for segment in segments}) > 1
    return [replace(s, speaker=f"channel {_label(track)}" + (f", {s.speaker}" if several else "")) for s in segments]


def _label(track: Track) -> str:
    return side_letter(track.channel) if isinstance(track.channel, int) else str(track.channel)


def assigned(
    name: str, tracks: list[Track], names: Names, among: Collection[str], account: Account
) -> Iterator[tuple[str, Heard]]:
    """Each side's id with its channel: the one that the reference names, or else the one that has its words.

    `among` are the labels of all the system's channels.
    """
    sides, labels = names.sides(name), [track.turns[0].channel or str(track.channel) for track in tracks]
    chosen = _by_key(list(map(names.channel_of, sides)), [channel_index(label, among) for label in labels])
    chosen = chosen or _by_key([role_of(side.metadata.get("role")) for side in sides], list(map(role_of, labels)))
    if not chosen and len(sides) <= len(tracks):
        written, said = ([Counter(_words(each.text)) for each in group] for group in (tracks, sides))
        pairs = ((-_likeness(said[s], written[t]), s, t) for s in range(len(sides)) for t in range(len(tracks)))
        for _, side, number in sorted(pairs):
            if number not in chosen and side not in chosen.values():
                chosen[number] = side
    for number, track in enumerate(tracks):
        if number in chosen or len(chosen) < max(len(sides), 1):
            yield sides[chosen[number]].id if number in chosen else f"{name}-{_label(track)}", heard(track)
        elif track.text:
            account.add("unreferenced channel", track.text, track.place)


def _by_key(sides: Sequence[object], channels: Sequence[object]) -> dict[int, int]:
    """For each channel, the side with the same key, if all have one of their own."""
    if None in (*sides, *channels) or len(set(sides)) < len(sides):
        return {}
    return {number: sides.index(key) for number, key in enumerate(channels) if key in sides}


def _likeness(said: Counter[str], written: Counter[str]) -> float:
    return (said & written).total() / max(said.total(), written.total(), 1)


def _words(text: str) -> list[str]:
    """Letters, where words are not spaced."""
    return list(filter(str.isalnum, text)) if HAS_UNSPACED.search(text) else list(map(bare, text.split()))
