"""The words of a reference that were spoken, and the ways in which each may be read aloud."""

import re
from functools import cache
from typing import Any

TAG = re.compile(r"\[[^\[\]]{0,60}\]|<[^<>]{0,60}>|\{[^{}]{0,60}\}|IGNORE_?TIME_?SEGMENT_?IN_?SCORING")
NUMBER = re.compile(r"(?P<whole>\d+(?:,\d{3})*)(?P<ordinal>st|nd|rd|th)?")
MONEY = re.compile(r"([$£€])(\d[\d,]*)(?:\.(\d\d)\b|(\.\d+))?")
CURRENCIES = {"$": ("dollars", "cents"), "£": ("pounds", "pence"), "€": ("euros", "cents")}
SYMBOLS = str.maketrans({"%": " percent ", "&": " and ", "+": " plus ", "@": " at ", "’": "'"})
ABBREVIATIONS = {"mr": "mister", "mrs": "missus", "dr": "doctor drive", "st": "street saint", "ok": "okay"}
LONGEST_CARDINAL = 12
LONGEST_WORD = 200
"""Characters. Anything longer is not a word that someone said."""


def spoken_words(text: str) -> list[str]:
    """The words as written, without tags such as `[noise]` and without bare punctuation."""
    words = TAG.sub(" ", text).split()
    return [word for word in words if any(map(str.isalnum, word.translate(SYMBOLS)))]


def readings(word: str) -> list[str]:
    """Lower-case spellings of what the speaker may have said: 1984 is a year, a quantity or four digits."""
    if len(word) > LONGEST_WORD:
        return []
    word = word.lower().translate(SYMBOLS)
    if in_full := ABBREVIATIONS.get(word.strip(".,?!")):
        return in_full.split()
    if not NUMBER.search(word):
        return [word]
    styles = [(0, "zero"), (2, "oh"), (1, "zero"), (1, "oh")]
    return list(dict.fromkeys(_spell_numbers(phrase, *style) for phrase in _phrasings(word) for style in styles))


def _phrasings(word: str) -> list[str]:
    if money := MONEY.search(word):
        sign, whole, cents, fraction = money.groups()
        unit, subunit = CURRENCIES[sign]
        if cents and int(cents):
            return [f"{whole} {unit} and {cents} {subunit}", f"{whole} {unit} {cents}", f"{whole} {cents}"]
        return [f"{whole}{fraction or ''} {unit}", f"{whole}{fraction or ''}"]
    if ":00" in word:
        return [word.replace(":00", " "), word.replace(":00", " o'clock ")]
    return [word]


def _spell_numbers(phrase: str, group: int, zero: str) -> str:
    """`group` digits are read at a time; 0 reads a number whole."""

    def spell(match: re.Match[str]) -> str:
        digits = "".join(str(int(digit)) for digit in match["whole"].replace(",", ""))
        one_by_one = len(digits) > LONGEST_CARDINAL or digits.startswith("0")
        words = _inflect().number_to_words(digits, group=1 if one_by_one else group, zero=zero)
        return f" {_inflect().ordinal(words) if match['ordinal'] else words} "

    return NUMBER.sub(spell, re.sub(r"(?<=\d)\.(?=\d)", " point ", phrase))


@cache
def _inflect() -> Any:
    import inflect

    return inflect.engine()
