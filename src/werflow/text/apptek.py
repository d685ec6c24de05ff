"""The released scorer of AppTek Call-Center Dialogues, step by step."""

import hashlib
import json
import re
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from werflow.core.errors import InputError
from werflow.text.base import Normalizer, Side
from werflow.text.mappings import FILE_NAME, read_mappings
from werflow.text.substitution import Replacements
from werflow.text.whisper import whisper_steps, whisper_words

REMOVED: dict[Side, re.Pattern[str]] = {
    "reference": re.compile(r"\b\w++~(?!\w)"),
    "hypothesis": re.compile(r"oh(?<=\boh)\b"),
}
SPACE_BETWEEN_DIGIT_WORDS = re.compile(r"(?<!\S)(\d++) (?=\d++(?!\S))")


def without_punctuation(text: str) -> str:
    for character in set(text):
        if unicodedata.category(character).startswith("P"):
            text = text.replace(character, "")
    return " ".join(text.split())


class AppTekNormalizer(Normalizer):
    unkeyed: ClassVar[frozenset[str]] = frozenset({"mappings", "dataset_dirs"})

    mappings: Path | None = None
    """The dataset's `word_mappings.py`, or JSON pairs."""
    dataset_dirs: tuple[Path | None, ...] = ()
    """Without `mappings`, the first folder given holds the table, though perhaps only after a download."""
    join_digits: bool = True
    """Join each run of digit-only words into one, as the pinned revision of the scorer does."""

    @property
    def table_file(self) -> Path:
        if path := self.mappings or next((folder / FILE_NAME for folder in self.dataset_dirs if folder), None):
            return path
        raise InputError(
            f"The apptek normaliser needs the dataset's {FILE_NAME}, or its table as JSON pairs. "
            "Give it as `--mappings FILE` to `werflow score`, or as `mappings=FILE` to a run."
        )

    def input_files(self) -> list[Path]:
        return [self.table_file]

    def identity(self) -> dict[str, Any]:
        """With the table's hash, so that `werflow compare` can tell two tables apart."""
        table = json.dumps(list(read_mappings(self.table_file).items()))
        return super().identity() | {"mappings_sha256": hashlib.sha256(table.encode()).hexdigest()}

    @cached_property
    def substitute(self) -> Replacements:
        try:
            return Replacements(read_mappings(self.table_file))
        except (re.error, IndexError) as error:
            raise InputError(f"{self.table_file} has a replacement with a bad backslash escape: {error}") from None

    def words(self, text: str, side: Side) -> list[str]:
        return self.mapped(self.joined(whisper_words(REMOVED[side].sub("", text))))

    def steps(self, text: str, side: Side) -> dict[str, list[str]]:
        cleaned = REMOVED[side].sub("", text)
        steps = {"as written": text.split(), "broken-off words and oh": cleaned.split(), **whisper_steps(cleaned)}
        joined = self.joined(next(reversed(steps.values())))
        if self.join_digits:
            steps["digit runs"] = joined.split()
        return {**steps, "word mappings": self.mapped(joined)}

    def joined(self, words: list[str]) -> str:
        text = " ".join(words)
        return SPACE_BETWEEN_DIGIT_WORDS.sub(r"\1", text) if self.join_digits else text

    def mapped(self, text: str) -> list[str]:
        return self.substitute(without_punctuation(text.lower())).split()
