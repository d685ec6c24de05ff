"""What stands above and around a dialogue: titles, fields such as `Date: 3 May`, and notices."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, takewhile

from werflow.core.roles import names_a_part
from werflow.formats.typed.labels import EVERYDAY, Line, is_titled
from werflow.formats.typed.stamps import LEADING

MARK = re.compile(
    r"(?:(?:(?:audio|file|call|job|order|project|recording|agent|customer|client|total|number of) ){0,2}"
    r"(?:date|time|duration|length|title|file|name|filename|id|language|location|speakers|quality|project|comments)"
    r"|(?:job|order|call) (?:number|no\.?|ref|reference)"
    r"|subject|participants|transcriber|transcribed by|recording|queue|disposition)\s?:.*"
    r"|(?:\w+ ){0,2}transcript(?:ion)?(?: (?:of|for) .{1,60}| ?[:–-].{0,60})?"
    r"|audio file|summary keywords|speakers"
    r"|.{1,80}\.(?:wav|mp3|m4a|mp4|flac)|.{1,100}-meeting recording|.{1,80} started transcription",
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
        start, reached = reached, reached + len(own)
        has_sentence = any(line.text.endswith((".", "?", "!")) for line in own if not MARK.fullmatch(line.text))
        if has_sentence or lines[reached].paragraph == paragraph:
            # It runs on into speech, so each line must speak for itself.
            sure = len(list(takewhile(_is_never_said, own)))
            return start + sure if sure else length
        if any(MARK.fullmatch(line.text) for line in own):
            length = reached
        elif any(line.label and line.label.form == "colon" for line in own):
            break
    return length


def _is_never_said(line: Line) -> bool:
    """`Date: 3 May`, but not `Time: half past nine is when we open`."""
    value = line.text.partition(":")[2].split()
    is_prose = len(value) > 2 and sum(word.isalpha() and word.islower() for word in value) > len(value) / 2
    return bool(MARK.fullmatch(line.text)) and not is_prose


def _is_value(text: str) -> bool:
    return 0 < len(text.split()) < 5 and text[-1] not in ".?!,"


def may_be_fields(lines: Sequence[Line], start: int) -> int:
    """How many lines from `start` on, such as `Agent: Sam Lee`, could be more of the heading as well as turns."""
    values = _block_of_fields(lines[start:])
    is_attached = start > 0 and lines[start - 1].paragraph == lines[start].paragraph
    are_names = all(is_titled(value) and not EVERYDAY.fullmatch(value.casefold()) for value in values)
    # A turn is seldom followed by another of the same speaker.
    speaks_again = len({line.label and line.label.key for line in lines[start : start + 2]}) == 1
    return len(values) if is_attached or (are_names and (len(values) > 1 or (start and speaks_again))) else 0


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
