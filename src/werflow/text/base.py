"""What every normaliser offers."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from werflow.core.component import Component
from werflow.core.session import Session
from werflow.text.marks import NIST_MARKS, bounded, read_marked
from werflow.text.reading import Reading, Side

__all__ = ["Normalizer", "Side"]

DERIVED = ("words", "reading", "steps")


class Normalizer(Component):
    version: ClassVar[int] = 1
    """Raised whenever the same texts can give other counts."""
    marks: ClassVar[dict[str, re.Pattern[str]]] = NIST_MARKS
    """For each side, the marks that it honours."""

    def __init_subclass__(cls, **keywords: Any) -> None:
        """A class that overrides only `words` has the last say in the `reading` and `steps` that it inherits."""
        super().__init_subclass__(**keywords)
        depth = {name: next(n for n, base in enumerate(cls.__mro__) if name in vars(base)) for name in DERIVED}
        inherited_reading, inherited_steps = cls.reading, cls.steps

        def reading(self: Normalizer, text: str, side: Side) -> Reading:
            return inherited_reading(self, text, side).reworded(self.words(text, side))

        def steps(self: Normalizer, text: str, side: Side) -> dict[str, list[str]]:
            return inherited_steps(self, text, side) | {cls.__name__: self.words(text, side)}

        for method in (reading, steps):
            name = method.__name__
            if depth["words"] < depth[name] and getattr(cls, name) is not getattr(Normalizer, name):
                setattr(cls, name, method)

    def for_sessions(self, sessions: Sequence[Session]) -> list["Normalizer"]:
        """The normaliser for each session's reference and hypotheses, where that depends on its language."""
        return [self] * len(sessions)

    def reading(self, text: str, side: Side) -> Reading:
        """The words, with all other ways to read them."""
        return read_marked(text, side, self.marks, lambda speech: Reading(self.words(speech, side)))

    def reference(self, session: Session) -> Reading:
        """The reading of a session's reference, in which the turns' times bound what an unknown span may hide."""
        read = partial(self.reading, side="reference")
        return bounded(read(session.text), session.turns, read)

    @abstractmethod
    def words(self, text: str, side: Side) -> list[str]:
        """The words that are scored, from the whole text of a session."""

    def steps(self, text: str, side: Side) -> dict[str, list[str]]:
        """The words after each named step, in order; the last are those of `words`."""
        return {"as written": text.split(), "normalised": self.words(text, side)}
