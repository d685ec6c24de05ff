"""Praat's TextGrid and ELAN's files, in which each tier is a speaker."""

import codecs
import re
from collections import defaultdict
from typing import NamedTuple

from werflow.core.errors import InputError, listed
from werflow.core.values import as_name, as_transcript, spelling_key
from werflow.formats.columns import read_span
from werflow.formats.entry import Entry, File
from werflow.formats.lines import read_text
from werflow.formats.nist import spoken
from werflow.formats.words import Heard

LAYER = re.compile(
    r"(?:(?P<speaker>.*?)\s*[-_ ]\s*)?(?:(?P<words>words?)"
    r"|(?P<turns>utterances?|sentences?|text|transcript(?:ion)?|ortho(?:graphy)?|speech|default)"
    r"|phones?|phonemes?|syllables?|comments?|notes?|noises?|events?|translation|gloss(?:es)?|gestures?)",
    re.IGNORECASE,
)
"""A tier's name that says what it holds, perhaps after whose it is, as in `Ann - words`."""
SIZES = re.compile(r'(?:<exists>|"(?:Interval|Text)Tier"(?:\s++[^\n]++){3})\s+(?:[a-z: ]+=)? *(\d+)')
"""How many tiers a TextGrid promises, and how many entries in each."""
PAUSES = ("sil", "sp", "<eps>", "<sil>")


class Tier(NamedTuple):
    name: str
    intervals: list[tuple[object, object, str]]
    participant: str | None = None
    parent: str | None = None
    """The tier whose speech it describes."""


def read_textgrid(file: File) -> list[Entry]:
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    # Praat itself saves a file as UTF-16, with a mark, once it has a letter beyond ASCII.
    with file.path.open("rb") as raw:
        is_wide = raw.read(2) in (codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)
    text = read_text(file.path, "utf-16" if is_wide else "utf-8-sig").strip() + "\n"
    try:
        tiers = parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
    except (PraatioException, AttributeError, LookupError, ValueError):
        tiers = None
    # The library reads as far as it can, so a file that is cut off would be a shorter transcript.
    if tiers is None or [len(tiers), *(len(tier["entries"]) for tier in tiers)] != list(map(int, SIZES.findall(text))):
        raise InputError(f"{file.path} is cut off, damaged or no TextGrid. Save it again in Praat, as a text file.")
    return _entries(file, [Tier(t["name"].strip(), t["entries"]) for t in tiers if t["class"] == "IntervalTier"])


def read_elan(file: File) -> list[Entry]:
    from xml.etree.ElementTree import ParseError, fromstring

    try:
        root = fromstring(file.text().strip())
        times, reached = {}, 0.0
        for slot in root.iter("TIME_SLOT"):  # A slot without a time lies somewhere after the one before.
            times[slot.get("TIME_SLOT_ID")] = reached = float(slot.get("TIME_VALUE") or reached * 1000) / 1000
        parts = {part.get("ANNOTATION_ID"): part for part in root.iterfind("TIER/ANNOTATION/*")}
        tiers = []
        for tier in root.iter("TIER"):
            tiers.append(Tier(tier.get("TIER_ID", ""), [], as_name(tier.get("PARTICIPANT")), tier.get("PARENT_REF")))
            for part in tier.iterfind("ANNOTATION/*"):
                timed = part
                for _ in range(10):
                    timed = parts.get(timed.get("ANNOTATION_REF", ""), timed)
                start, end = (times[timed.get(f"TIME_SLOT_REF{edge}")] for edge in "12")
                tiers[-1].intervals.append((start, end, part.findtext("ANNOTATION_VALUE", "")))
    except (ParseError, KeyError, ValueError) as error:
        raise InputError(f"{file.path} is cut off or damaged ({error}). Save it again in ELAN.") from None
    return _entries(file, tiers)


def _entries(file: File, tiers: list[Tier]) -> list[Entry]:
    """The tiers that --speakers names, or else all that are not named as something other than speech."""
    told = set(map(spelling_key, file.options.speakers)) & {spelling_key(tier.name) for tier in tiers}
    found: dict[str, list[tuple[Tier, list[Entry]]]] = defaultdict(list)
    for tier in tiers:
        layer = LAYER.fullmatch(tier.name)
        kind = "words" if layer and layer["words"] else "turns" if not layer or layer["turns"] else "other"
        if told:
            kind = kind.replace("other", "turns") if spelling_key(tier.name) in told else "other"
        speaker = tier.participant or as_name(layer["speaker"] if layer else tier.name)
        entries = [
            Entry(file.at(), text, span, speaker)
            for start, end, label in tier.intervals
            if (text := " ".join((as_transcript(label) or "").split())) and (span := read_span(file.at(), start, end))
        ]
        found[kind] += [(tier, entries)] * bool(entries)
    taken = "turns" if found["turns"] else "words"
    for tier, _ in (each for kind, own in found.items() if kind != taken for each in own):
        file.account.add("tier", tier.name, file.at())
    _refuse_layers(file, found[taken])
    if taken == "words":
        words = (e for _, entries in found[taken] for e in entries if e.text not in PAUSES)
        by_speaker: dict[str, list[Heard]] = defaultdict(list)
        for word in words:
            by_speaker[word.speaker or ""].append(Heard(word.text, word.start, word.end, word.speaker))
        turns = spoken(file, by_speaker or {"": []})
    else:
        turns = [entry for _, entries in found[taken] for entry in entries]
    for turn in turns:
        turn.channel = None
    return sorted(turns, key=lambda turn: turn.start)


def _refuse_layers(file: File, tiers: list[tuple[Tier, list[Entry]]]) -> None:
    """Two people never start and stop together throughout."""
    first: dict[object, str] = {tier.name: tier.name for tier, _ in tiers}
    for tier, entries in tiers:
        other = first.get(tier.parent) or first.setdefault(tuple(entry.span for entry in entries), tier.name)
        if other != tier.name:
            problem = f"the tiers {listed([other, tier.name])} describe the same speech, which would count twice."
            file.at().fault("", f"{problem} Name the tiers to read with --speakers.")
