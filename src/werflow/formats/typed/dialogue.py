"""From typed text to turns."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from math import inf

from werflow.core.errors import listed
from werflow.core.faults import shown
from werflow.core.roles import ROLES, names_a_part
from werflow.core.values import as_name, join_texts, spelling_key
from werflow.formats.columns import is_file_name
from werflow.formats.documents import is_rtf, rtf_text
from werflow.formats.entry import Entry
from werflow.formats.options import Account, ReadOptions
from werflow.formats.typed import headings, labels, stamps
from werflow.formats.typed.labels import Line, candidate

MAY_HAVE_LAYOUT = re.compile(r"[:：\n\t]|^[\[(<{\d]")
UNSEEN = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
"""Marks of direction and the like, which editors put around labels and stamps."""
TWO_TIMES = r"(?:\d+\.\d+\s+[\d.]+|\d+\s+\d+\.\d+)\s+\D"
CELLS = re.compile(rf"[^\t]++\t++[^\t]|\S+\.(?:wav|flac|mp3)\s+\S|(?:\S++\s++){{0,2}}{TWO_TIMES}")
"""What makes one line look like a table's row."""
COLUMNS = re.compile(rf"[^\t]++\t|[^\s|]++ ?\| ?\S|[^\s,;]++(?:;|,(?!\d{{3}}\b))\S|(?:\S++\s++){{0,4}}{TWO_TIMES}")
"""What does so if most lines of a text have it: a tab, a sign straight after the first word, or two times."""
PRINTED = re.compile(r"""\[?\{\s*(['"])\w+\1\s*:|[A-Z]\w+\(\w+=|\[(['"])[^'"]*\2, ['"]|WEBVTT\s|1\s+[\d:,]{12} -->""")
"""JSON, a Python object, or subtitles."""
LEFT_OVER = re.compile(
    rf"(?i).{{0,40}}?(?:\d:\d\d|\b(?:{ROLES}|speaker)(?: ?\d)?:)|[\[(] ?\d|.*(?:\d:\d\d\W?|\d seconds?)$"
)
"""A time near either end of a line, or a role's label. On line after line, that is a layout that was not understood."""

ALL_SPOKEN = "add --no_speaker_labels (speaker_labels=False in Python)"
HAS_COLUMNS = (
    "has columns, which would be scored as words. Give it a header line with the names speaker, start, end and text. "
    "If it has other names, say which is which, as in --columns text=NAME. If each line is only an id and words, add "
    f"--format kaldi. If it was all said, {ALL_SPOKEN}."
)
IS_LABEL = f"could start with a speaker's label. If so, add --speaker_labels. If it was said, {ALL_SPOKEN}."
IS_FILE = (
    "is a file's name, like most texts here. Give the words themselves, or the folder of those files. "
    f"If it was said, {ALL_SPOKEN}."
)
IS_HEADING = "Add --heading if it is part of a heading, or --no_heading if it was said."


class TypedTexts:
    """Reads the recordings of one source. What one line alone suggests is an error only if most texts share it."""

    def __init__(self, options: ReadOptions, account: Account) -> None:
        self.options, self.account = options, account
        self._told = set(map(spelling_key, (*options.speakers, *options.channels)))
        self._count = self._labelled = 0
        self._suspects: dict[str, list[Entry]] = {}

    def turns(self, entries: list[Entry]) -> list[Entry]:
        """Of one recording, in the same order."""
        first, looks = entries[0], self.options.speaker_labels is not False
        self._count += bool(first.text)
        if not all(entry.is_typed for entry in entries):
            return entries
        if PRINTED.match(first.text):
            first.place.fault("", f"{shown(first.text)} is a program's whole reply. Give the words themselves.")
        elif looks and len(entries) == 1 and is_file_name(first.text.strip()):
            self._suspects.setdefault(IS_FILE, []).append(first)
        elif looks and any(MAY_HAVE_LAYOUT.search(entry.text) for entry in entries):
            return self._read(entries)
        elif looks and CELLS.match(first.text):
            self._suspects.setdefault(HAS_COLUMNS, []).append(first)
        return [replace(e, text=" ".join(e.text.split())) if "\n" in e.text else e for e in entries]

    def finish(self) -> None:
        for problem, entries in self._suspects.items():
            if len(entries) + self._labelled * (problem == IS_LABEL) > self._count / 2:
                entries[0].place.fault("", f"{shown(entries[0].text.strip())} {problem}")

    def _read(self, entries: list[Entry]) -> list[Entry]:
        lines = [line for entry in entries for line in _lines(entry)]
        is_document = len(entries) == 1
        if is_document:
            lines = self._without_heading(lines)
        for line, number in zip(lines, labels.list_numbers([line.text for line in lines]), strict=False):
            self._cut("line number", line, len(number))
        self._take_stamps(lines, after_labels=False)
        lines = self._take_labels(labels.with_own_lines(_with_joined_stamps(lines), self._told), is_document)
        self._take_stamps([line for line in lines if line.speaker], after_labels=True)
        if any(line.speaker or line.stamp for line in lines):
            self._labelled += 1
            for line in (line for line in lines if not line.speaker and headings.NOTICE.fullmatch(line.text)):
                self._cut("heading", line, len(line.text))
            lines = [line for line in lines if line.text or line.speaker]
        if is_document and len(lines) > 1:
            if 2 * len(rows := [line for line in lines if COLUMNS.match(line.text)]) > len(lines):
                entries[0].place.fault("", f"{shown(rows[0].text)} {HAS_COLUMNS}")
        elif lines and CELLS.match(lines[0].text):
            self._suspects.setdefault(HAS_COLUMNS, []).append(entries[0])
        for line in (line for line in lines if ":" in line.text or "s]" in line.text):
            line.text, found = stamps.without_stamps(line.text)
            for stamp in found:
                self.account.add("time stamp", stamp, line.entry.place)
        if is_document and not (self.options.speakers and any(line.speaker for line in lines)):
            left = [line for line in lines if LEFT_OVER.match(line.text)]
            if len(left) >= max(3, len(lines) / 3) or len(left) == len(lines) > 1:
                entries[0].place.fault(
                    "",
                    f"lines such as {shown(left[0].text)} seem to have times or labels in a layout that is not known. "
                    f"Write them as `[00:01:15] Ann: hello`. If they were said, {_or_said(lines)}.",
                )
        turns = _turns(lines)
        return [turn for entry in entries for turn in turns.get(id(entry)) or [replace(entry, text="")]]

    def _cut(self, kind: str, line: Line, length: int) -> None:
        self.account.add(kind, line.text[:length].strip(), line.entry.place)
        line.text = line.text[length:]
        line.label = None if line.speaker else candidate(line.text)

    def _without_heading(self, lines: list[Line]) -> list[Line]:
        length = headings.heading_length(lines)
        if any(line.label or stamps.LEADING.match(line.text) for line in lines[length : length + 2]):
            more = headings.may_be_fields(lines, length)
        else:  # Above plain text, it may have been dictated.
            length, more = 0, length if length and lines[length - 1].paragraph != lines[length].paragraph else 0
        if more and self.options.heading is None:
            lines[0].entry.place.fault("", f"{shown(lines[length].text)} could be speech. {IS_HEADING}")
        length += more * bool(self.options.heading)
        for line in lines[:length]:
            self._cut("heading", line, len(line.text))
        return lines[length:]

    def _take_stamps(self, lines: list[Line], after_labels: bool) -> None:
        """`9:30 suits me` starts with a time too. A bare one is a stamp only as one of a series from the top."""
        found = {line: time for line in lines if not line.stamp and (time := stamps.LEADING.match(line.text))}
        bare = [line for line, time in found.items() if not stamps.NEVER_SAID.match(time["stamp"])]
        spoken = set(bare)
        if bare and after_labels:
            is_layout = len(found) == len(lines)
        elif is_layout := bool(bare):
            bare = [line for line in bare if (found[line][0] == line.text) == (found[bare[0]][0] == bare[0].text)]
            is_layout = lines[0] in found or len(bare) >= max(3, len(lines) / 4)
        if is_layout:
            others = spoken.difference(bare)
            times = [time["stamp"] for line, time in found.items() if line not in others]
            following = (candidate(line.text[found[line].end() :]) for line in bare)
            if stamps.are_stamps(times) or all(label and names_a_part(label.name) for label in following):
                spoken = others
            elif len(times) > 1 and not self.options.speakers:
                remedy = f"Write stamps as [00:01:15]. If it was said, {_or_said(lines)}."
                bare[0].entry.place.fault("", f"{shown(bare[0].text)} could start with a time stamp. {remedy}")
        for line in (line for line in found if line not in spoken):
            line.stamp = found[line]["stamp"]
            self._cut("time stamp", line, found[line].end())

    def _take_labels(self, lines: list[Line], is_document: bool) -> list[Line]:
        options = self.options
        labelled, doubtful = labels.judged(lines, self._told, bool(options.speaker_labels))
        top = headings.top_in_doubt(lines, list(labelled), list(doubtful)) if is_document else 0
        if top and options.heading:
            for line in lines[:top]:
                self._cut("heading", line, len(line.text))
            return self._take_labels(lines[top:], is_document=False)
        # A typist's slip, such as `Ann; bye`, still has the name of a speaker.
        names = {label.key: label.name for label in reversed(labelled.values())}
        for line in lines:
            label = labelled.get(line) or line.label
            if label and label.key in names and (line in labelled or label.form in ("colon", "sign")):
                line.speaker, line.stamp = as_name(names[label.key]), line.stamp or label.stamp
                self._cut("label", line, len(line.text) - len(label.text))
        spoken = set(lines[:top] if options.heading is False else ())
        in_doubt = [label for line, label in doubtful.items() if line not in spoken and not options.speakers]
        first = next(iter(doubtful), lines[0]) if lines else None
        if first and len(in_doubt) == 1 and not labelled:
            if not labels.EVERYDAY.fullmatch(in_doubt[0].key):
                self._suspects.setdefault(IS_LABEL, []).append(first.entry)
        elif first and in_doubt:
            first.entry.place.fault(
                "",
                f"{listed(dict.fromkeys(label.name for label in in_doubt))} could be speakers' labels or speech, as "
                f"in {shown(first.text)}. If they are labels, add --speaker_labels. If they were said, "
                f"{_or_said(lines)}.{' If they are a heading, add --heading.' * (first in lines[:top])}",
            )
        elif top and not lines[0].speaker and options.heading is None and not options.speaker_labels:
            problem = f"{shown(lines[0].text)} comes before the first speaker's label."
            lines[0].entry.place.fault("", f"{problem} {IS_HEADING}")
        return lines


def _or_said(lines: Sequence[Line]) -> str:
    if speakers := [name for name in dict.fromkeys(line.speaker for line in lines) if name]:
        return f"add --speakers {shlex.quote(','.join(speakers[:3]))}"
    return f"{ALL_SPOKEN}, or --speakers NAME,NAME if other texts have labels"


def _lines(entry: Entry) -> Iterator[Line]:
    text = rtf_text(entry.text) if is_rtf(entry.text) else entry.text
    paragraph = 0
    for line in map(str.strip, UNSEEN.sub("", text).splitlines()):
        if line and not headings.RULE.fullmatch(line):
            yield Line(entry, line, paragraph, candidate(line))
        else:
            paragraph += 1


def _with_joined_stamps(lines: list[Line]) -> list[Line]:
    """A stamp on a line of its own belongs to the next."""
    for line, following in pairwise(lines):
        if not line.text:
            following.stamp = following.stamp or line.stamp
    return [line for line in lines if line.text]


def _turns(lines: list[Line]) -> dict[int, list[Entry]]:
    """By the identity of the entry that they come from."""
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or line.speaker or line.entry is not groups[-1][0].entry or (line.stamp and groups[-1][-1].text):
            groups.append([])
        groups[-1].append(line)
    turns: dict[int, list[Entry]] = {}
    speaker = None
    for group, span in zip(groups, _spans(groups), strict=True):
        entry = group[0].entry
        speaker = group[0].speaker or entry.speaker or speaker
        text = join_texts(line.text for line in group)
        turns.setdefault(id(entry), []).append(replace(entry, text=text, span=entry.span or span, speaker=speaker))
    return turns


def _spans(groups: list[list[Line]]) -> Sequence[stamps.Stamp | None]:
    """A turn without a stamp has the start of the one before. Stamps that go back are no times in the recording."""
    own = [next((stamps.read_stamp(line.stamp) for line in group if line.stamp), None) for group in groups]
    spans = list(accumulate(own, lambda last, stamp: stamp or (last[0] if last else 0.0, inf)))
    starts = [span[0] if span else 0 for span in spans]
    if not any(own) or (starts != sorted(starts) and not all(stamp and stamp[1] < inf for stamp in own)):
        return [None] * len(groups)
    return [span or (0.0, inf) for span in spans]
