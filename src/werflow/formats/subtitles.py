"""SubRip, WebVTT and SBV.

The libraries for these formats skip a damaged cue, or take it for the text of the one before. Here it is a fault.
"""

import html
import re
from collections.abc import Iterator
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from werflow.core.faults import Place, shown
from werflow.core.values import as_name
from werflow.formats.columns import read_span
from werflow.formats.entry import Entry, File
from werflow.formats.words import grows

CLOCK = r"(?:\d+:)?\d+:\d\d(?:[.,]\d+)?"
TIMING = re.compile(rf"({CLOCK})(?: *--> *|(?<=\.\d\d\d),)({CLOCK})(?:\s+[\w-]+:\S+)*")
BROKEN_TIMING = re.compile(r"-->|^\d\d?:\d\d:\d\d[.,]\d")
NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>")
STYLING = re.compile(r"</?(?:[biucv]|font|lang|ruby)(?:[.\s][^<>]*)?>|<rt>[^<]*</rt>|<[\d:.]+>|\{\\[^{}]*\}", re.I)
NEW_VOICE = re.compile(r"^(?:>>+|-(?=\s|[A-Z]))\s*", re.MULTILINE)
TOO_SHORT_TO_SAY = 0.05
"""Seconds. Rolling captions hold the finished line for a moment, in a cue of its own."""


class Cue(NamedTuple):
    place: Place
    span: tuple[float, float]
    lines: list[str]


def fits(file: File) -> bool:
    return any(map(TIMING.fullmatch, file.top[:2])) or any(line.startswith("WEBVTT") for line in file.top[:1])


def read(file: File) -> list[Entry]:
    entries = []
    for place, span, lines in _unrolled(file, _cues(file)):
        first, *voiced = VOICE.split("\n".join(lines))
        for voice, marked in [("", first), *zip(voiced[::2], voiced[1::2], strict=True)]:
            if text := _plain(marked):
                entries.append(Entry(place, text, span, as_name(html.unescape(voice)), is_typed=True))
    growing = [after for before, after in pairwise(entries) if _carries_on(before.text, after.text)]
    if len(growing) >= max(3, len(entries) / 2):
        growing[0].place.fault("", "most cues repeat words of the one before. Keep each word in one cue.")
    return entries or [Entry(file.at(), "", (0, 0))]


def _carries_on(before: str, after: str) -> bool:
    """As captions do that grow, move on by a word, or mark each word in turn."""
    ours, theirs = before.split(), after.split()
    return grows(before, after) or any(
        len(set(end)) > 1 and theirs[: len(end)] == end for end in (ours, ours[1:], ours[2:])
    )


def _cues(file: File) -> list[Cue]:
    """Blank lines may be missing or doubled, so a cue runs from its times up to the number or name of the next."""
    lines: list[tuple[int, str, bool]] = []
    is_webvtt = any(line.startswith("WEBVTT") for line in file.top[:1])
    for is_filled, found in groupby(((n, line.strip()) for n, line in file.lines()), lambda line: bool(line[1])):
        block = list(found) if is_filled else []
        if block and is_webvtt and NO_CUE.match(block[0][1]):
            block = list(dropwhile(lambda line: "-->" not in line[1], block))
        # A number that ends a block of several lines was said, since WebVTT's cues need no names.
        within = range(1, 0 if is_webvtt else len(block) - 1)
        lines += [
            (number, text, text.isdecimal() if len(block) == 1 or index in within else index == 0)
            for index, (number, text) in enumerate(block)
        ]
    cues: list[Cue] = []
    for index, (number, text, may_be_name) in enumerate(lines):
        if timing := TIMING.fullmatch(text):
            cues.append(Cue(file.at(number), read_span(file.at(number), timing[1], timing[2]) or (0, 0), []))
        elif BROKEN_TIMING.search(text):
            file.at(number).fault("", f"{shown(text)} is not a cue's times. Write: 00:01:15,500 --> 00:01:17,000")
        elif may_be_name and index + 1 < len(lines) and BROKEN_TIMING.search(lines[index + 1][1]):
            continue
        elif not cues or (text == str(len(cues) + 1) and lines[index - 1][0] < number - 1 and cues[-1].lines):
            file.at(number).fault("", f"{shown(text)} has no times. Add them, or copy the file again if it is cut off.")
        else:
            cues[-1].lines.append(text)
    return cues


def _unrolled(file: File, cues: list[Cue]) -> Iterator[Cue]:
    """Rolling captions start each cue with the last lines of the one before. Elsewhere such a repeat was said."""
    texts = [[], *(list(map(_plain, cue.lines)) for cue in cues)]
    repeats = [
        max(count for count in range(min(len(after), 4) + 1) if after[:count] == before[len(before) - count :])
        for before, after in pairwise(texts)
    ]
    rolled = sum(0 < count < len(cue.lines) for cue, count in zip(cues, repeats, strict=True))
    held = any(count and c.span[1] - c.span[0] < TOO_SHORT_TO_SAY for c, count in zip(cues, repeats, strict=True))
    is_marked = held or any(re.search(r"<\d[\d:.]+>", line) for cue in cues for line in cue.lines)
    rolls = rolled > sum(len(cue.lines) > 1 for cue in cues[1:]) / 2 and (rolled > 1 or is_marked)
    for cue, count in zip(cues, repeats if rolls else [0] * len(cues), strict=True):
        count -= count == len(cue.lines) > 1 and cue.span[1] - cue.span[0] >= TOO_SHORT_TO_SAY  # `no` below `no`.
        for line in cue.lines[:count]:
            file.account.add("rolled-up line", _plain(line), cue.place)
        yield cue._replace(lines=cue.lines[count:])


def _plain(text: str) -> str:
    return NEW_VOICE.sub("", html.unescape(STYLING.sub("", text))).replace("\xa0", " ").strip()
