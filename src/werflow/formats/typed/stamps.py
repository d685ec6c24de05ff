"""Time stamps, and how to tell them from times of day that were said."""

import re
from collections.abc import Sequence
from math import inf

from werflow.core.values import as_seconds

CLOCK = r"(?:\d\d?:\d\d?:\d\d?\.\d{1,3}|\d{1,3}:[0-5]\d(?::[0-5]\d(?:[:;]\d\d)?)?(?:[.,]\d{1,3})?)"
SECONDS = r"\d{1,6}\.\d{1,8}s?"
TO = r"\s{0,3}(?:--?>|[-–—])\s{0,3}"
BARE = rf"(?:{CLOCK}(?:(?:{TO}|\t){CLOCK})?|{SECONDS}(?:{TO}|\s{{1,3}}){SECONDS}|\d{{1,6}}\.\d{{1,8}}s)"
ENCLOSED = rf"(?:[\[(<{{#] ?{BARE}(?:-\d)? ?[\])>}}#]|\[{SECONDS}\])"
DATED = r"\d[\d/.-]{7,9}(?:,? |T)\d\d?:\d\d[\d:.]*+(?:Z|\+[\d:]{4,5}| ?[AaPp][Mm]\b)?"
WALL_CLOCK = rf"(?:{DATED}|[\[(](?:{DATED}|\d\d?:\d\d[\d:]* ?[AaPp][Mm])[\])])"
"""A chat's or a log's, which is no time in the recording."""

LEADING = re.compile(rf"(?P<stamp>{WALL_CLOCK}|{ENCLOSED}|{BARE}(?=$|[\s:|–—-]))[\s:|–—-]*+")
NEVER_SAID = re.compile(
    r"[\[<{#]|\(?[\d/.-]{8,10}[, T]|\(0|\(\d+:\d\d:|0?0:\d\d:\d\d|.*(?:->|\t|[AaPp][Mm]\))|.*:\d\d[.,]\d\d\d"
)
NEAR_ZERO = re.compile(r"0?0:|0\.")
WITHIN = re.compile(rf"(\[[^\W\d][^][]{{1,40}}\])|{ENCLOSED}|(?<!\S)00:\d\d:\d\d(?:[.,]\d+)?(?!\S)")
"""The first group is a tag, such as `[inaudible 00:01:23]`, which stays for the normaliser."""

Stamp = tuple[float, float]


def read_stamp(text: str) -> Stamp | None:
    """Its end is infinite if it has none."""
    times = (as_seconds(time.rstrip("s")) for time in re.findall(f"{CLOCK}|{SECONDS}", text))
    start, end, *_ = *times, None, None
    if start is None or text.endswith("M") or re.fullmatch(WALL_CLOCK, text):
        return None
    return start, end if end is not None and end >= start else inf


def without_stamps(text: str) -> tuple[str, list[str]]:
    """The text, and the stamps that stood within it. `(9:30)` may have been said."""
    found = [each[0] for each in WITHIN.finditer(text) if not each[1] and NEVER_SAID.match(each[0])]
    spoken = WITHIN.sub(lambda each: " " if not each[1] and NEVER_SAID.match(each[0]) else each[0], text)
    return " ".join(spoken.split()) if found else text, found


def are_stamps(times: Sequence[str]) -> bool:
    """Whether these times, which have the same place in their lines, are stamps: they rise from the start."""
    starts = [(read_stamp(time) or (0, 0))[0] for time in times]
    has_seconds = all(time.count(":") > 1 or re.fullmatch(r"\S+\.\d+\s+\S+\.\d+", time) for time in times)
    return all(map(NEVER_SAID.match, times)) or (
        starts == sorted(starts) and len(set(starts)) > 1 and bool(NEAR_ZERO.match(times[0]) or has_seconds)
    )
