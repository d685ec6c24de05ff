"""Marks that say how to score a stretch: alternatives, optional words, and spans that nobody could write down."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from werflow.core.session import Turn
from werflow.text.markup import BRACKETS, SQUARE, is_event, is_markup
from werflow.text.reading import Alternative, Form, Reading, Side

UNKNOWN_WORDS = 25
"""The most that an unknown span lets through, unless it is a whole turn with times."""
WORDS_A_SECOND = 6
"""Faster than anyone talks."""

CHOICE = r"\{(?=[^{}]{0,400}[/{])(?:[^{}]|\{[^{}]{0,400}\}){1,400}+\}"
IGNORED = r"IGNORE_?TIME_?SEGMENT_?IN_?SCORING|ignore_?time_?segment_?in_?scoring"
EMPTY_BRACKETS = r"\(\( ?\)\)"
MASK = (
    r"[xX](?<![^\W\d].)(?:[xX]{2,}+|[xX](?=[-/.:][xX]{2})|(?<=[xX][-/.:].)[xX])(?![^\W\d])-?"
    r"|##++-?|\*(?<![\w*].)\*\*++(?![^\W\d])-?|██*+-?|REDACTED\b"
)
UNKNOWN_TAG = re.compile(
    r"(?!.*(?:speaker|noise|sound))"
    r"(?:\w+[ _-])?(?:inaudible|unintelligible|indiscernible|indistinct|unclear|unin|unk|unknown|oov|cross[ _-]?talk|"
    r"foreign|redacted|redaction|masked|removed|censored|bleep|pii|pci|phi)(?:[ _:,-][\w :.-]*)?/?|\?+"
)
PLACEHOLDER = re.compile(r"(?:[a-z]+[ _]){0,3}(?:name|number|address|email|ssn|dob|date_of_birth)(?:_\d+)?")
CAPITAL_PLACEHOLDER = re.compile(
    r"(?:[A-Z]+[ _]){0,2}(?:PERSON|LOCATION|CITY|ORGANI[SZ]ATION|DATE|TIME|PHONE|CARD|ACCOUNT|PIN|CVV|ZIP|POSTCODE)"
    r"(?:_\d+)?"
)
"""In small letters, `[phone]` is a sound."""
OPTIONAL = re.compile(r"\(-?[^\W\d]+(?:['-][^\W\d]+)*-?\)")

NIST_MARKS = {"reference": re.compile(f"{CHOICE}|{IGNORED}"), "hypothesis": re.compile(CHOICE)}
"""These are never speech, under any normaliser."""
BASIC_MARKS = NIST_MARKS | {"reference": re.compile(f"{CHOICE}|{IGNORED}|(?P<no_span>{SQUARE})")}
ALL_MARKS = NIST_MARKS | {"reference": re.compile(f"{CHOICE}|{IGNORED}|{EMPTY_BRACKETS}|{MASK}|{BRACKETS}")}

BRACKETED_WORDS = "words in square brackets"

Read = Callable[[str], Reading]


def read_marked(text: str, side: Side, marks: dict[str, re.Pattern[str]], read: Read) -> Reading:
    """The text between the marks is read piece by piece."""
    parts, position = [], 0
    for found in marks[side].finditer(text):
        if meaning := _meaning(found, lambda inner: read_marked(inner, side, marks, read)):
            parts += [read(text[position : found.start()]), meaning]
            position = found.end()
    last = read(text[position:])
    return Reading.joined([*parts, last], last.rules) if parts else last


def _meaning(found: re.Match[str], read: Read) -> Reading | None:
    mark, content = found[0], found[0][1:-1].strip().lower()
    if mark[0] == "{" and len(options := re.split(r"/(?![^{}]*\})", mark[1:-1])) > 1 and all(map(str.strip, options)):
        return _choice([read("" if option.strip() == "@" else option) for option in options], "a listed alternative")
    if _is_unknown(mark, content):
        return None if found.lastgroup == "no_span" else Reading.of(Form((), limit=UNKNOWN_WORDS))
    if mark[0] == "[" and re.search(r"[^\W\d_]", content) and not is_known_tag(mark):
        # Some corpora mark overlapping speech so, and others remarks.
        return _choice([Reading([]), read(mark[1:-1])], BRACKETED_WORDS)
    if (
        OPTIONAL.fullmatch(mark)
        and not is_markup(mark)
        and not found.string[max(found.start() - 1, 0) : found.start()].strip()
    ):
        return _choice([Reading([]), read(content)], "an optional word")
    return None


def is_known_tag(mark: str) -> bool:
    content = mark[1:-1].strip().lower()
    return is_event(content) or _is_unknown(mark, content)


def _is_unknown(mark: str, content: str) -> bool:
    if mark[0] == "(":
        # Round brackets also hold speech, such as `(unknown)`.
        return content in ("()", "( )") or (is_markup(mark) and bool(UNKNOWN_TAG.fullmatch(content)))
    is_placeholder = PLACEHOLDER.fullmatch(content) or CAPITAL_PLACEHOLDER.fullmatch(mark[1:-1])
    return mark[0] not in "[<{" or bool(is_placeholder or UNKNOWN_TAG.fullmatch(content))


def _choice(options: list[Reading], reason: str) -> Reading:
    """The first of the shortest is preferred, so that no reading costs less to lose than the reference counts."""
    preferred = min(options, key=lambda option: len(option.words))
    others = [words for option in options if option is not preferred for words in _ways(option)]
    form = Form(
        tuple(preferred.words),
        tuple(Alternative(0, len(preferred.words), words, reason) for words in dict.fromkeys(others) if words),
    )
    return Reading(preferred.words, [(0, form), *preferred.forms])


def _ways(option: Reading) -> Iterator[tuple[str, ...]]:
    yield tuple(option.words)
    for other in option.alternatives(range(len(option.words))):
        yield (*option.words[: other.start], *other.words, *option.words[other.end :])


def uncounted(text: str, read: Callable[[str, Side], Reading], side: Side) -> Iterator[tuple[str, str]]:
    """What stands in brackets and adds nothing to the number of words, with its kind."""
    for mark in re.findall(BRACKETS, text) if "[" in text or "<" in text or "(" in text or "{" in text else ():
        if re.search(r"[^\W_]", mark) and not (reading := read(mark, side)).words:
            yield "optional" if optional_words(reading) else "tag" if is_known_tag(mark) else "bracketed", mark


def optional_words(reading: Reading) -> list[str]:
    found = (other for _, form in reading.forms for other in form.alternatives if other.reason == BRACKETED_WORDS)
    return [word for other in found for word in other.words]


def bounded(reading: Reading, turns: tuple[Turn, ...], read: Read) -> Reading:
    """With each unknown span limited to what can be said in the time of its turn."""
    spans = [index for index, (_, form) in enumerate(reading.forms) if form.limit]
    limits = []
    for turn in turns if spans else ():
        part = read(turn.text)
        if count := sum(bool(form.limit) for _, form in part.forms):
            room = (
                math.ceil(WORDS_A_SECOND * (turn.end - turn.start) / count) if turn.end > turn.start else UNKNOWN_WORDS
            )
            limits += [min(room, UNKNOWN_WORDS) if part.words else room] * count
    if not spans or len(limits) != len(spans):
        return reading
    forms = reading.forms.copy()
    for index, limit in zip(spans, limits, strict=True):
        forms[index] = forms[index][0], Form((), limit=limit)
    return replace(reading, forms=forms)
