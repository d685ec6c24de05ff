"""Speakers' labels: what could be one, and what shows that it is."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from werflow.core.roles import names_a_part
from werflow.core.values import spelling_key
from werflow.formats.entry import Entry
from werflow.formats.typed.stamps import BARE, ENCLOSED, WALL_CLOCK, are_stamps
from werflow.text.marks import is_known_tag

if TYPE_CHECKING:
    from regex import Pattern

Form = Literal["colon", "stamp", "brackets", "sign", "alone"]

WORD = r"[\w.'’@/#-]{0,30}"
NAME = (
    rf"(?P<name>(?:[^\W\d_]{WORD},?(?: [\w#-]{WORD}){{0,4}}|(?:\d\d?|\+\d[\d ()-]{{6,18}})(?=: ))"
    r"(?: \([^()\d]{1,30}\)| \[[^][\d]{1,30}\])?)"
)
ANY_NAME = r"(?P<name>[^\s:：\[<*][^:：\t]{0,48}(?<=\S))"
BULLET = r"(?:>> ?|[-•] |\[\d{1,4}\] |\d{1,4}(?:[.)] |\t))?"
OPEN, CLOSE, TEXT = rf"{BULLET}[*_\[<]{{0,2}}", r"[*_\]>]{0,2}", r"(?P<text>.*)"
STAMP = rf"{WALL_CLOCK}|{ENCLOSED}"
FORMS: dict[Form, str] = {
    # `Ann: hello`, also with a stamp before the colon. A meeting's guests may call themselves anything.
    "colon": rf"(?:{OPEN}{NAME}{CLOSE}(?: {{0,3}}(?P<stamp>{STAMP}|(?<= ){BARE}(?=:\s|:$)))?"
    rf"[ \u202f\u2009]?[:：](?!(?<=\d:)\d|\d\]|//)(?:\*\*)?|{ANY_NAME}:(?: |$)){TEXT}",
    # `Ann  0:05`, with the words on the next line or after a wide gap.
    "stamp": rf"{OPEN}{NAME}{CLOSE}"
    rf"(?:\s{{0,8}}(?P<stamp>{STAMP})\s*|\s{{1,8}}(?:[|•–—-] )?(?P<stamp>{BARE}(?: [AP]M$)?)(?:$|\s)){TEXT}",
    "brackets": rf"[\[(<](?:{NAME}|(?P<name>Speaker:\d\d?))[\])>]{TEXT}",
    # `Ann - hello`, a tab after the name, and `Q. hello`.
    "sign": rf"{BULLET}(?:{NAME}(?:\t| (?:[-–—|]|[-=]>) |[>;] )|(?P<name>[QA])[.)] ){TEXT}",
    "alone": rf"(?:\*\*)?{NAME}(?<![.,])(?:\*\*)?(?P<text>)",
}
CLAUSE = re.compile(
    r"(?i)^(?:the|an?) |\b(?:is|are|was|were|said|says|you|we|they|my|your|this|it|here|i(?= ))\b|[.?!] .* "
)
"""No name has these words."""
EVERYDAY = re.compile(
    r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|(?:option|step|number|item|line|page|part)(?: \w+)?"
    r"|note|reminder|warning|example|remember|first|second|third|at|yes|yeah|yep|no|nope|ok|okay|right|sure|well|so|oh"
    r"|hello|hi|hey|bye|goodbye|thanks?(?: you)?|sorry|please|great|good|fine|alright|correct|and|but"
    r"|zero|one|two|three|four|five|six|seven|eight|nine|ah|u[hm]+|m+-?h+m+|hmm"
)
"""Words that often open a line of speech, so that it proves nothing if they come back."""
WITHIN = re.compile(r"(?<=\s)(?<!\bthe )[^\W\d_a-z][\w'’-]{0,30}(?: \d\d?)?(?=: )")
LIST_NUMBER = re.compile(r"(\d+)[.)](?:\s+|$)")
TURNS_THAT_SHOW = 3


class Label(NamedTuple):
    form: Form
    name: str
    key: str
    """The same for `ANN` and `Ann`."""
    stamp: str | None
    text: str


@dataclass(slots=True, eq=False)
class Line:
    entry: Entry
    text: str
    paragraph: int
    label: Label | None
    """What it would have, if the text as a whole shows that."""
    stamp: str | None = None
    speaker: str | None = None


Labels = dict[Line, Label]


@cache
def _patterns() -> "list[tuple[Form, Pattern[str]]]":
    import regex  # In `re`, vowel signs and loose accents are no part of a word.

    return [(form, regex.compile(pattern)) for form, pattern in FORMS.items()]


def candidate(line: str, only: Form | None = None) -> Label | None:
    """The line, split as if it had a label."""
    for form, pattern in _patterns():
        if only in (form, None) and (found := pattern.fullmatch(line)) and (key := _key(form, found["name"])):
            return Label(form, found["name"], key, found.groupdict().get("stamp"), found["text"].strip())
    return None


@lru_cache(4096)
def _key(form: Form, name: str) -> str | None:
    """None unless it could be a name. Without a colon, it must look like one."""
    key = spelling_key(name)
    if not all(map(is_titled, parts := re.split(r" [-–—|>;] ", name))) and parts[1:]:
        return None
    if form == "colon" or names_a_part(name):
        return key
    is_speech = EVERYDAY.fullmatch(key) or not is_titled(name) or is_known_tag(f"[{name}]") or CLAUSE.search(name)
    return None if is_speech else key


def is_clause(name: str) -> bool:
    """`The number is` and `so` are, but not `IT Support`."""
    words = re.split(r" [(\[]", name)[0].split()
    if name.islower() and EVERYDAY.fullmatch(name):
        return True
    return any(map(str.islower, words[1:])) and bool(len(words) > 5 or CLAUSE.search(name)) and not names_a_part(name)


def list_numbers(lines: Sequence[str]) -> list[str]:
    """What each line starts with, if they count 1, 2, 3 as a numbered list does."""
    numbers = [LIST_NUMBER.match(line) for line in lines]
    is_list = len(lines) > 1 and all(each and each[1] == str(n) for n, each in enumerate(numbers, 1))
    return [each[0] for each in numbers if each and is_list]


def is_titled(name: str) -> bool:
    """`Ann Lee` and `Call centre agent` are, but not `Two things`."""
    words = re.split(r" [(\[]", name)[0].split() or ["-"]
    return not (words[0].islower() or words[-1].islower()) or (len(words) > 1 and names_a_part(words[-1]))


def with_own_lines(lines: list[Line], told: Collection[str]) -> list[Line]:
    """`Agent: hi Customer: hello` is two turns. On the only line of a text, any name may start one."""
    split = []
    for line in lines:
        starts = [0]
        if (label := line.label) and label.form == "colon" and ": " in label.text:
            found = WITHIN.finditer(line.text, len(line.text) - len(label.text))
            starts += [at.start() for at in found if len(lines) == 1 or names_a_part(at[0]) or at[0].casefold() in told]
        texts = [line.text[start:end].strip() for start, end in pairwise([*starts, None])] if starts[1:] else []
        split += [replace(line, text=text, label=candidate(text)) for text in texts] or [line]
    return split


def judged(lines: list[Line], told: Collection[str], are_expected: bool) -> tuple[Labels, Labels]:
    """The lines that are shown to have a label, and those that are in doubt. A text has labels of one form."""
    forms = dict.fromkeys(line.label.form for line in lines if line.label)
    readings = (_judged_as(form, lines, told, are_expected) for form in forms)
    return max(readings, key=lambda each: (len(each[0]), len(each[1])), default=({}, {}))


def _judged_as(form: Form, lines: list[Line], told: Collection[str], are_expected: bool) -> tuple[Labels, Labels]:
    own = _candidates(form, lines, told)
    if not own:
        return {}, {}
    labels = list(own.values())
    times = [stamp for line, label in own.items() if (stamp := line.stamp or label.stamp)]
    # Stamps speak for labels only if every label has one, and no line of mere speech.
    is_stamped = len(times) == len(own) >= sum(bool(line.stamp) for line in lines) and are_stamps(times)
    is_stamped &= len(times) > 1 or any(label.stamp for label in labels)
    is_sure = is_stamped or any(names_a_part(label.name) or label.key in told for label in labels)
    opens, is_throughout = lines[0] in own, _is_throughout(form, own, lines)
    speakers = _shown_speakers(labels, told, is_stamped)
    if are_expected and (form == "colon" or is_throughout or speakers):
        speakers = {label.key for label in labels}
    labelled = {line: label for line, label in own.items() if label.key in speakers}
    if form == "colon":
        is_open = bool(labelled) or opens or len(own) >= max(2, len(lines) / 2)
    else:
        # Speech has these forms more often, so they must be the text's habit.
        is_habit = len(labelled) >= max(2, len(lines) / 4) and (opens or is_sure)
        is_habit |= is_stamped and len(speakers) > 1
        if not is_habit and not (opens and is_sure and (form not in ("alone", "stamp") or is_stamped)):
            labelled = {}
        is_open = bool(labelled) or is_throughout
        is_brief = len(labelled) < TURNS_THAT_SHOW * len(speakers) and not are_expected
        is_lone = len(speakers) == 1 and not (is_stamped or are_expected or told)
        if form == "alone" and (is_lone or (is_brief and not (is_sure or is_throughout))):
            labelled = {}  # Short answers stand alone too.
    return labelled, {line: label for line, label in own.items() if is_open and line not in labelled}


def _candidates(form: Form, lines: list[Line], told: Collection[str]) -> Labels:
    own: Labels = {}
    for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        label = line.label and (line.label if line.label.form == form else candidate(line.text, form))
        if not label:
            continue
        # A name on a line of its own is followed by words, which may look like a name themselves.
        is_role = form == "alone" and after and after.label and names_a_part(after.text)
        if form != "alone" or (after and before not in own and not (line.stamp and after.stamp) and not is_role):
            own[line] = label
    counts = Counter(label.key for label in own.values())
    return {line: x for line, x in own.items() if counts[x.key] > 1 or x.key in told or not is_clause(x.name)}


def _is_throughout(form: Form, own: Labels, lines: list[Line]) -> bool:
    """Whether each paragraph opens with a name on a line of its own, or else each line with a label."""
    openers = [next(block) for _, block in groupby(lines, lambda line: line.paragraph)] if form == "alone" else lines
    return list(own) == openers and len({label.key for label in own.values()}) > 1


def _shown_speakers(labels: Sequence[Label], told: Collection[str], are_stamped: bool) -> set[str]:
    """The keys of those that are a role, have time stamps, or take turns."""
    turns = Counter(key for key, _ in groupby(label.key for label in labels))
    names = {label.key: label.name for label in labels}
    in_small_letters = all(name.islower() for name in names.values())

    def is_shown(key: str) -> bool:
        if key in told or names_a_part(names[key]):
            return True
        if EVERYDAY.fullmatch(key) or is_clause(names[key]):
            return False
        is_name = in_small_letters or is_titled(names[key])
        # Where one of only two comes back, the other must have spoken in between.
        answers = len(turns) == 2 and turns.total() > 2 and (is_name or turns[key] > 1)
        own_turns = turns[key] if len(turns) > 1 else len(labels) * is_name
        return (are_stamped and is_name) or answers or own_turns >= TURNS_THAT_SHOW

    return set(filter(is_shown, names))
