"""Telling a file's format, and reading it."""

import re
from collections.abc import Callable, Iterable, Iterator

from werflow.core.errors import InputError, suggest
from werflow.formats import json_file, kaldi, nist, subtitles, suffixes, table, tiers
from werflow.formats.entry import Entry, File
from werflow.formats.replies import vendors
from werflow.formats.rows import is_json
from werflow.formats.typed.labels import list_numbers


def _text(file: File) -> list[Entry]:
    return [Entry(file.at(), file.text().replace("\xa0", " "), is_typed=True)]


def _lines(file: File) -> Iterator[Entry]:
    """An utterance on each, whose number is its id."""
    text = file.text().replace("\xa0", " ")
    # Only a recogniser can have written nothing on the last lines.
    lines = [
        line.strip() for line in (text.removesuffix("\n") if file.options.is_hypothesis else text.rstrip()).split("\n")
    ]
    counts = iter(list_numbers(list(filter(None, lines))))
    for number, line in enumerate(lines, 1):
        if count := line and next(counts, ""):
            file.account.add("line number", count.strip(), file.at(number))
        yield Entry(file.at(number), line[len(count) :], id=str(number), is_typed=True)


READERS: dict[str, Callable[[File], Iterable[Entry]]] = {
    "text": _text,
    "lines": _lines,
    "kaldi": kaldi.read,
    "icefall": lambda file: table.from_rows(file, kaldi.icefall_rows(file)),
    "trn": nist.read_trn,
    "stm": nist.read_stm,
    "ctm": nist.read_ctm,
    "nlp": nist.read_nlp,
    "subtitles": subtitles.read,
    "textgrid": tiers.read_textgrid,
    "elan": tiers.read_elan,
    **dict.fromkeys(("csv", "nemo", "parquet", "audiofolder"), table.read),
}
TOLD_BY_KEYS = ("json", "caiman", "lhotse", "folder")
"""Names that only confirm what a source's keys or files show."""

OPENINGS = {
    r".*ooTextFile": "textgrid",
    r"token\|speaker": "nlp",
    r"(?:<\?xml[^>]*>\s*)?<ANNOTATION_DOCUMENT": "elan",
    r"\S.*:\s+(?:ref|hyp)=\[": "icefall",
    r"<!doctype html|<html|%pdf": ".html",
    r"<\?xml|<!doctype": ".xml",
    r"@(?:UTF8|Begin)\n": ".cha",
    r"(?:SPEAKER|SPKR-INFO)\s+\S+\s+\S+\s+(?:[\d.]+|<NA>)\s+(?:[\d.]+|<NA>)\s+<NA>": ".rttm",
}
"""How the files of a format begin, or those of a suffix that is not read."""
LAYOUTS: dict[str, Callable[[File], bool]] = {
    "csv": table.fits,
    "ctm": lambda file: nist.all_timed(file.top, nist.CTM),
    "stm": lambda file: nist.all_timed(file.top, nist.STM),
    "trn": nist.is_trn,
    "kaldi": kaldi.fits,
    "text": lambda file: True,
}
"""Formats that only the look of all lines tells. The first that fits is taken."""


def read_file(file: File) -> list[Entry]:
    options = file.options
    for told in filter(None, (options.format, options.forced_format)):
        if told not in (*READERS, *TOLD_BY_KEYS) and told not in (known := vendors(options.config_dir)):
            raise InputError(f"--format: there is no format '{told}'. {suggest(told, [*READERS, 'json', *known])}")
    if suffixes.is_audio(file.path):
        raise InputError(f"{file.path} is audio. Put its transcript beside it as a .txt file, and name their folder.")
    name = options.forced_format if options.forced_format not in TOLD_BY_KEYS else None
    name = name or _stated(file)
    if name == "json" and options.format not in (*READERS, *TOLD_BY_KEYS):
        name = options.format or name
    elif name is None:
        name = options.format if options.format in READERS else next(key for key in LAYOUTS if LAYOUTS[key](file))
    if name in READERS:
        entries = list(READERS[name](file))
    else:
        name, entries = json_file.read(file, None if name == "json" else name)
    has_columns = READERS.get(name) is table.read or name in ("json", "label_studio", "caiman")
    if options.transcript_key and not options.is_hypothesis and not has_columns:
        raise InputError(f"{file.path} has one text for each id, so transcript_key has nothing to choose from.")
    file.account.formats[name] += 1
    return entries


def _stated(file: File) -> str | None:
    """The format that the suffix or the first line states, so that a damaged file is not taken for plain text."""
    name = suffixes.FORMAT_OF.get(file.suffix) or (file.suffix if file.suffix in suffixes.UNREAD else None)
    if name is None:
        opening = "\n".join(file.top[:2]) + "\n"
        name = next((name for start, name in OPENINGS.items() if re.match(start, opening, re.IGNORECASE)), None)
        name = name or ("json" if is_json(file) else "subtitles" if subtitles.fits(file) else None)
    if name in suffixes.UNREAD:
        raise InputError(f"{file.path} {suffixes.UNREAD[name]}")
    return name
