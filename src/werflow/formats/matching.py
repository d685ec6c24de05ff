"""Matching names in other files to sessions, where one is an id and the other a file name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import TypeVar
from urllib.parse import unquote

from werflow.core.paths import AUDIO_SUFFIXES
from werflow.core.session import Session
from werflow.core.values import as_name
from werflow.formats.replies import side_letter

T = TypeVar("T")
Parts = tuple[str, ...]
Index = dict[Parts, dict[str, None]]

DEEPEST = 32
SIDE = re.compile(r"(.+?)[-_. ]+(?:(?:ch|channel|side)[-_ ]?)?[^\W_]+")
"""`call-agent`, `call_left`, `call.ch_1`."""
SIDE_WORDS = {"l": 0, "left": 0, "r": 1, "right": 1}


def channel_index(label: str | None, among: Collection[str | None] = ("0",)) -> int | None:
    """The channel's place in its file, if the label tells. `among` are all labels of its source.

    Numbers count from 1 if those have 2 and no 0. With neither, `1` could be the first or the second.
    """
    label = (label or "").casefold().removesuffix(".0")
    if label.isdecimal():
        return int(label) if "0" in among else int(label) - 1 if "2" in among else None
    return SIDE_WORDS.get(label, ord(label) - ord("a") if re.fullmatch("[a-h]", label) else None)


class Names:
    """Which sessions a name can mean."""

    def __init__(self, sessions: Iterable[Session]) -> None:
        self.sessions = {session.id: session for session in sessions}
        self._indexes: dict[bool, tuple[Index, Index]] = {}

    def fitting(self, name: str) -> list[Session]:
        """`audio/call.wav` means the sessions whose id or audio path ends like that, or else the session `call`.

        `call-B` means the second channel of `call.wav`.
        """
        for spelling in (name, unquote(name)):  # Exported ids have %20 for a space.
            if spelling in self.sessions:
                return [self.sessions[spelling]]
        for fold in (False, True):  # sclite ignores letter case.
            parts = name_parts(name.casefold() if fold else name)
            whole, endings = self._index(fold)
            if ids := endings.get(parts) or next(filter(None, map(whole.get, _endings(parts))), None):
                return [self.sessions[key] for key in ids]
        return []

    def sides(self, name: str) -> list[Session]:
        """The sessions of the recording or the call `name`."""
        return self.fitting(name) or next(filter(None, map(self._calls.get, _endings(name_parts(name)))), [])

    def channel_of(self, side: Session) -> int | None:
        if side.recording and side.recording.channels > 1:
            return side.recording.channel
        return channel_index(side.metadata.get("channel"), self._channel_labels)

    @cached_property
    def _channel_labels(self) -> set[str | None]:
        return {session.metadata.get("channel") for session in self.sessions.values()}

    def meant(self, names: Iterable[str]) -> dict[str, str]:
        """For each name, the id of the one session that it can mean and no other name does. Or else the name."""
        given = dict.fromkeys(names)
        ids = {}
        for name in given.keys() - self.sessions.keys():
            if len(fits := self.fitting(name)) == 1 and fits[0].id not in given:
                ids[name] = fits[0].id
        claims = Counter(ids.values())
        return {name: ids[name] if claims[ids.get(name, "")] == 1 else name for name in given}

    def _index(self, fold: bool) -> tuple[Index, Index]:
        if fold not in self._indexes:
            whole, endings = self._indexes[fold] = defaultdict(dict), defaultdict(dict)
            for session in self.sessions.values():
                names = [name_parts(name.casefold() if fold else name) for name in self._names(session)]
                whole[names[0]][session.id] = None
                for ending in (ending for name in names for ending in _endings(name)):
                    endings[ending][session.id] = None
        return self._indexes[fold]

    def _names(self, session: Session) -> Iterator[str]:
        yield session.id
        if session.recording is not None:
            yield str(session.recording.path)
            yield f"{session.recording.path.with_suffix('')}-{side_letter(session.recording.channel)}"
        elif (call := session.metadata.get("call")) and (index := self.channel_of(session)) is not None:
            yield f"{call}-{side_letter(index)}"

    @cached_property
    def _calls(self) -> dict[Parts, list[Session]]:
        calls = defaultdict(list)
        for session in self.sessions.values():
            *folders, last = name_parts(session.id)
            named = [(*folders, side[1])] if (side := SIDE.fullmatch(last)) else []
            named += [name_parts(call)] if (call := session.metadata.get("call")) else []
            for ending in {ending for name in named for ending in _endings(name)}:
                calls[ending].append(session)
        return calls


def by_session_id(named: Mapping[str, T], sessions: Iterable[Session]) -> dict[str, T]:
    """The same, by the ids that the keys mean. A key that fits several sessions or none stays as it is."""
    names = Names(sessions)
    meant = names.meant(named)
    # `call-A` alone is not the session if that is a mix, which only a `call-B` without a session can show.
    for key, session_id in meant.items():
        if key.endswith("-A") and not session_id.endswith("-A") and (other := f"{key[:-1]}B") in named:
            meant[key] = session_id if meant[other] in names.sessions else key
    return {meant[key]: value for key, value in named.items()}


@lru_cache(64)  # One name is looked up several times in a row.
def name_parts(name: str) -> Parts:
    """The folders, and the file's name without an audio suffix."""
    parts = [part for part in (as_name(name) or "").replace("\\", "/").split("/") if part not in ("", ".")] or [""]
    stem, _, suffix = parts[-1].rpartition(".")
    return (*parts[-DEEPEST:-1], stem if stem and f".{suffix.lower()}" in AUDIO_SUFFIXES else parts[-1])


def _endings(name: Parts) -> list[Parts]:
    """Longest first."""
    return [name[start:] for start in range(len(name))]
