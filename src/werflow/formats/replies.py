"""Vendors' JSON. A YAML file in `conf/format` says, in JMESPath, where the words of each lie."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, PositiveFloat

from werflow.core import bundle, limits
from werflow.core.errors import InputError, WerflowError
from werflow.core.faults import shown
from werflow.core.transcript import Segment
from werflow.core.validation import validated
from werflow.formats.words import Heard, bare, in_segments, spelled_as

REASON = re.compile(r"err(?:ors?)?(?:_(?:message|msg|code))?|failure(?:_?reason|_detail)?|exception|detail", re.I)
NO_REASON = re.compile(r"false|none|null|0*\.?0*|\d*\.\d+", re.IGNORECASE)
STATUS = re.compile(r"(?:\w*job)?status", re.IGNORECASE)
UNFINISHED = re.compile(
    r"fail|err|time[d_ ]*out|cancel|reject|queued|pending|processing|running|waiting|in.progress|[45]\d\d$", re.I
)
PLAIN_KEYS = re.compile(r"[A-Za-z_]\w*(?: \|\| [A-Za-z_]\w*)*")
MOST_CHANNELS = 64
TELLING_OBJECTS = 100
"""A stream may open with empty results, which could be anybody's."""


class ReplyError(WerflowError):
    """A reply that holds no transcript: the job failed, has not ended, or the JSON is not the vendor's."""


def failure(job: Mapping[str, Any]) -> str | None:
    """What the fields say against there being a transcript."""
    reasons = {
        key: value
        for key, value in job.items()
        if REASON.fullmatch(key) and isinstance(value, str | dict | list | bool)
    }
    for key in sorted(reasons, key=lambda key: -len(str(reasons[key]))):
        if (reason := reasons[key]) and not NO_REASON.fullmatch(str(reason)) and not str(reason).isdecimal():
            return f"the job failed: {shown(reason.get('message', reason) if isinstance(reason, dict) else reason)}."
    status = next((str(value) for key, value in job.items() if STATUS.fullmatch(key)), "")
    return f"the job has no transcript: its status is {shown(status)}." if UNFINISHED.match(status) else None


@cache
def _search(expression: str | None) -> Callable[[Any], Any]:
    import jmespath

    return jmespath.compile(expression).search if expression else lambda _: None


def _each(expression: str | None, items: list[Any]) -> list[Any]:
    """Plain keys are looked up directly, which is ten times as fast for a call's thousands of words."""
    if not expression:
        return [None] * len(items)
    if not PLAIN_KEYS.fullmatch(expression):
        return list(_search(f"map(&({expression}), @)")(items))
    first, *others = expression.split(" || ")
    values = [item.get(first) for item in items]
    for key in others:
        values = [item.get(key) if value in (None, "") else value for item, value in zip(items, values, strict=True)]
    return values


class FieldPaths(BaseModel):
    """Where a turn or a word has its fields."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    text: str | None = None
    start: str | None = None
    end: str | None = None
    duration: str | None = None
    speaker: str | None = None
    channel: str | None = None
    words: str | None = None
    joins_previous: str | None = None
    joins_next: str | None = None


class Shape(BaseModel):
    """One shape of reply. docs/extending.md describes the keys."""

    model_config = FieldPaths.model_config

    fits: str
    many: bool = False
    yields_to_tables: bool = False
    job: str | None = None
    failure: str | None = None
    root: str = "@"
    turns: str = "[@]"
    turn: FieldPaths = FieldPaths()
    word: FieldPaths = FieldPaths()
    per_second: PositiveFloat = 1
    channels: str | None = None
    first_channel: int | None = 0
    turns_are_channels: bool = False
    speakers_by_start: str | None = None
    speaker_names: str | None = None
    nobody: str | None = None
    starts_again: bool = False
    not_in_words: re.Pattern[str] | None = None

    @cached_property
    def _expressions(self) -> list[str]:
        own = self.fits, self.job, self.failure, self.root, self.turns, self.channels
        parts = (value for part in (self.turn, self.word) for _, value in part)
        return list(filter(None, [*own, self.speakers_by_start, self.speaker_names, *parts]))

    def matches(self, objects: list[Any]) -> bool:
        try:
            return (self.many or len(objects) == 1) and any(map(_search(self.fits), objects[:TELLING_OBJECTS]))
        except ValueError:  # A function met a value of another type.
            return False

    def heard(self, objects: list[Any]) -> dict[str, list[Heard]]:
        """By channel: a letter, or a name where the reply does not tell their order."""
        reply = objects if self.many else objects[0]
        for job in (*objects, _search(self.job)(reply)):
            if isinstance(job, dict) and (reason := failure(job)):
                raise ReplyError(f"{reason} Fetch the transcript again.")
        if reason := _search(self.failure)(reply):
            raise ReplyError(str(reason))
        reply = _search(self.root)(reply)
        if not isinstance(turns := _search(self.turns)(reply), list):
            raise TypeError(f"`{self.turns}` is no list")
        named = _search(self.channels)(reply) or []
        labels = [str(label) for label in named] if isinstance(named, list) else []
        count = 0 if isinstance(named, list) else min(int(named), MOST_CHANNELS)
        channels: dict[str, list[Heard]] = {self._channel(label, labels): [] for label in labels}
        channels |= {side_letter(index): [] for index in range(count)}
        for channel, words in self._turns(reply, turns, labels):
            so_far = channels.setdefault(channel, [])
            if self.starts_again and so_far and words and _repeats(so_far[0], words[0]):
                so_far.clear()
            so_far += words
        if not any(word.text.strip() for words in channels.values() for word in words) and _has_text(objects):
            raise TypeError("its text is not where this vendor has it")
        return channels or {"A": []}

    def _turns(self, reply: Any, turns: list[Any], labels: list[str]) -> Iterator[tuple[str, list[Heard]]]:
        by_start = {self._seconds(start): who for start, who in _search(self.speakers_by_start)(reply) or ()}
        names = {str(key): name for key, name in _search(self.speaker_names)(reply) or () if name}
        side = cache(lambda channel: self._channel(channel, labels))
        unnamed = ("None", "False", "", self.nobody)
        label = cache(lambda who: None if str(who) in unnamed else str(names.get(str(who), who)))
        phrases = self._parts(self.turn, turns)
        ends = sorted({0.0, *(end for _, _, end, _ in phrases if end)})
        own_channels = range(len(turns)) if self.turns_are_channels else _each(self.turn.channel, turns)
        for phrase, channel, listed in zip(phrases, own_channels, _each(self.turn.words, turns), strict=True):
            text, start, end, speaker = phrase
            if not isinstance(text, str) and not isinstance(listed, list):
                raise TypeError(f"a turn has no `{self.turn.text or self.turn.words}`")
            heard: dict[str, list[Heard]] = {}
            opening, listed = "", listed or []
            more = (_each(each, listed) for each in (self.word.channel, self.word.joins_previous, self.word.joins_next))
            for (word, first, last, who), own, joins, opens in zip(self._parts(self.word, listed), *more, strict=True):
                words = heard.setdefault(side(channel if own is None else own), [])
                word = (self.not_in_words.sub("", word) if self.not_in_words else word).strip()
                if opens:
                    opening += word
                elif joins:
                    words[-1:] = [each._replace(text=each.text + word) for each in words[-1:]]
                else:
                    who = label(by_start.get(first) if who is None else who) or label(speaker)
                    words.append(Heard(opening + word, first, last, who))
                    opening = ""
            if isinstance(text, str) and not any(word.end or word.speaker for own in heard.values() for word in own):
                # A turn that has only an end follows the one that ended before it, on any channel.
                start = ends[bisect_left(ends, end) - 1] if start is None and end else start
                heard = {side(channel): [Heard(text, start, end, label(speaker))]}
            elif isinstance(text, str) and len(heard) == 1:
                heard = {key: spelled_as(text, words) for key, words in heard.items()}
            yield from heard.items() if heard or channel is None else [(side(channel), [])]

    def _parts(self, part: FieldPaths, items: list[Any]) -> list[tuple[Any, float | None, float | None, Any]]:
        starts, ends, durations = (map(self._seconds, _each(e, items)) for e in (part.start, part.end, part.duration))
        return [
            (text, start, end if start is None or duration is None else round(start + duration, 7), speaker)
            for text, start, end, duration, speaker in zip(
                _each(part.text, items), starts, ends, durations, _each(part.speaker, items), strict=True
            )
        ]

    def _seconds(self, value: Any) -> float | None:
        """From a number, `1.5s`, or `{seconds, nanos}`."""
        if value is None:
            return None
        if isinstance(value, dict):
            value = (int(value.get("seconds", 0)) * 10**9 + int(value.get("nanos", 0))) / 10**9
        time = float(value.removesuffix("s") if isinstance(value, str) else value) / self.per_second
        if not -1 < time <= limits.RECORDING_SECONDS:
            raise ValueError(f"{shown(value)} is not a time in a recording")
        return max(time, 0.0)

    def _channel(self, label: Any, labels: list[str]) -> str:
        if label is None or self.first_channel is None:
            return "A" if label is None else str(label)
        if number := re.fullmatch(r"(?:ch_|channel_)?(\d{1,3})", str(label)):
            return side_letter(max(int(number[1]) - self.first_channel, 0))
        return side_letter(labels.index(label)) if label in labels else str(label)


def _has_text(value: Any, key: str = "") -> bool:
    """Other than lesser alternatives, and sounds such as `(music)`."""
    if isinstance(value, dict):
        return any(_has_text(each, name) for name, each in value.items())
    if isinstance(value, list):
        return any(map(_has_text, value[:1]))
    return key.lower() in ("text", "transcript", "transcription") and bool(value and re.match(r"\s*\w", str(value)))


def side_letter(index: int) -> str:
    return chr(ord("A") + index) if index < 26 else str(index)


def _repeats(first: Heard, word: Heard) -> bool:
    if not word.speaker or (word.end and first.end):
        return bool(word.speaker and word.end and first.end and word.end <= first.end)
    return not first.speaker and [bare(word.text)] == list(map(bare, first.text.split()[:1]))


@cache
def _shapes_in(path: Path, modified: int) -> list[Shape]:
    import yaml

    try:
        written = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        shapes = [validated(Shape, each, path.stem) for each in (written if isinstance(written, list) else [written])]
        for expression in (
            each for shape in shapes if not path.is_relative_to(bundle.CONF) for each in shape._expressions
        ):
            _search(expression)
    except (yaml.YAMLError, ValueError, TypeError, InputError) as error:
        raise InputError(f"{path} does not describe a format: {error}") from None
    return shapes


@cache
def _built_in() -> dict[str, list[Shape]]:
    return {path.stem: _shapes_in(path, 0) for path in sorted((bundle.CONF / "format").glob("*.yaml"))}


def own_formats(config_dir: Path | None) -> list[Path]:
    return sorted((config_dir / "format").glob("*.yaml")) if config_dir else []


def vendors(config_dir: Path | None = None) -> dict[str, list[Shape]]:
    """The user's own come first."""
    paths = own_formats(config_dir)
    if taken := [path for path in paths if path.stem in _built_in()]:
        raise InputError(f"{taken[0]} has the name of a built-in format. Rename it.")
    return {path.stem: _shapes_in(path, path.stat().st_mtime_ns) for path in paths} | _built_in()


def heard_in(vendor: str, shape: Shape, objects: list[Any]) -> dict[str, list[Heard]]:
    try:
        return shape.heard(objects)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        raise ReplyError(
            f"it looks like {vendor}'s JSON, but a field is missing or of another kind ({str(error)[:200]}). "
            "Save the whole reply, or describe this shape in CONFIG_DIR/format/."
        ) from None


def segments_in(vendor: str, reply: Any) -> tuple[Segment, ...]:
    """Of a service's reply about one channel."""
    shapes = vendors()[vendor]
    shape = next((shape for shape in shapes if shape.matches([reply])), shapes[-1])
    return next(iter(in_segments(heard_in(vendor, shape, [reply])).values()))
