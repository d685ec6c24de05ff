"""What the cells made of one session."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from werflow.core.session import Session
from werflow.scoring.counts import Counts

_MARKUP = re.compile(r"\[[^\[\]]*\]|<[^<>]*>")
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u9fff]+")


def rough_words(text: str) -> list[str]:
    """Enough to tell one call from another, at a fraction of a normaliser's cost. Unspaced scripts go by character."""
    return _WORD.findall(_MARKUP.sub(" ", text).casefold())


@dataclass(frozen=True)
class Outcomes:
    session: Session
    counts: Sequence[Counts]
    """Of each cell."""
    text: str
    """What the cell that is best on most sessions wrote. A broken reference would make a poor cell look best here."""
    witness: Counts
    """That cell's counts."""

    @property
    def ref_words(self) -> int:
        return self.witness.ref_words

    @cached_property
    def errors(self) -> int:
        """Of the cell that did best here."""
        return min(counts.errors for counts in self.counts)

    @property
    def wer(self) -> float:
        return 100 * self.errors / max(self.ref_words, 1)
