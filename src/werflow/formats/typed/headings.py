"""What stands above and around a dialogue: titles, fields such as `Date: 3 May`, and notices."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, takewhile

from werflow.core.roles import names_a_part
from werflow.formats.typed.labels import Line, is_titled
from werflow.formats.typed.stamps import LEADING

MARK = re.compile(
    r"(?:(?:(?:audio|file|call|job|order|project|recording|agent|customer|client|total|number of) ){0,2}"
    r"(?:date|time|duration|length|title|file|name|filename|id|language|location|speakers|quality|project|comments)"
    r"|(?:job|order|call) (?:number|no\.?|ref|reference)"
    r"|subject|participants|transcriber|transcribed by|recording|queue|disposition)\s?:.*"
    r"|(?:\w+ ){0,2}transcript(?:ion)?(?: (?:of|for) .{1,60}| ?[:–-].{0,60})?"
    r"|audio file|.{1,80}\.(?:wav|mp3|m4a|mp4|flac)|.{1,100}-meeting recording|.{1,80} started transcription",
    re.IGNORECASE,
)
"""Lines that only a heading has."""
RULE = re.compile(r"[-=_*]{3,}")
END = r"(?i:end of (?:the )?(?:transcript|audio|call|recording|file)|(?:recording|file) ends)"
NOTICE = re.compile(
    rf"[\W\d]*[\[(*-] ?{END}[\W\d]*|(?=[A-Z]){END}\.?|Transcribed by \S+|Page \d+ of \d+"
    r"|\S.{0,60} (?:started|stopped) transcription"
)
MOST_LINES = 40


def heading_length(lines: Sequence[Line]) -> int:
    """The paragraphs at the top that have a line which only a heading has, up to the first sure turn."""
    counts = Counter(line.label.key for line in lines if line.label)

    def is_turn(line: Line) -> bool:
        label = line.label
        is_speaker = label and (label.stamp or names_a_part(label.name) or counts[label.key] > 1)
        return bool(LEADING.match(line.text) or is_speaker)

    top = list(takewhile(lambda line: not is_turn(line), lines[: min(MOST_LINES, len(lines) - 1)]))
    # `Agent: Sam Lee` is no turn where it has such lines on both sides, in a block of short fields.
    block = list(takewhile(lambda line: line.paragraph == lines[0].paragraph, lines[:MOST_LINES]))
    marked = [index for index, line in enumerate(block) if MARK.fullmatch(line.text)]
    if len(block) < len(lines) and marked and marked[0] < len(top) < marked[-1]:
        between = [line for line in block[: marked[-1]] if is_turn(line)]
        if all(line.label and not line.label.stamp and _is_value(line.label.text) for line in between):
            top = [*block[: marked[-1]], *takewhile(lambda line: not is_turn(line), lines[marked[-1] : MOST_LINES])][
                : len(lines) - 1
            ]
    length = reached = 0
    for paragraph, own in ((number, list(own)) for number, own in groupby(top, lambda line: line.paragraph)):
        marks = [index for index, line in enumerate(own, reached + 1) if MARK.fullmatch(line.text)]
        reached += len(own)
        if marks:
            is_apart = lines[reached].paragraph != paragraph and not own[-1].text.endswith((".", "?", "!"))
            length = reached if is_apart else marks[-1]
        elif any(line.label and line.label.form == "colon" for line in own):
            break
    return length


def _is_value(text: str) -> bool:
    return 0 < len(text.split()) < 5 and text[-1] not in ".?!,"


def may_be_fields(lines: Sequence[Line], start: int) -> int:
    """How many lines from `start` on, such as `Agent: Sam Lee`, could be more of the heading as well as turns."""
    values = _block_of_fields(lines[start:])
    is_attached = lines[start - 1].paragraph == lines[start].paragraph
    return len(values) if is_attached or (len(values) > 1 and all(map(is_titled, values))) else 0


def top_in_doubt(lines: Sequence[Line], labelled: Sequence[Line], doubtful: Sequence[Line]) -> int:
    """How many lines above a dialogue could be a heading that has no line of a known kind."""
    if not labelled:
        return 0
    block = len(_block_of_fields(lines))
    return max(lines.index(labelled[0]), block if doubtful and doubtful[0] in lines[:block] else 0)


def _block_of_fields(lines: Sequence[Line]) -> list[str]:
    """The values, if the first of several paragraphs is all short fields, each of another name."""
    block = list(takewhile(lambda line: line.paragraph == lines[0].paragraph, lines))
    labels = (line.label for line in block if line.label and line.label.form == "colon")
    values = {label.key: label.text for label in labels if _is_value(label.text)}
    return list(values.values()) if len(values) == len(block) < len(lines) else []
