"""Which column of a table means what."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from werflow.core.errors import InputError, listed
from werflow.core.faults import Place, shown
from werflow.core.paths import AUDIO_SUFFIXES
from werflow.core.values import as_name, as_seconds, end_time
from werflow.formats import suffixes
from werflow.formats.rows import DecimalComma, Row, column_name
from werflow.formats.words import bare

Columns = Mapping[str, Sequence[str]]
"""For each meaning, the names that its column may have. The first that the file has is taken."""

ID = ("id", "session_id", "session", "utt_id", "utterance_id", "recording_id")
CALL_ID = ("call_id", "conversation_id", "interaction_id", "contact_id")
ANY_FILE_NAME = "*_file_name"
AUDIO = (
    *("audio_filepath", "file_name", ANY_FILE_NAME, "audio", "audio_path", "audio_file"),
    *("path", "file", "filename", "wav", "recording"),
)
SPEAKER = ("speaker", "speaker_id", "speaker_name", "speaker_label", "spkr", "client_id")
TEXT = ("text", "transcript", "transcription", "sentence")
REFERENCE = ("reference", "ref", "ground_truth", *TEXT)
PREDICTION = ("pred_text", "hypothesis", "hyp", "prediction")
TIMES: Columns = {
    "start": ("start", "start_time", "begin", "offset", "sttime"),
    "end": ("end", "end_time", "stop", "entime"),
    "duration": ("duration",),
    "start_ms": ("start_ms",),
    "end_ms": ("end_ms",),
}

TRUTH = r"refs?|references?|(?:ground_?)?truth|gt|gold|target|label|expected|human|correct(?:ed)?|manual|verbatim"
OF_THE_TRUTH = re.compile(rf"(?:^|_)(?:{TRUTH})(?:_|$)")
TRUTH_NAME = re.compile(rf"(?:ground_?)?truth|gold|(?:{TRUTH})_(?:{'|'.join(TEXT)})")
OUTPUT_NAME = re.compile(
    r"(?:.*_)?(?:text|transcript|transcription|hyps?|hypothes[ie]s|preds?|predictions?|predicted|output|asr|stt|decoded)"
)
SAMPLE_ROWS = 200
SHARED_WORDS = 0.3
FILE_ENDINGS = (*suffixes.FORMAT_OF, *suffixes.UNREAD, *AUDIO_SUFFIXES, ".gz")


@dataclass(frozen=True, slots=True)
class TableRow:
    """A method that returns None has reported why, unless the value is optional."""

    place: Place
    fields: dict[str, Any]
    columns: dict[str, str]
    """The column of each meaning, the same for the whole file."""

    def get(self, meaning: str) -> Any:
        value = self.fields.get(self.columns.get(meaning, ""))
        return None if value == "" else value

    def name(self, meaning: str) -> str | None:
        name = as_name(self.get(meaning))
        if name is None:
            self.place.fault(self.columns[meaning], "is missing or empty. Fill it in, or remove the row.")
        return name

    def times(self) -> tuple[Any, ...]:
        """The start, the end and the duration."""
        start, end, duration, *thousandths = (
            cell.replace(",", ".") if isinstance(cell, DecimalComma) else cell for cell in map(self.get, TIMES)
        )
        if thousandths != [None, None]:
            return *(float(ms) / 1000 if re.fullmatch(r"\d{1,9}(\.\d*)?", str(ms)) else ms for ms in thousandths), None
        return start, end, duration

    def span(self) -> tuple[float, float] | None:
        start, end, duration = self.times()
        if start is None and end is None:
            return None
        if end is None and duration is not None:
            return read_span(self.place, start, duration, is_duration=True)
        return read_span(self.place, start, end)


def read_span(place: Place, first: object, second: object, is_duration: bool = False) -> tuple[float, float] | None:
    start, other = as_seconds(first), as_seconds(second)
    for field, value, seconds in (("start", first, start), ("duration" if is_duration else "end", second, other)):
        if seconds is None:
            found = "is missing" if value is None else f"{shown(value)} is not a time in a recording"
            place.fault(field, f"{found}. Give seconds, such as 75.5 or 1:15.5.")
    if start is None or other is None:
        return None
    end = end_time(start, other) if is_duration else other
    if end < start:
        place.fault("end", f"{end:g} is before the start, {start:g}. Give the end, not the duration.")
        return None
    return start, end


def matching(present: Collection[str], names: Iterable[str]) -> list[str]:
    """The file's columns that have one of the names, in the order of those."""
    return [
        column
        for name in names
        for column in present
        if column == name or (name == ANY_FILE_NAME and column.endswith(name[1:]))
    ]


def plainly_named(path: Path, found: Iterable[Row]) -> tuple[list[Row], list[str]]:
    """The rows, and all their columns."""
    rows = list(found)
    if not rows:
        raise InputError(f"{path} has no rows that can be read.")
    names = {key: column_name(key) for key in dict.fromkeys(key for _, row in rows for key in row)}
    if any(key != name for key, name in names.items()):
        rows = [(place, {names[key]: cell for key, cell in row.items()}) for place, row in rows]
    return rows, list(dict.fromkeys(names.values()))


def first_matches(present: Collection[str], columns: Columns) -> dict[str, str]:
    return {meaning: found[0] for meaning, names in columns.items() if (found := matching(present, names))}


def audio_column(path: Path, fitting: list[str], row: dict[str, Any]) -> str:
    """A Hugging Face folder may have several `*_file_name` columns, not all of them audio."""
    audio = [name for name in fitting if suffixes.is_audio(Path(str(row.get(name))))]
    if fitting[0] in AUDIO or not audio:
        return fitting[0]
    if len({str(row[name]) for name in audio if name not in AUDIO}) > 1:
        raise InputError(
            f"{path} has more than one column that could be the audio: {listed(audio)}. "
            "Choose one with --columns audio=NAME."
        )
    return audio[0]


def check_text_column(path: Path, rows: list[Row], fitting: list[str], spare: list[str], is_hypothesis: bool) -> None:
    """Refuse unless the first that fits is the only one that can be meant. `spare` have no meaning so far."""
    chosen = fitting[0]
    hint = f"Name the right one with --{'hypothesis' if is_hypothesis else 'transcript'}_key NAME."
    # A recogniser's output often keeps the reference in `text`. But `ref` may as well be a ticket's number.
    rivals = [name for name in fitting[1:] if name in PREDICTION or chosen not in PREDICTION]
    if chosen in TEXT:
        others = (name for name in spare if bool(OF_THE_TRUTH.search(name)) != is_hypothesis)
        named = OUTPUT_NAME if is_hypothesis else TRUTH_NAME
        rivals += [name for name in others if name not in fitting and _could_be_text(name, chosen, rows, named)]
    if rivals := [name for name in rivals if any(row.get(name) != row.get(chosen) for _, row in rows)]:
        raise InputError(f"{path} has more than one column that could be the text: {listed([chosen, *rivals])}. {hint}")
    cells = [str(cell) for _, row in rows[:SAMPLE_ROWS] if (cell := row.get(chosen))]
    if chosen in ("ref", "reference") and cells and all(re.fullmatch(r"\S*\d\S*", cell[:100]) for cell in cells):
        raise InputError(f"{path}: the column '{chosen}' seems to hold reference numbers, not speech. {hint}")


def _could_be_text(name: str, chosen: str, rows: list[Row], named: re.Pattern[str]) -> bool:
    """By its name, or because it holds many of the same words."""
    pairs = [(row[name], str(row.get(chosen))) for _, row in rows[:SAMPLE_ROWS] if isinstance(row.get(name), str)]
    common = total = 0
    for pair in pairs:
        theirs, ours = (Counter(map(bare, text[:10_000].split())) for text in pair)
        common, total = common + (theirs & ours).total(), total + max(theirs.total(), ours.total())
    return common > SHARED_WORDS * total or bool(pairs and named.fullmatch(name))


def is_file_name(text: str) -> bool:
    return text[-10:].lower().endswith(FILE_ENDINGS) and text.count(" ") < 6
