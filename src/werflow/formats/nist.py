"""NIST's formats, with a record on each line: trn, STM and CTM. Also Rev's `.nlp`, which is like CTM."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from werflow.core.faults import shown
from werflow.core.values import as_name, as_transcript
from werflow.formats.columns import read_span
from werflow.formats.entry import Entry, File
from werflow.formats.words import Heard, in_segments

TIME = r"\d+(?:\.\d*)?|\.\d+"
CONFIDENCE = r"[-+.\deE]+|<?NA>?|nan"
TRN = re.compile(r"(.*)\(([^()]*[^()\s][^()]*)\)")
STM = re.compile(rf"\S+\s+\S{{1,8}}\s+\S+\s+(?P<start>{TIME})\s+(?:{TIME})(?P<text>\s.*|)")
CTM = re.compile(rf"\S+\s+\S{{1,8}}\s+(?P<start>{TIME})\s+(?:{TIME})\s+(?P<text>\S+)(?:\s+(?:{CONFIDENCE}))?")
STM_LABELS = r"[^<>]*,[^<>]*|\w{0,2}|\w*\d\w*"
"""Such as `<o,f0,male>`. A first word may be a tag too, as `<unk>` is."""
WORD_TAGS = re.compile(r"(&#?\w+;)|\\(;)|(?<=\S);\S+")
NOBODY = ("inter_segment_gap", "excluded_region", "<na>", "na", "unknown")


def without_tags(text: str) -> str:
    """sclite lets `word;tag` carry notes, and writes a real semicolon as `\\;`."""
    return as_transcript(WORD_TAGS.sub(lambda found: found[1] or found[2] or "", text) if ";" in text else text) or ""


def side(channel: str, counts_from_0: bool) -> str:
    """NIST counts channels from 1 and manifests from 0, so a number could be taken for the wrong side."""
    return channel.upper() if counts_from_0 else {"1": "A", "2": "B"}.get(channel, channel.upper())


def _lettered(entries: list[Entry]) -> list[Entry]:
    counts_from_0 = any(entry.channel == "0" for entry in entries)
    for entry in entries:
        entry.channel = side(entry.channel or "", counts_from_0)
    return entries


def all_timed(lines: Sequence[str], pattern: re.Pattern[str]) -> bool:
    """Whether the lines fit STM or CTM, and are not just digits that were read out."""
    found = [match for line in lines if (match := pattern.fullmatch(line))]
    has_times = any("." in match["start"] for match in found) or len({line.split()[0] for line in lines}) < len(lines)
    return len(found) > len(lines) / 2 and has_times and any(re.search(r"[^\W\d]", match["text"]) for match in found)


def is_trn(file: File) -> bool:
    """A line of speech may end in brackets too, so all must, or most with an id that has a digit."""
    if not any(line.endswith(")") for line in file.top):
        return False
    endings = [TRN.fullmatch(line) for _, line in file.records()]
    ids = {ending[2] for ending in endings if ending}
    numbered = sum(any(map(str.isdigit, name)) and ":" not in name for name in ids)
    if file.in_folder:
        return numbered == len(endings) > 1
    return (all(endings) and not any(":" in name for name in ids)) or numbered > len(endings) / 2


def read_trn(file: File) -> Iterator[Entry]:
    for place, line in file.records():
        if parts := TRN.fullmatch(line):
            name = as_name(parts[2])
            yield Entry(place.named(name), without_tags(parts[1]), id=name, is_typed=True, is_row=True)
        else:
            place.fault("id", "is missing. End each line with its id in brackets, or add --format text if it has none.")


def read_stm(file: File) -> list[Entry]:
    declared = (found[1] for _, line in file.lines() if (found := re.match(r';;\s*LABEL\s+"([^"]+)"', line)))
    labels = re.compile(rf"^<(?:{'|'.join([STM_LABELS, *map(re.escape, declared)])})>", re.IGNORECASE)
    entries = []
    for place, line in file.records():
        fields = line.split(maxsplit=5)
        if len(fields) < 5:
            place.fault("", f"{shown(line)} is not STM. Write: id channel speaker start end words")
        elif span := read_span(place.named(fields[0]), fields[3], fields[4]):
            text = without_tags(labels.sub("", "".join(fields[5:])))
            who = None if fields[2].lower() in NOBODY[:2] else as_name(fields[2])
            metadata = {"speaker": who} if who else {}  # STM's speakers are the same people in every recording.
            entries.append(Entry(place, text, span, who, id=as_name(fields[0]), channel=fields[1], metadata=metadata))
    first = {name: number for number, name in enumerate(dict.fromkeys(entry.id for entry in entries))}
    return _lettered(sorted(entries, key=lambda entry: (first[entry.id], entry.start)))


def read_ctm(file: File) -> list[Entry]:
    words: dict[str, dict[str, list[Heard]]] = defaultdict(lambda: defaultdict(list))
    choices: list[list[Heard]] = []
    for place, line in file.records():
        fields = line.split(maxsplit=8)
        if len(fields) < 5 or (len(fields) > 5 and not re.fullmatch(CONFIDENCE, fields[5])):
            place.fault("", f"{shown(line)} is not CTM. Write: id channel start duration word [confidence]")
            continue
        said, word = words[fields[0]][fields[1].upper()], fields[4]
        if word.upper() in ("<ALT_BEGIN>", "<ALT>"):
            choices.append([])
        elif word.upper() == "<ALT_END>":
            if parts := [part for choice in choices for part in choice]:
                text = " / ".join(" ".join(part.text for part in choice) or "@" for choice in choices)
                said.append(Heard(f"{{ {text} }}", parts[0].start, parts[-1].end, parts[0].speaker))
            choices = []
        elif word not in ("@", "<eps>") and (span := read_span(place.named(fields[0]), fields[2], fields[3], True)):
            # The Rich Transcription evaluations add a type and a speaker.
            speaker = fields[7] if len(fields) > 7 and fields[7].lower() not in NOBODY else None
            (choices[-1] if choices else said).append(Heard(without_tags(word), *span, speaker))
    if choices:
        file.at().fault("", "<ALT_BEGIN> has no <ALT_END>. Is the file cut off?")
    entries = []
    for name, channels in words.items():
        ordered = {channel: sorted(own, key=lambda word: word.start or 0) for channel, own in channels.items()}
        entries += spoken(file, ordered, as_name(name))
    return _lettered(entries)


def spoken(file: File, channels: dict[str, list[Heard]], name: str | None = None) -> list[Entry]:
    """One recording's timed words. A silent channel has one entry without text."""
    place = file.at().named(name)
    return [
        entry
        for channel, segments in in_segments(channels).items()
        for entry in [Entry.of(place, each, id=name, channel=channel or None) for each in segments]
        or [Entry(place, "", (0, 0), id=name, channel=channel or None)]
    ]


def read_nlp(file: File) -> list[Entry]:
    lines = file.records()
    if (names := next(lines, (None, ""))[1].lower().split("|"))[:2] != ["token", "speaker"]:
        file.at(1).fault("", "is not the header of an .nlp file. Write: token|speaker|ts|endTs|punctuation|case|tags")
        return []
    words = []
    for place, line in lines:
        cells = [cell.strip() for cell in line.split("|")]
        if len(cells) < min(len(names), 7) or len(cells) > len(names):
            place.fault("", f"{shown(line)} has {len(cells)} fields, but the header has {len(names)}.")
            continue
        row = dict(zip(names, cells, strict=False))
        span = read_span(place, start, row.get("endts") or start) if (start := row.get("ts")) else None
        text = row.get("prepunctuation", "") + row["token"] + row.get("punctuation", "")
        words.append(Heard(text, span and span[0], span and span[1], as_name(cells[1])))
    # The field cannot be left out, so a recogniser that tells no speakers apart writes one throughout.
    if file.options.is_hypothesis and len({word.speaker for word in words}) == 1:
        words = [word._replace(speaker=None) for word in words]
    return spoken(file, {"": words})
