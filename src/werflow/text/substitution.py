"""Replacing whole words by a table, one entry after another, as jiwer's `SubstituteWords` does."""

import re
from collections.abc import Mapping

WORD = re.compile(r"\w+")


def vocabulary(text: str) -> set[str]:
    return set(WORD.findall(" ".join(set(text.split()))))


class Replacement:
    def __init__(self, key: str, value: str) -> None:
        literal = re.escape(key)
        # With the literal first, the search skips ahead instead of testing for a boundary at every character.
        self.pattern = re.compile(rf"{literal}(?<=\b{literal})\b")
        self.value = value
        self.needs, self.adds = vocabulary(key), vocabulary(value)
        self.may_fuse_words = not (WORD.match(key) and WORD.match(key[-1])) or "\\" in value
        self.pattern.sub(value, "")  # Refuses a bad escape now, not on the first text that holds the key.


class Replacements:
    def __init__(self, table: Mapping[str, str]) -> None:
        self.entries = [Replacement(key, value) for key, value in table.items()]

    def __call__(self, text: str) -> str:
        present = vocabulary(text)
        for entry in self.entries:
            if entry.needs <= present:
                text, count = entry.pattern.subn(entry.value, text)
                if count:
                    present |= vocabulary(text) if entry.may_fuse_words else entry.adds
        return text
