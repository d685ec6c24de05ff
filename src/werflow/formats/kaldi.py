"""Kaldi's `text`, which is `id words`, its data folder, and icefall's `recogs` files."""

import re
from ast import literal_eval
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from werflow.core.errors import InputError
from werflow.core.faults import Place, shown
from werflow.core.paths import AUDIO_SUFFIXES, is_file
from werflow.core.roles import names_a_part
from werflow.core.values import as_name, as_transcript
from werflow.formats.columns import read_span
from werflow.formats.entry import Entry, File
from werflow.formats.suffixes import bare_name
from werflow.formats.typed.stamps import DATED
from werflow.formats.words import HAS_UNSPACED

Keyed = dict[str, tuple[Place, str]]
"""For each id, its line and the rest of that line."""

SPOKEN = re.compile(r"[^\w/.].*|.*[:,.!?]|\d[\d:.,/-]*(?:st|nd|rd|th|s|[ap]m|k|%)?", re.IGNORECASE)
"""What has a digit but is no id: `$5`, `S1:`, `21st`, `9:30`."""
SEPARATED = re.compile(r"(?P<id>[^\s|,;:]+) ?(?P<sign>[|,;:])(?P<text>.*)")
"""As scripts write it: `call.wav: words` or `call-17|words`."""
RECOGS = re.compile(r"(?P<id>.+?):\s+(?P<key>(?:timestamp_)?(?:ref|hyp))=(?P<value>.*)")
UNPACKERS = (
    re.compile(r"\S*sph2pipe(?: -f (?:wav|rif)| -p| -c (?P<side>[12]))* (?P<file>[^\s|]+) ?\|"),
    re.compile(r"\S*flac(?: -[cds]+)+ (?P<file>[^\s|]+) ?\|"),
)
"""They only unpack a file that werflow reads itself, so the line is understood without running it."""
NOT_METADATA = ("utt2dur", "utt2num_frames", "utt2num_samples", "utt2uniq", "spk2utt")
FIELD_NAMES = {"lang": "language", "spk": "speaker"}


def is_chapter(path: Path) -> bool:
    """LibriSpeech's `<speaker>-<chapter>.trans.txt`."""
    return path.name.lower().endswith(".trans.txt")


def fits(file: File) -> bool:
    """Whether each line starts with an id. Where that may as well be speech, the user must say."""
    firsts = [line.split(maxsplit=1)[0] for line in file.top]
    if bare_name(file.path.name) == "text" or is_chapter(file.path):
        return True
    if file.in_folder and len(firsts) == 1:
        return firsts == [bare_name(file.path.name)] and _is_id(firsts[0])
    if _separator(file):
        return True
    if all(re.match(DATED, line) for line in file.top):
        return False
    numbers = [first for first in firsts if re.fullmatch(r"\d[\d-]*", first)]
    ids = [first for first in firsts if _is_id(first) and not names_a_part(first)]
    tabs = {line.count("\t") for line in file.top}
    if len(ids) + len(numbers) <= len(firsts) / 2 or (not ids and (firsts == file.top or min(tabs) > 1)):
        return False
    are_codes = all(re.match(r"0\d|\d+-\d+-|\d{5}", number) for number in numbers) or 0 not in tabs
    # Such as `4G` or a postcode, unless they are a series, as `C01` and `C02` are.
    is_series = len(firsts) > 2 and 2 * len({re.sub(r"\d", "", id_) for id_ in ids}) <= len(firsts)
    may_be_said = not is_series and all(re.fullmatch(r"[A-Z\d-]{2,8}", id_) for id_ in ids)
    is_list = len(set(firsts)) == len(firsts) or not file.in_folder
    if (
        len(ids) + len(numbers) == len(firsts)
        and is_list
        and (not may_be_said if ids else are_codes and not file.in_folder)
    ):
        return True
    # Ids do not repeat, and one short number is no list. Of a hypothesis, the references' ids will tell.
    if file.options.is_hypothesis or file.in_folder or (not ids and len(set(numbers)) < max(len(numbers), 2)):
        return False
    if numbers in (list(map(str, range(first, first + len(firsts)))) for first in (0, 1)):
        return True
    raise InputError(
        f"{file.path}: its lines start with words such as {shown((ids or numbers)[0])}, which could be ids or speech. "
        "Add --format kaldi if each starts with an id, --format lines if each is an utterance, or --format text if "
        "all are one recording. If the first is a header, name the columns, as in --columns id=NAME text=NAME."
    )


def _is_id(word: str) -> bool:
    # Where words are not spaced, it may be a whole sentence with a number in it.
    marks = r"_|\d$" if HAS_UNSPACED.search(word) else r"[\d_]|/.*/"
    is_code = re.search(marks, word) and not SPOKEN.fullmatch(word)
    return bool(is_code or word.lower().endswith(tuple(AUDIO_SUFFIXES))) and not re.search("[,;|]", word)


def _separator(file: File) -> str | None:
    """The sign that follows the id on every line, if that is no space."""
    lines = [found for line in file.top if (found := SEPARATED.fullmatch(line))]
    ids, signs = {line["id"] for line in lines}, {line["sign"] for line in lines}
    if len(ids) < len(file.top) or len(signs) != 1 or not all(_is_id(id_) and not names_a_part(id_) for id_ in ids):
        return None
    # `P1:` and `P2:` may be speakers.
    is_sure = signs == {"|"} or len(ids) > 2 or all(id_.lower().endswith(tuple(AUDIO_SUFFIXES)) for id_ in ids)
    return signs.pop() if is_sure else None


def read(file: File) -> Iterator[Entry]:
    speaker, _, chapter = file.path.name.partition(".")[0].partition("-")
    metadata = {"speaker": speaker, "chapter": chapter} if chapter and is_chapter(file.path) else {}
    for name, (place, text) in keyed(file, _separator(file)).items():
        yield Entry(place, text, id=name, metadata=metadata, is_typed=True, is_row=True)


def keyed(file: File, sign: str | None = None) -> Keyed:
    table: Keyed = {}
    seen: dict[str, str] = {}
    for place, line in file.records():
        key, *rest = line.split(sign, 1)
        name = as_name(key) or key
        if sign and (not rest or (sign != ":" and sign in rest[0])):
            place.fault("", f"{shown(line)} is not: id{sign}words. If these are columns, add a header line.")
        elif place.named(name).is_first(name, seen):
            table[name] = place.named(name), as_transcript("".join(rest)) or ""
    return table


def icefall_rows(file: File) -> list[tuple[Place, dict[str, Any]]]:
    rows: dict[str, tuple[Place, dict[str, Any]]] = {}
    seen: dict[str, str] = {}
    for place, line in file.records():
        if not (found := RECOGS.fullmatch(line)):
            place.fault("", f"{shown(line)} is not as icefall writes it: id: ref=['a', 'b']")
        elif found["key"] in ("ref", "hyp") and place.is_first(f"{found['id']} {found['key']}", seen):
            try:
                text = " ".join(literal_eval(found["value"])) if found["value"].startswith("[") else found["value"]
                rows.setdefault(found["id"], (place, {"id": found["id"]}))[1][found["key"].replace("ref", "text")] = (
                    text
                )
            except (SyntaxError, TypeError, ValueError, MemoryError, RecursionError):
                place.fault("", f"{shown(found['value'])} is not a list of words. Is the file cut off?")
    return list(rows.values())


def segment_fields(place: Place, fields: Sequence[str]) -> tuple[str, tuple[float, float], str | None] | None:
    """What follows the id in `segments`: the recording, the times, and perhaps a channel, from 0."""
    channel = "".join(fields[3:4]) or "-1"
    if len(fields) not in (3, 4) or not re.fullmatch(r"-1|\d{1,3}", channel):
        place.fault("", "is not a line of Kaldi segments. Write: segment_id recording_id start end [channel]")
        return None
    is_open = fields[2] in ("-1", "-1.0", "-1.00")
    if not (span := read_span(place, fields[1], fields[1] if is_open else fields[2])):
        return None
    return as_name(fields[0]) or "", (span[0], inf if is_open else span[1]), None if channel == "-1" else channel


def read_data_folder(folder: File) -> tuple[list[Entry], list[Place]]:
    """The entries, and the recordings that have none."""

    def table(name: str) -> Keyed:
        return keyed(replace(folder, path=folder.path / name)) if is_file(folder.path / name) else {}

    scp, texts, segments = map(table, ("wav.scp", "text", "segments"))
    audio = defaultdict(lambda: (None, None), {key: _audio(*line, folder) for key, line in scp.items()})
    sides = {key: rest.split()[-1] for key, (_, rest) in table("reco2file_and_channel").items() if rest}
    names = (file.name for file in sorted(folder.path.glob("[su][pt][kt]2*")) if not file.suffix)
    labels = {name: table(name) for name in names if name not in NOT_METADATA}
    entries = []
    for key in (key for key in segments if key not in texts):
        segments[key][0].fault("id", "is not in text. Add it there, or remove this line.")
    for key, (place, text) in texts.items():
        if key not in (segments or scp or texts):
            place.fault("id", f"is not in {'segments' if segments else 'wav.scp'}. Add it there, or remove this line.")
        elif part := segment_fields(segments[key][0], segments[key][1].split()) if segments else (key, None, None):
            recording, span, channel = part
            if scp and recording not in scp:
                segments[key][0].fault("recording", f"{shown(recording)} is not in wav.scp. Add it there.")
            speaker = labels.get("utt2spk", {}).get(key, (place, ""))[1]
            found = ((name[4:], own.get(speaker if name.startswith("spk2") else key)) for name, own in labels.items())
            entry = Entry(place, text, span, id=key, recording=recording, is_typed=True, is_row=True)
            entry.audio, entry.channel = audio[recording][0], audio[recording][1] or channel or sides.get(recording)
            entry.metadata = {FIELD_NAMES.get(name, name): line[1] for name, line in found if line and line[1]}
            entries.append(entry)
    spoken = {entry.recording for entry in entries}
    return entries, [place for key, (place, _) in scp.items() if key not in spoken]


def _audio(place: Place, source: str, folder: File) -> tuple[str | None, str | None]:
    """The file, and its channel if the line picks one."""
    if not source.endswith("|"):
        return source, None
    if command := next(filter(None, (pattern.fullmatch(" ".join(source.split())) for pattern in UNPACKERS)), None):
        return command["file"], {"1": "A", "2": "B"}.get(command.groupdict().get("side") or "")
    if folder.options.with_audio:
        place.fault("audio", "is a command, which werflow never runs. Save its output, and name that file.")
    return None, None
