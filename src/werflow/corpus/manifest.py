"""Reading and validating a manifest of Lhotse cuts."""

import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from werflow.core.errors import InputError
from werflow.core.faults import Faults, Place, shown
from werflow.core.paths import data_folder, is_file
from werflow.core.session import Recording, Session
from werflow.core.values import TOLERANCE, as_name, join_texts
from werflow.corpus.cuts.audio import cut_recording
from werflow.corpus.cuts.reference import cut_reference, transcripts
from werflow.corpus.cuts.schema import Cut, parse_cut
from werflow.formats.entry import File
from werflow.formats.json_file import lhotse_half
from werflow.formats.rows import Row, is_json, read_json_rows
from werflow.formats.suffixes import JSON, format_suffix, is_audio


def is_manifest(path: Path) -> bool:
    """Whether it holds Lhotse cuts."""
    return any(row.keys() & {"supervisions", "tracks"} or isinstance(row.get("recording"), dict) for row in _top(path))


def _top(path: Path) -> list[dict[str, Any]]:
    with suppress(InputError):  # Whatever reads the file reports it.
        if (
            is_file(path)
            and not is_audio(path)
            and format_suffix(path) != ".docx"
            and is_json(File(path, Faults(path)))
        ):
            return [row for _, row in islice(read_json_rows(path, Faults(path)), 5)]
    return []


def are_sessions(path: Path) -> bool:
    """Whether each cut is one channel of a whole recording, and not a part."""
    with suppress(InputError, KeyError, TypeError):
        return all(
            cut.get("type") != "MultiCut" and abs(cut["duration"] - cut["recording"]["duration"]) <= TOLERANCE
            for _, cut in read_json_rows(path, Faults(path))
        )
    return False


def read_manifest(
    path: str | Path,
    data_dir: str | Path | None = None,
    transcript_key: str | None = None,
    limit_to: int | None = None,
    check_audio: bool = True,
) -> list[Session]:
    """The first `limit_to` sessions, or an `InputError` that lists every fault in them."""
    path = Path(path)
    folder = data_folder(path, data_dir)
    if limit_to is not None and limit_to < 1:
        raise InputError(f"limit_to is {limit_to}, but it must be at least 1.")
    if not path.exists():
        raise InputError(f"There is no file {path}.")
    if not is_manifest(path) and (_top(path) or format_suffix(path) not in JSON):
        command = shlex.join(["werflow", "import", str(path), "--out", "cuts.jsonl"])
        half = next((lhotse_half(row, needs_audio=True) for row in _top(path)), None)
        raise InputError(
            f"{path} {half or 'is not a manifest of Lhotse cuts. Make one with:'}" + f"\n  {command}" * (not half)
        )
    if check_audio and not folder.is_dir():
        raise InputError(f"data_dir is {folder}, which is not a folder.")
    return _read(path, transcript_key, limit_to, lambda cut, place: cut_recording(cut, place, folder, check_audio))


def read_manifest_texts(path: Path, data_dir: Path | None = None, transcript_key: str | None = None) -> list[Session]:
    """The sessions for scoring alone. One whose audio could not be used has no recording, which is no fault."""
    folder = data_folder(path, data_dir)

    def recording_if_usable(cut: Cut, _: Place) -> Recording | None:
        ignored = Faults(path)
        recording = cut_recording(cut, ignored.at(path), folder, check_audio=False)
        return None if ignored.messages else recording

    return _read(path, transcript_key, None, recording_if_usable)


def rows_in_use(path: Path, faults: Faults, limit_to: int | None) -> Iterator[Row]:
    return islice(read_json_rows(path, faults), limit_to and min(limit_to, 2**62))


def _read(
    path: Path, transcript_key: str | None, limit_to: int | None, recording_of: Callable[[Cut, Place], Recording | None]
) -> list[Session]:
    if transcript_key is not None:
        _check_key(path, transcript_key, limit_to)
    sessions = []
    seen: dict[str, str] = {}
    with Faults(path) as faults:
        for place, fields in rows_in_use(path, faults, limit_to):
            session_id = as_name(fields.get("id"))
            place = place.named(session_id)
            if session_id is None:
                place.fault("id", "is missing or empty. Give the cut a name of its own.")
            else:
                place.is_first(session_id, seen)
            if cut := parse_cut(fields, place):
                recording = recording_of(cut, place)
                metadata, turns = cut_reference(cut, place, transcript_key)
                text = join_texts(turn.text for turn in turns)
                place.check_length(text, "supervisions")
                sessions.append(Session(session_id or "", text, metadata, recording, turns))
    if not sessions:
        raise InputError(f"{path} has no sessions.")
    if not any(session.turns for session in sessions):
        raise InputError(f"{path}: no cut has supervisions, so there is no reference to score against. Add them.")
    return sessions


def _check_key(path: Path, transcript_key: str, limit_to: int | None) -> None:
    """A mistyped key is one fault, not one for each supervision."""
    keys: set[str] = set()
    any_supervision = False
    for _, fields in rows_in_use(path, Faults(path), limit_to):
        try:
            supervisions = Cut.model_validate(fields).supervisions
        except ValidationError:
            return
        any_supervision |= bool(supervisions)
        keys.update(*map(transcripts, supervisions))
        if transcript_key in keys:
            return
    if any_supervision:
        there_are = f"The keys there are: {', '.join(map(shown, sorted(keys)[:100]))}." if keys else "It has no keys."
        raise InputError(
            f"{path}: no supervision has the transcript_key {shown(transcript_key)} in custom or custom.transcripts. "
            f"{there_are} Without transcript_key, the reference is each supervision's text."
        )
