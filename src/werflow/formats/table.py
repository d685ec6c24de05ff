"""Transcripts in named columns. A row is a recording, or one turn of it."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Any

from werflow.core.errors import InputError, listed, suggest
from werflow.core.faults import shown
from werflow.core.files import atomic
from werflow.core.language import language_code
from werflow.core.session import Word
from werflow.core.transcript import Segment
from werflow.core.values import as_metadata, as_name, as_seconds, as_transcript
from werflow.formats import columns as named
from werflow.formats.columns import Columns, TableRow, matching, read_span
from werflow.formats.entry import Entry, File
from werflow.formats.replies import failure
from werflow.formats.rows import Row, column_name, find_delimiter, read_rows
from werflow.formats.suffixes import JSON, is_audio

STAMPS = ("timestamp", "time_stamp", "timecode", "time")
OTHERS: Columns = {
    "id": named.ID,
    "audio": named.AUDIO,
    "speaker": named.SPEAKER,
    "role": ("role",),
    "channel": ("channel", "channel_selector"),
    **named.TIMES,
}
PLACING = (*(name for names in OTHERS.values() for name in names), *named.CALL_ID, *STAMPS)
PARTIAL = {
    **dict.fromkeys(("is_final", "isfinal", "final"), "false|0|no|n"),
    **dict.fromkeys(("is_partial", "ispartial", "partial", "is_interim", "interim"), "true|1|yes|y"),
    **dict.fromkeys(("type", "result_type", "message_type", "event", "status"), "partial.*|interim|recognizing"),
}
"""Columns, and the values with which each says that a row is a partial result."""
RANKS = ("rank", "nbest", "n_best", "alternative")
DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d\d")
SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#N/A", "#ERROR!"})
SLOWEST_WORD = 50
"""Seconds. Times that make speech slower than this are in another unit."""


def fits(file: File) -> bool:
    return find_delimiter(file.top, lambda names: len(names) > 1 and _is_header(file, names)) is not None


def read(file: File) -> list[Entry]:
    needs = f"{_needs(file)} Add a header line if it has none."
    return from_rows(file, read_rows(file, lambda names: _is_header(file, names), needs))


def _texts(file: File) -> list[str]:
    if key := file.options.transcript_key:
        return [column_name(key)]
    # Some corpora call it `content`, but so are columns of other things called.
    return [*((*named.PREDICTION, *named.TEXT) if file.options.is_hypothesis else named.REFERENCE), "content"]


def _needs(file: File) -> str:
    flag = "--hypothesis_key NAME" if file.options.is_hypothesis else "--transcript_key NAME"
    return (
        f"It needs a column for the text ({', '.join(_texts(file))}), and one for the id, the audio or the start. "
        f"Name the text's with {flag}, and others as in --columns audio=NAME start=NAME."
    )


def _is_header(file: File, names: Collection[str]) -> bool:
    told = {meaning: column_name(name) for meaning, name in file.options.columns.items()}
    texts = matching(names, [*_texts(file), told.pop("text", "*")])
    others = (*PLACING, *told.values(), *named.REFERENCE, *named.PREDICTION)
    return bool(texts) and any(name != texts[0] for name in matching(names, others))


def from_rows(file: File, found: Iterable[Row]) -> list[Entry]:
    rows, present = named.plainly_named(file.path, _with_saved_audio(file, found))
    columns = _meanings(file, rows, present)
    _refuse_alternatives(file, rows, present)
    has_both = matching(present, [*named.REFERENCE, *{columns["text"]} - {*named.PREDICTION}])
    is_unplaced = columns.keys().isdisjoint(("id", "audio", "start", "start_ms"))
    if is_unplaced and has_both and matching(present, named.PREDICTION) and not file.in_folder:
        rows, columns["id"] = [(place, row | {"id": n}) for n, (place, row) in enumerate(rows, 1)], "id"
    table = [TableRow(place.named(as_name(row.get(columns.get("id", "")))), row, columns) for place, row in rows]
    _settle_unit(file, table, present)
    marks = [name for name in matching(present, PARTIAL) if any(_is_partial(row, name) for row in table)]
    kept = {columns.get(meaning) for meaning in ("speaker", "channel")} | set(named.CALL_ID) - {columns.get("id")}
    used = {*columns.values(), *named.AUDIO, *named.REFERENCE, *named.PREDICTION, *marks} - kept
    seen: dict[str, str] = {}
    entries = [entry for row in _finals(file, table, marks) for entry in _entries(file, row, used, seen)]
    starts = [entry.span[0] for entry in entries if entry.span]
    is_timeline = starts == sorted(starts) and len(set(starts)) > 1
    spare = [name for name in present if name not in (*columns.values(), *marks, "is_final", "confidence")]
    is_dialogue = is_timeline or (not spare and len(present) > 1)
    if not {"id", "audio"} & columns.keys() and len(entries) > 1 and not file.in_folder and not is_dialogue:
        raise InputError(
            f"{file.path} has the columns {listed(present)}, so its rows may be of one recording or of many. Name a "
            "column for the id with --columns id=NAME, or put the file in a folder if it is one recording."
        )
    return entries


def _meanings(file: File, rows: list[Row], present: list[str]) -> dict[str, str]:
    options = file.options
    for meaning in options.columns.keys() - {"text", *OTHERS}:
        raise InputError(
            f"--columns: '{meaning}' is nothing that a column can be. {suggest(meaning, [*OTHERS, 'text'])}"
        )
    told = {meaning: name for meaning, own in options.columns.items() if (name := column_name(own)) in present}
    file.account.columns.update(told)
    # A column of dates says when the call was made.
    free = [name for name in present if name not in told.values() and not DATE.match(str(rows[0][1].get(name, "")))]
    columns = named.first_matches(free, OTHERS) | told
    if "audio" in columns and "audio" not in told:
        columns["audio"] = named.audio_column(file.path, matching(free, named.AUDIO), rows[0][1])
    if not {"id", "audio"} & columns.keys():
        columns |= named.first_matches(free, {"id": named.CALL_ID})
    keys = [str(row.get(columns.get("audio") or columns.get("id", ""))) for _, row in rows]
    if len(set(keys)) < len(keys) or not {"id", "audio"} & columns.keys():
        columns = named.first_matches(free, {"start": STAMPS}) | columns
    counts = keys in (list(map(str, range(first, first + len(keys)))) for first in (0, 1))
    if file.in_folder and counts and columns.get("id") == "id" and "start" in columns:
        del columns["id"]  # It numbers the turns, as Whisper's segments are numbered.
    texts = matching([name for name in present if name not in told.values()], _texts(file))
    texts = [name for name in texts if name != "content"] or texts
    if "text" in told and not options.transcript_key:
        return columns
    if not texts:
        own_format = " If it is a vendor's reply, describe its shape in CONFIG_DIR/format/." * (file.suffix in JSON)
        raise InputError(f"{file.path} has the keys {shown(present)}. {_needs(file)}{own_format}")
    if not options.transcript_key:
        spare = [name for name in present if name not in columns.values()]
        named.check_text_column(file.path, rows, texts, spare, options.is_hypothesis)
    return columns | {"text": texts[0]}


def _settle_unit(file: File, table: list[TableRow], present: list[str]) -> None:
    columns = table[0].columns
    if not all(re.fullmatch(r"\d{1,9}", str(row.get(edge))) for row in table for edge in ("start", "end")):
        return
    lasting = sum(int(row.get("end")) - int(row.get("start")) for row in table)
    if lasting > SLOWEST_WORD * sum(len(str(row.get("text")).split()) for row in table):
        start, end = columns.pop("start"), columns.pop("end")
        if present != ["start", "end", "text"] or "\t" not in file.top[0]:  # Whisper's TSV is in milliseconds.
            raise InputError(
                f"{file.path}: its times are too far apart to be in seconds. If they are milliseconds, add "
                f"--columns start_ms={start} end_ms={end}."
            )
        columns |= {"start_ms": start, "end_ms": end}


def _refuse_alternatives(file: File, rows: list[Row], present: list[str]) -> None:
    for name in matching(present, RANKS):
        keys = matching(present, (*named.ID, *named.AUDIO, *named.CALL_ID))
        ranked = {(*(str(row.get(key)) for key in keys), str(row.get(name))) for _, row in rows}
        if len(ranked) > len({each[:-1] for each in ranked}):
            raise InputError(f"{file.path}: the column '{name}' marks alternatives. Keep only the best one's rows.")


def _is_partial(row: TableRow, column: str) -> bool:
    return bool(re.fullmatch(PARTIAL[column], str(row.fields.get(column)).lower()))


def _finals(file: File, table: list[TableRow], marks: list[str]) -> Iterator[TableRow]:
    waiting: dict[object, TableRow] = {}
    for row in table:
        key = marks and (row.place.id, str(row.get("audio")), str(row.get("channel")))
        if any(_is_partial(row, name) for name in marks):
            file.account.add("partial result", str(row.get("text") or ""), row.place)
            waiting[key or None] = row
        else:
            waiting.pop(key or None, None)
            yield row
    for row in (row for row in waiting.values() if row.get("text")):
        row.place.fault("", "is a partial result that no final one follows. Mark it as final, or remove it.")


def _entries(file: File, row: TableRow, used: Collection[str], seen: dict[str, str]) -> list[Entry]:
    text, (start, end, duration) = _text(file, row), row.times()
    id_ = row.name("id") if "id" in row.columns and "audio" not in row.columns else row.place.id
    audio = row.name("audio") if "audio" in row.columns and (not id_ or file.options.with_audio) else row.get("audio")
    is_open = start is not None and end is None and duration is None
    span = read_span(row.place, start, 0, is_duration=True) if is_open else row.span()
    if (
        text is None
        or not (span or start is end is None)
        or (not id_ and not audio and {"id", "audio"} & {*row.columns})
    ):
        return []
    metadata = facts_in(row.fields, used) | {key: who for key in ("speaker", "role") if (who := as_name(row.get(key)))}
    about: dict[str, Any] = {"id": id_, "audio": as_name(audio), "channel": _channel(row), "metadata": metadata}
    if span is None and "segments" in row.fields:
        if not row.place.is_first(repr((id_, audio, about["channel"])), seen):
            return []
        if segments := _own_segments(row.fields["segments"], text):
            return [Entry.of(row.place, segment, **about) for segment in segments]
    if span is None and row.columns.get("audio") == "audio_filepath" and file.suffix in JSON:
        about["duration"] = as_seconds(duration)  # NeMo's is known to be in seconds, so it is held against the audio.
    is_row = bool(id_ or audio) or not row.columns.keys().isdisjoint(named.TIMES)  # Or else only their order is known.
    return [Entry(row.place, text, (span[0], inf) if span and is_open else span, is_typed=True, is_row=is_row, **about)]


def facts_in(row: dict[str, Any], used: Collection[str | None]) -> dict[str, str]:
    facts = as_metadata({key: cell for key, cell in row.items() if key not in used})
    if "lang" in facts:  # NeMo's name for it.
        with suppress(InputError):
            facts.setdefault("language", language_code(facts["lang"]))
    return facts


def _text(file: File, row: TableRow) -> str | None:
    column = row.columns["text"]
    text = as_transcript(cell := row.fields.get(column))
    if not text and file.options.is_hypothesis and (reason := failure(row.fields)):
        row.place.fault("", f"{reason} Fetch the transcript again.")
    elif text is None:
        found = "is missing or null" if cell is None else f"is {shown(cell)}"
        row.place.fault(column, f'{found}. Give the text, or "" if nothing was said.')
    elif text in SPREADSHEET_ERRORS:
        row.place.fault(column, f"is {text}: a spreadsheet took the text for a formula. Restore it as text.")
    return text


def _channel(row: TableRow) -> str | None:
    """NeMo's `channel_selector` may be a list."""
    match row.get("channel"):
        case [only]:
            return as_name(only)
        case list():
            row.place.fault(row.columns["channel"], 'names several channels. Give one, or "average" for their mix.')
    return as_name(row.get("channel"))


def _own_segments(value: Any, text: str) -> list[Segment]:
    """Those of werflow's own transcripts, if they spell out the text. Others would mislead."""

    def time(cell: object) -> float:
        if (seconds := as_seconds(cell)) is None:
            raise ValueError(cell)
        return seconds

    def segment(part: dict[str, Any]) -> Segment:
        # Other programs' segments have the same keys, but their words are objects.
        listed = (word for word in part.get("words") or () if isinstance(word, list))
        words = tuple(Word(str(word), time(start), time(end)) for word, start, end in listed)
        times = time(part.get("start", 0)), time(part.get("end", 0))
        return Segment(*times, part["text"], bool(part.get("truncated")), as_name(part.get("speaker")), words)

    with suppress(AttributeError, KeyError, TypeError, ValueError):
        segments = list(map(segment, value))
        for ordered in (segments, sorted(segments, key=lambda each: each.start)):
            if [word for each in ordered for word in each.text.split()] == text.split():
                return ordered
    return []


def _with_saved_audio(file: File, rows: Iterable[Row]) -> Iterator[Row]:
    """Audio within a Parquet file becomes a file of its own name, which names the session unless a column does."""
    chosen, folder = file.options.columns.get("audio", ""), file.options.audio_into
    for number, (place, row) in enumerate(rows):
        if cells := file.suffix == ".parquet" and [k for k, c in row.items() if isinstance(c, dict) and "bytes" in c]:
            if len(cells) > 1 and chosen not in cells:
                raise InputError(f"{file.path} has audio in {listed(cells)}. Choose one, as in --columns audio=NAME.")
            cell = row[column := chosen if chosen in cells else cells[0]]
            path = cell.get("path")
            if cell["bytes"]:
                name = Path(str(path or "").replace("\\", "/").replace("\0", "")).name
                name = name if is_audio(Path(name)) else f"{file.path.stem}-{number:06d}.audio"
                path = (folder or Path()) / hashlib.sha256(cell["bytes"]).hexdigest()[:16] / name
                if folder and not path.exists():
                    with atomic(path) as scratch:
                        scratch.write_bytes(cell["bytes"])
            row = {key: value for key, value in row.items() if key not in (*cells, *named.AUDIO)}
            row[column if chosen in cells else "audio"] = path and str(path)
        yield place, row
