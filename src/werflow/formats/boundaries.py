"""Segment boundaries from another program: RTTM, Kaldi `segments`, or a table."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path

from werflow.core.errors import InputError
from werflow.core.faults import Faults, shown
from werflow.core.values import as_name
from werflow.formats import columns, suffixes
from werflow.formats.columns import TableRow, first_matches, read_span
from werflow.formats.entry import File
from werflow.formats.kaldi import segment_fields
from werflow.formats.nist import side
from werflow.formats.replies import side_letter
from werflow.formats.rows import find_delimiter, is_json, read_rows

Boundaries = dict[str, list[tuple[float, float]]]
Part = tuple[str, str, tuple[float, float] | None]
"""A recording, its channel, and a span."""

COLUMNS = {"id": ("recording_id", "session_id", "session", "id", *columns.AUDIO), **columns.TIMES}
NEEDS = f"It needs a column for the id ({', '.join(COLUMNS['id'])}), and the columns start, and end or duration."
RTTM_OTHER_TYPES = frozenset(
    {"SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH", "FILLER", "EDIT", "IP", "SU", "CB"}
    | {"A/P", "SPKR-INFO"}
)


def read_boundaries(path: str | Path) -> Boundaries:
    """For each id, its (start, end) pairs in seconds and in time order. An empty list means that nobody spoke.

    The id is `<recording>-<channel>` if some recording has several channels, which must not be mixed.
    """
    with Faults(path := Path(path)) as faults:
        file = File(path, faults)
        if file.suffix in suffixes.TABLES or is_json(file) or find_delimiter(file.top[:5], _is_header):
            read = _from_table
        else:
            is_rttm = file.suffix == ".rttm" or any(line.startswith(("SPEAKER ", "SPKR-INFO ")) for line in file.top)
            read = _from_rttm if is_rttm else _from_kaldi
        parts = list(read(file))
    if not parts:
        raise InputError(f"{path} has no segments.")
    channels = {channel for _, channel, _ in parts}
    several = len({part[:2] for part in parts}) > len({part[0] for part in parts})
    several |= read is _from_kaldi and channels != {"A"}
    found: dict[str, set[tuple[float, float]]] = defaultdict(set)
    for name, channel, span in parts:
        spans = found[f"{name}-{side(channel, '0' in channels)}" if several else name]
        spans.update([span] if span and span[1] > span[0] else [])
    return {key: sorted(spans) for key, spans in found.items()}


def _is_header(names: Collection[str]) -> bool:
    found = first_matches(names, COLUMNS)
    return "id" in found and ("start" in found or "start_ms" in found)


def _from_table(file: File) -> Iterator[Part]:
    rows, present = columns.plainly_named(file.path, read_rows(file, _is_header, NEEDS))
    if not _is_header(present):
        raise InputError(f"{file.path} has the keys {shown(present)}. {NEEDS}")
    meanings = first_matches(present, COLUMNS)
    for place, fields in rows:
        row = TableRow(place.named(as_name(fields.get(meanings["id"]))), fields, meanings)
        if name := row.name("id"):
            yield name, "", row.span()


def _from_kaldi(file: File) -> Iterator[Part]:
    for place, line in file.records():
        if fields := segment_fields(place, line.split(maxsplit=5)[1:]):
            yield fields[0], side_letter(int(fields[2] or 0)), read_span(place, *fields[1])


def _from_rttm(file: File) -> Iterator[Part]:
    for place, line in file.records():
        fields = line.split(maxsplit=5)
        if fields[0].upper() == "SPEAKER" and len(fields) >= 5:
            yield as_name(fields[1]) or "", fields[2], read_span(place.named(fields[1]), fields[3], fields[4], True)
        elif fields[0].upper() not in RTTM_OTHER_TYPES:
            place.fault("", f"{shown(line)} is not RTTM. Write: SPEAKER session_id 1 start duration ...")
