"""The default normaliser, which counts spoken words in each session's language."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import field_validator

from werflow.core.language import language_code
from werflow.core.session import Session
from werflow.text.base import Normalizer, Side
from werflow.text.calls.spellings import Groups, read_spellings
from werflow.text.reading import Reading

if TYPE_CHECKING:
    from werflow.text.calls.reader import Reader


@lru_cache(maxsize=32)
def reader(language: str, spellings: Groups) -> "Reader":
    # These load tables and word lists, which planning has no use for.
    if language == "en":
        from werflow.text.calls.english.reader import EnglishReader

        return EnglishReader(spellings)
    from werflow.text.calls.other_languages import OtherReader

    return OtherReader(language, spellings)


class CallsNormalizer(Normalizer):
    version: ClassVar[int] = 3
    unkeyed: ClassVar[frozenset[str]] = frozenset({"spellings", "language"})

    spellings: Path | None = None
    """A file with spellings that count as the same on each line."""
    language: str | None = None
    """For sessions that name none. Without it their reference tells, and English is assumed."""

    _known_language = field_validator("language")(lambda name: name and language_code(name))

    @cached_property
    def groups(self) -> Groups:
        return read_spellings(self.spellings) if self.spellings else ()

    def input_files(self) -> list[Path]:
        return [self.spellings] if self.spellings else []

    def identity(self) -> dict[str, Any]:
        given = {"language": self.language, "spellings": [list(group) for group in self.groups]}
        return super().identity() | {key: value for key, value in given.items() if value}

    def for_sessions(self, sessions: Sequence[Session]) -> list[Normalizer]:
        from werflow.text.calls.evident_language import evident_languages

        named = [session.language or self.language for session in sessions]
        unnamed = [session.text for session, language in zip(sessions, named, strict=True) if not language]
        evident = iter(evident_languages(unnamed))
        return [self._for_language(language or next(evident)) for language in named]

    def _for_language(self, language: str) -> Normalizer:
        if language == (self.language or "en"):
            return self
        if language not in self._by_language:
            self._by_language[language] = self.model_copy(update={"language": language})
        return self._by_language[language]

    @cached_property
    def _by_language(self) -> dict[str, Normalizer]:
        return {}

    @property
    def _reader(self) -> "Reader":
        return reader(self.language or "en", self.groups)

    def reading(self, text: str, side: Side) -> Reading:
        return self._reader.read(text, side)

    def words(self, text: str, side: Side) -> list[str]:
        return self._reader.read(text, side).words

    def steps(self, text: str, side: Side) -> dict[str, list[str]]:
        return {
            "as written": text.split(),
            "case and punctuation": self._reader.bare_words(text),
            "spoken words": self._reader.read(text, side).words,
        }
