"""One session's alignment as the page's scripts read it (templates/scripts/alignment.js), in lines of JSON."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from pydantic_core import to_json

from werflow.core.session import Turn
from werflow.core.transcript import Segment
from werflow.scoring.aligned import Aligned
from werflow.scoring.aligner.step import Kind
from werflow.scoring.reference import Reference
from werflow.scoring.timeline import counterparts, raw_times
from werflow.text.origins import Origin

KINDS = get_args(Kind)


class Part(NamedTuple):
    """A turn or a segment."""

    raw_words: int
    start: float
    end: float
    speaker: str | None
    exact: bool
    """Whether its words have times of their own."""


class Text(NamedTuple):
    raw: str
    origins: list[int]
    parts: list[Part]
    times: list[float] | None
    """The start of each raw word. Without it, the words of a part share its length evenly."""


def reference_line(reference: Reference) -> str:
    text = _text(reference.raw_words, reference.origins, reference.session.turns)
    return to_json([reference.words, text]).decode()


def cell_lines(aligned: Aligned) -> tuple[str, str]:
    """Its steps, which with the reference are all that a search needs, and its raw text."""
    text = _text(aligned.raw_words, aligned.origins, aligned.segments or ())
    return to_json(list(_steps(aligned))).decode(), to_json(text).decode()


def _steps(aligned: Aligned) -> Iterator[list[object]]:
    """The hypothesis is the reference but for these. `said` and `written` are left out where they repeat the words."""
    done, reference, hypothesis = 0, aligned.reference.words, aligned.words
    for kind, start, end, hyp_start, hyp_end, said, written, reason in aligned.steps:
        words = hypothesis[hyp_start:hyp_end]
        plain = not reason and said == " ".join(reference[start:end]) and written == " ".join(words)
        yield [KINDS.index(kind), start - done, end - start, words, *(() if plain else (said, written, reason))]
        done = end


def _text(raw: list[str], origins: list[Origin], parts: Sequence[Turn | Segment]) -> Text:
    split = [part.text.split() for part in parts]
    counts, own = list(map(len, split)), [word for words in split for word in words]
    if not own:
        parts, counts = (parts, counts) if not raw else ((), [])
    places: Sequence[int] = range(len(raw))
    if own and own != raw:
        # A dataset may keep its reference apart from its turns, in slightly other words.
        places, numbers = counterparts(raw, own), [n for n, count in enumerate(counts) for _ in range(count)]
        found = Counter(numbers[place] for place in places)
        counts = [found[number] for number in range(len(parts))]
    times = None
    if any(part.words for part in parts):
        starts = [round(start, 2) for part in parts for start, _ in raw_times(part)]
        times = [starts[place] for place in places]
    described = [
        Part(count, round(part.start, 2), round(part.end, 2), _speaker(part), bool(part.words))
        for part, count in zip(parts, counts, strict=True)
    ]
    return Text(" ".join(raw), list(_irregular(origins)), described, times)


def _irregular(origins: list[Origin]) -> Iterator[int]:
    """For each scored word that is not just the next raw word: how many were, and its offset and extent from there."""
    expected = done = 0
    for position, (_, first, last) in enumerate(origins):
        if not first == last == expected:
            yield from (position - done, first - expected, last - first)
            done = position + 1
        expected = last + 1


def _speaker(part: Turn | Segment) -> str | None:
    role = part.role if isinstance(part, Turn) else None
    name = f"speaker {part.speaker}" if part.speaker and part.speaker.isdigit() else part.speaker
    return f"{name} ({role})" if name and role and role != name else name or role
