"""Ids, times and metadata, as people write them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from werflow.core import limits

TOLERANCE = 0.5
"""Seconds by which a stated duration may be off, as in Lhotse. Decoders of MP3 and AAC differ by a few frames."""

CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,4}):((?(1)[0-5]?|[0-5])\d(?:[.,]\d*)?)(?(1)(?:[:;]\d\d(?:[.,]\d+)?)?)")
"""Frames, as in `00:01:15:12`, are left out."""


def as_text(value: object) -> str | None:
    """A string, or a number that JSON gave in place of one."""
    if isinstance(value, str):
        return value.strip()
    if type(value) is int or (isinstance(value, float) and math.isfinite(value)):
        return str(value)
    return None


def as_transcript(value: object) -> str | None:
    """No-break spaces, from a web page, and zero bytes, from a database, become plain spaces."""
    text = as_text(value)
    return text and text.replace("\xa0", " ").replace("\0", " ").strip()


def spelling_key(label: str) -> str:
    """The same for `Irish`, `irish` and `Irish.`."""
    return unicodedata.normalize("NFKC", label).casefold().rstrip(".")


def as_name(value: object) -> str | None:
    """An id or a label. An accented letter has two encodings, and macOS prefers the other one."""
    return unicodedata.normalize("NFC", as_text(value) or "") or None


def as_seconds(value: object) -> float | None:
    """A time in a recording, from `75.5` or `1:15.5`."""
    text = as_text(value) or ""
    try:
        if clock := CLOCK.fullmatch(text):
            seconds = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        else:
            seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 <= seconds <= limits.RECORDING_SECONDS else None


def end_time(start: float, duration: float) -> float:
    """The sum, without the noise of binary fractions."""
    return round(start + duration, 8)


def as_list(value: Any) -> Any:
    """`a,b` on a command line means `[a, b]`."""
    return [part.strip() for part in value.strip("[]").split(",") if part.strip()] if isinstance(value, str) else value


def as_metadata(fields: Mapping[str, object]) -> dict[str, str]:
    """The scalars that have a value, as text."""
    return {key: label for key, value in fields.items() if (label := _label(value))}


def shared(parts: Iterable[Mapping[str, object]]) -> dict[str, str]:
    """The metadata on which all parts of a session agree."""
    common: dict[str, str] | None = None
    for part in parts:
        if common is None:
            common = as_metadata(part)
        elif common:
            common = {key: value for key, value in common.items() if _agree(value, part.get(key))}
    return common or {}


def _agree(label: str, value: object) -> bool:
    return label == value or spelling_key(label) == spelling_key(_label(value) or "")


def _label(value: object) -> str | None:
    return str(value).lower() if isinstance(value, bool) else as_name(value)


def join_texts(texts: Iterable[str]) -> str:
    return " ".join(filter(None, texts))
