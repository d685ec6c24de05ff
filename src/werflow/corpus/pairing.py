"""References and systems' transcripts together: which transcript belongs to which session."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from werflow.core.errors import InputError, listed
from werflow.core.faults import Faults
from werflow.core.session import Session
from werflow.core.transcript import Transcript
from werflow.core.values import as_name
from werflow.core.wording import counted
from werflow.corpus import channels
from werflow.corpus.reader import Corpus, Source, read_corpus, read_tracks
from werflow.corpus.tracks import Track
from werflow.formats.entry import Entry, File
from werflow.formats.matching import Names, name_parts
from werflow.formats.options import Account, ReadOptions
from werflow.formats.suffixes import bare_name


@dataclass(frozen=True)
class System:
    """A recogniser's output, as it was read."""

    source: Source
    options: ReadOptions
    name: str
    tracks: list[Track]
    account: Account

    @classmethod
    def read(cls, source: Source, options: ReadOptions, name: str) -> "System":
        return cls(source, options, name, *read_tracks(source, options, name))

    def as_format(self, name: str) -> "System":
        return self.read(self.source, replace(self.options, forced_format=name), self.name)

    @property
    def is_plain(self) -> bool:
        return _is_plain(self.account, self.options) and self.tracks[0].recording is None

    def paired(self, sessions: Sequence[Session], by_line: bool = False) -> tuple[dict[str, Transcript], Account]:
        """By id. A name that stands for one of `sessions` is replaced by its id, and any other stays."""
        names, system = Names(sessions), self
        if self.is_plain and not by_line and _starts_with_ids(self.source, names.sessions):
            system = self.as_format("kaldi")
        elif self.is_plain and len(sessions) > 1 and not names.sides(self._stem):
            if any(session.id != str(number) for number, session in enumerate(sessions, 1)):
                raise InputError(
                    f"{self.source} is plain text without ids, but the references have ids, such as "
                    f"{listed(names.sessions, 3)}. Start each line with its id, or give a folder with a file a session."
                )
            system = self.as_format("lines")
        tracks = _in_line_order(system, sessions) if system.account.formats.keys() == {"lines"} else system.tracks
        recordings = defaultdict(list)
        for track in tracks:
            recordings[_known_as(track.recording, names) if track.recording else self._only_call(sessions)].append(
                track
            )
        found = dict(pair for name, own in recordings.items() for pair in self._by_session(name, own, names))
        meant = names.meant(found)
        self._refuse_mixes(set(meant.values()), names)
        # A system that gives times has them for a silent recording too: there is no segment in it.
        is_timed = all(segments is not None for text, segments in found.values() if text)
        return {
            meant[name]: Transcript(meant[name], text, () if is_timed and not segments and not text else segments)
            for name, (text, segments) in found.items()
        }, system.account

    @cached_property
    def _channel_labels(self) -> set[str]:
        return {track.turns[0].channel or str(track.channel) for track in self.tracks}

    @property
    def _stem(self) -> str:
        return bare_name(self.source.name) if isinstance(self.source, Path) else self.name

    def _only_call(self, sessions: Sequence[Session]) -> str:
        """A lone file about one recording need not be named after the references' only one."""
        calls = {session.metadata.get("call", session.id) for session in sessions}
        return sessions[0].id if len(sessions) == 1 else calls.pop() if len(calls) == 1 else self._stem

    def _by_session(self, name: str, tracks: list[Track], names: Names) -> Iterator[tuple[str, channels.Heard]]:
        if len({track.channel for track in tracks}) < len(tracks):
            places = listed(track.place.position for track in tracks)
            raise InputError(f"{self.source} has more than one transcript of '{name}': {places}.")
        if len(tracks) == 1 and name in names.sessions:
            yield name, channels.heard(tracks[0])
            return
        sides = names.sides(name)
        is_whole = len(sides) == 1 and names.fitting(name) and not channels.is_one_side(sides[0])
        if len(tracks) > 1 and is_whole:
            tracks, label = channels.distinct(tracks, self.account), sides[0].metadata.get("channel")
            if label and len(tracks) > 1 and len({(turn.speaker, turn.role) for turn in sides[0].turns}) < 2:
                raise InputError(
                    f"{self.source} has {len(tracks)} channels of '{name}', but its reference names only channel "
                    f"{label}. If that is one side, name all channels in order, as in --channels 0,1. If it holds "
                    "both sides' words, take the channel out of the reference."
                )
            yield name, channels.as_dialogue(tracks, sides[0])
        elif len(tracks) > 1 or (tracks[0].channel is not None and len(sides) > 1):
            yield from channels.assigned(name, tracks, names, self._channel_labels, self.account)
        else:
            yield name, channels.heard(tracks[0])

    def _refuse_mixes(self, covered: set[str], names: Names) -> None:
        for name in sorted(covered - names.sessions.keys()):
            sides = names.sides(name)
            calls = {
                s.recording.path if s.recording and channels.is_one_side(s) else s.metadata.get("call") for s in sides
            }
            if len(sides) > 1 and len(calls) == 1 and covered.isdisjoint(side.id for side in sides):
                raise InputError(
                    f"{self.source} has one channel for '{name}', but the references have "
                    f"{listed(side.id for side in sides)}. Transcribe the channels apart, or give one dialogue."
                )


def references_for(systems: Sequence[System], source: Source, options: ReadOptions) -> Corpus:
    """The references, divided as the transcripts are: by recording, or else by utterance or by line."""
    tracks = [track for system in systems for track in system.tracks]
    names = [track.recording or "" for track in tracks if track.channel is None]
    heard = {*names, *(name_parts(name)[-1] for name in names if "." in name or "/" in name)}
    corpus = read_corpus(source, options, heard)
    if not corpus.is_unnamed:
        return corpus
    ids = {track.recording for track in tracks if track.recording}
    if _is_plain(corpus.account, options) and (name := _format_for(systems, source, ids)):
        return read_corpus(source, replace(options, forced_format=name))
    # `reference.txt` is about the only recording that was transcribed, but `call-17.txt` is not about `call-18`.
    is_general = not any(map(str.isdecimal, corpus.sessions[0].id))
    if is_general and len(ids) == len(corpus.sessions) == 1 and not Names(corpus.sessions).fitting(only := ids.pop()):
        return replace(corpus, sessions=[replace(corpus.sessions[0], id=only)])
    return corpus


def _is_plain(account: Account, options: ReadOptions) -> bool:
    """Whether the text has no layout, so that its lines could be utterances."""
    has_layout = any(each.kind != "line number" for each in account.set_aside)
    return (
        account.formats.keys() == {"text"} and not has_layout and "text" not in (options.format, options.forced_format)
    )


def _format_for(systems: Sequence[System], source: Source, ids: set[str]) -> str | None:
    """That of a plain reference, if it is more than one recording's text."""
    said = _lines(source)
    if len(said) > 1 and ids and _starts_with_ids(source, ids):
        return "kaldi"
    if len(said) < 2 or not systems or not all(system.is_plain or len(system.tracks) > 1 for system in systems):
        return None
    lengths = [len(line.split()) for line in said]
    for written in (_lines(system.source) for system in systems if system.is_plain):
        ours, theirs = ([line.split()[0] for line in each] for each in (said, written))
        if ours != theirs and sorted(ours) == sorted(set(theirs)):  # The same first words in another order.
            return "kaldi"
        # One line is all of the recording if it is too long for one utterance. Otherwise the others are missing.
        if len(written) == 1 and 2 * len(written[0].split()) > max(lengths) + sum(lengths):
            return None
    return "lines"


def _lines(source: Source) -> list[str]:
    return [line for _, line in File(source, Faults(source)).records()] if isinstance(source, Path) else []


def _starts_with_ids(source: Source, ids: Collection[str]) -> bool:
    firsts = [line.split()[0] for line in _lines(source)]
    return len(set(firsts)) == len(firsts) < 2 * sum(as_name(first) in ids for first in firsts)


def _in_line_order(system: System, sessions: Sequence[Session]) -> list[Track]:
    """A line for each reference. A blank one is an empty hypothesis, or else only spacing."""
    filled = [track for track in system.tracks if track.text]
    if int(str(filled[-1].recording) if filled else 0) <= len(sessions) <= len(system.tracks):
        chosen = system.tracks[: len(sessions)]
    elif len(filled) == sum(bool(session.text) for session in sessions):
        following = iter(filled)
        chosen = [
            next(following) if s.text else replace(filled[0], turns=[Entry(filled[0].place, "")]) for s in sessions
        ]
    else:
        raise InputError(
            f"{system.source} has {counted(len(filled), 'line')} of text, and the references have {len(sessions):,}. "
            "Lines without ids are paired in order, so keep a blank line where nothing was recognised. "
            "If each file is one recording, add --format text."
        )
    return [replace(track, recording=session.id) for track, session in zip(chosen, sessions, strict=True)]


def _known_as(name: str, names: Names) -> str:
    """`call.en.vtt` and `call.deepgram.json` are about `call`."""
    if name in names.sessions or "." not in name or names.sides(name):
        return name
    stem, _, tag = name.rpartition(".")
    return stem if tag[:1].isalpha() and names.sides(stem) else name


def stored_transcripts(path: Path, sessions: Sequence[Session]) -> dict[str, Transcript]:
    """Those of a results folder, which hold nothing but speech."""
    return System.read(path, ReadOptions(speaker_labels=False), path.name).paired(sessions)[0]


def named_systems(given: Sequence[str | Path]) -> dict[str, Path]:
    """Each is a path or `NAME=PATH`. Files of the same name, as Kaldi's `text` are, are told apart by their folders."""
    pairs = []
    for each in given:
        name, sign, rest = str(each).partition("=")
        is_named = isinstance(each, str) and sign and name and "/" not in name and not os.path.lexists(each)
        pairs.append((name if is_named else None, Path(rest if is_named else each).expanduser()))
    taken = Counter(source_name(path).casefold() for name, path in pairs if not name)
    systems: dict[str, Path] = {}
    for told, path in pairs:
        name = source_name(path)
        name = told or (name if taken[name.casefold()] == 1 else f"{path.absolute().parent.name}-{name}")
        if earlier := next((each for other, each in systems.items() if other.casefold() == name.casefold()), None):
            raise InputError(f"{earlier} and {path} would have the same name in the results. Give one as NAME={path}.")
        systems[name] = path
    return systems


def source_name(path: Path) -> str:
    path = Path(os.path.normpath(path.absolute()))
    return path.name if path.is_dir() else bare_name(path.name)
