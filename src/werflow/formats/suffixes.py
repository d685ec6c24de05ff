"""What a file's name says about it."""

from pathlib import Path

from werflow.core.paths import AUDIO_SUFFIXES

JSON = (".jsonl", ".json", ".ndjson", ".seglst")
SHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLES = (".csv", ".tsv", ".parquet", *SHEETS)
DOCUMENTS = (".docx", ".rtf")
FORMAT_OF: dict[str, str | None] = {
    **dict.fromkeys(JSON, "json"),
    **{".nlp": "nlp", ".textgrid": "textgrid", ".eaf": "elan", ".stm": "stm", ".ctm": "ctm"},
    **dict.fromkeys((".vtt", ".srt", ".sbv"), "subtitles"),
    **dict.fromkeys(TABLES, "csv"),
    **{".trn": "trn", ".text": "kaldi"},
    **dict.fromkeys((*DOCUMENTS, ".txt", ".lab"), None),
}
"""None where the content must tell. Formats that keep more of a transcript come first."""

AS_TURNS = "Save its turns as a table with the columns speaker, start, end and text, or as lines such as `Ann: hello`."
UNREAD = {
    **dict.fromkeys((".doc", ".odt", ".pages", ".pdf", ".htm", ".html"), "is a document. Save it as .docx or .txt."),
    **dict.fromkeys((".xml", ".trs"), f"is XML of a kind that werflow does not read. {AS_TURNS}"),
    ".ass": "holds subtitles with styles. Save them as SRT.",
    ".cha": f"is a CHAT transcript, whose codes would be scored as words. {AS_TURNS}",
    ".rttm": "is RTTM, which has speakers' times but no words. A run takes it as boundaries=FILE.",
}
"""With what to do instead."""


def format_suffix(path: Path) -> str:
    """`.csv` for `calls.CSV.gz`."""
    stem, dot, suffix = path.name.lower().removesuffix(".gz").rpartition(".")
    return dot + suffix if stem else ""


def is_audio(path: Path) -> bool:
    return path.suffix.lower() in AUDIO_SUFFIXES


def bare_name(name: str) -> str:
    """`call.v2` for `call.v2.csv.gz`, `call.v2.wav.txt` and `call.v2`."""
    for suffixes in ((".gz",), FORMAT_OF, UNREAD, (".seglst",), AUDIO_SUFFIXES):
        stem, _, suffix = name.rpartition(".")
        name = stem if stem and f".{suffix.lower()}" in suffixes else name
    return name
