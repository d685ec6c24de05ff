"""A user's list of terms, such as product names, and where they occur."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from werflow.core.errors import InputError
from werflow.formats.lines import filled_lines
from werflow.text.base import Normalizer
from werflow.text.reading import Reading, Words
from werflow.text.spacing import letters


def read_terms(path: Path) -> list[str]:
    """One term a line; a term may have several words."""
    if not (terms := list(dict.fromkeys(" ".join(line.split()) for _, line in filled_lines(path)))):
        raise InputError(f"terms: {path} is empty. Give one term a line.")
    return terms


def _other_ways(term: Reading) -> Iterator[Words]:
    """`Wi-Fi` is also `wifi` and `Wi-Fi's`. A term is never split, or `ISA` would be found in `is a`."""
    words = term.words
    if term.rules and words:
        others = [other for other in term.alternatives(range(len(words))) if other.start < other.end]
        ways = [(*words[: other.start], *other.words, *words[other.end :]) for other in others]
        for *start, last in (words, ["".join(map(letters, words))], *ways):
            yield from ((*start, last), (*start, f"{last}'s"))


class Terms:
    """Terms that normalise to the same words are one term, under the first spelling."""

    def __init__(self, terms: Iterable[str], normalizer: Normalizer) -> None:
        self._spellings: dict[Words, str] = {}
        self._lengths: dict[str, set[int]] = {}
        self.names: list[str] = []
        others: dict[Words, str] = {}
        for term in terms:
            words = tuple(normalizer.words(term, "reference"))
            if words and self._spellings.setdefault(words, term) != term:
                continue
            self.names.append(term)
            for way in _other_ways(normalizer.reading(term, "reference")):
                others.setdefault(way, term)
        self._spellings = others | self._spellings
        for words in filter(None, self._spellings):
            self._lengths.setdefault(words[0], set()).add(len(words))

    def find(self, words: Sequence[str]) -> Iterator[tuple[str, range]]:
        if not self._lengths:
            return
        for start, word in enumerate(words):
            if lengths := self._lengths.get(word):
                spans = (range(start, start + length) for length in sorted(lengths) if start + length <= len(words))
                # Of two ways to say a term, the longer one counts.
                found = {self._spellings.get(tuple(words[start : span.stop])): span for span in spans}
                yield from ((term, span) for term, span in found.items() if term)


@dataclass(frozen=True)
class TermList:
    terms: list[str]
    _normalized: list[tuple[Normalizer, Terms]] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path | None) -> Self:
        return cls(read_terms(path) if path else [])

    def under(self, normalizer: Normalizer) -> Terms:
        """Normalised once for each language. A user's normaliser need not be hashable."""
        for known, terms in self._normalized:
            if not self.terms or known.identity() == normalizer.identity():
                return terms
        self._normalized.append((normalizer, Terms(self.terms, normalizer)))
        return self._normalized[-1][1]
