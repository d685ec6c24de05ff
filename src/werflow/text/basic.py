"""Case and punctuation only, for any language."""

import unicodedata
from functools import cache
from typing import TYPE_CHECKING

from werflow.text.base import Normalizer, Side
from werflow.text.marks import BASIC_MARKS
from werflow.text.markup import without_markup

if TYPE_CHECKING:
    from regex import Pattern

UNSPACED = "".join(rf"\p{{{script}}}" for script in ("Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"))
"""Scripts that do not mark where words end."""


@cache
def patterns() -> "tuple[Pattern[str], Pattern[str], Pattern[str]]":
    import regex

    return (
        # Joiners, soft hyphens and variation selectors change only how a word is drawn.
        regex.compile(r"[[\p{Cf}\p{Variation_Selector}]--\u200b]", regex.V1),
        regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"),
        regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^{UNSPACED}]+"),
    )


def folded(text: str) -> str:
    # Capital İ folds to `i` with a second dot, which lower-case Turkish does not have.
    text = unicodedata.normalize("NFKC", text.replace("\u02bc", "'")).casefold().replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", text)


def plain_words(text: str, split_unspaced: bool = True) -> list[str]:
    invisible, word, unit = patterns()
    words: list[str] = word.findall(folded(invisible.sub("", text)))
    return [part for whole in words for part in unit.findall(whole)] if split_unspaced and not text.isascii() else words


class BasicNormalizer(Normalizer):
    version = 2
    marks = BASIC_MARKS

    split_unspaced: bool = True
    """Count each character of Chinese, Japanese, Thai, Lao, Khmer and Burmese as a word."""

    def words(self, text: str, side: Side) -> list[str]:
        return plain_words(without_markup(text), self.split_unspaced)

    def steps(self, text: str, side: Side) -> dict[str, list[str]]:
        return {
            "as written": text.split(),
            "markup": without_markup(text).split(),
            "case and punctuation": self.words(text, side),
        }
