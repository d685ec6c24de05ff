"""The reference of a cut: its turns, word times and metadata."""

from dataclasses import replace
from typing import Any

from werflow.core.faults import Place, shown
from werflow.core.roles import role_of
from werflow.core.session import Turn, Word
from werflow.core.values import TOLERANCE, as_metadata, as_name, as_transcript, end_time
from werflow.corpus.cuts.schema import Cut, Supervision
from werflow.corpus.facts import divided

WORD_SLACK = 2.0
"""Seconds that a word may lie outside its turn. Turn times are often rough."""


def transcripts(supervision: Supervision) -> dict[str, str]:
    """The texts that `transcript_key` can choose from."""
    custom = supervision.custom or {}
    nested = custom.get("transcripts")
    candidates = [*(nested.items() if isinstance(nested, dict) else ()), *custom.items()]
    return {key: text for key, value in candidates if (text := as_transcript(value)) is not None}


def cut_reference(cut: Cut, place: Place, transcript_key: str | None) -> tuple[dict[str, str], tuple[Turn, ...]]:
    """The metadata, and the supervisions in time order. Faults go to `place`."""
    turns = []
    for index, supervision in enumerate(cut.supervisions):
        field = f"supervisions[{index}]"
        start, end = supervision.start, end_time(supervision.start, supervision.duration)
        if start < -TOLERANCE or end > cut.duration + TOLERANCE:
            place.fault(
                field,
                f"runs from {start:g} to {end:g} s, outside the cut's {cut.duration:g} s. "
                "Give its start and duration in seconds.",
            )
        channels = [supervision.channel] if isinstance(supervision.channel, int) else supervision.channel
        if channels and cut.channel not in channels:
            place.fault(
                f"{field}.channel",
                f"is {shown(supervision.channel)}, but the cut is channel {cut.channel}. "
                "Correct it, or move the supervision to its own channel's cut.",
            )
        words = supervision_words(supervision)
        # Word times count from the start of the recording, and those of a supervision from that of its cut.
        earliest, latest = cut.start + start - WORD_SLACK, cut.start + end + WORD_SLACK
        if stray := next((word for word in words if word.start < earliest or word.end > latest), None):
            place.fault(
                f"{field}.alignment.word",
                f"{shown(stray.text)} runs from {stray.start:g} to {stray.end:g} s, outside its supervision "
                f"({start:g} to {end:g} s). Give each word's start in the recording and its duration, in seconds.",
            )
        text = _text(supervision, transcript_key, place, field)
        turns.append(Turn(max(start, 0.0), max(end, 0.0), text, words, *_voice(supervision, cut)))
    # A cut must give times, so a dialogue that has none gives each turn the whole recording.
    if len(turns) > 1 and all((turn.start, turn.end) == (0, cut.duration) for turn in turns):
        turns = [replace(turn, start=0.0, end=0.0) for turn in turns]
    metadata, described = divided(turns, [supervision_metadata(each, transcript_key) for each in cut.supervisions])
    return metadata | as_metadata(cut.custom or {}), tuple(sorted(described, key=lambda turn: turn.start))


def supervision_metadata(supervision: Supervision, transcript_key: str | None = None) -> dict[str, Any]:
    own = {"speaker": supervision.speaker, "gender": supervision.gender, "language": supervision.language}
    custom = {key: value for key, value in (supervision.custom or {}).items() if key != transcript_key}
    return custom | {key: value for key, value in own.items() if value is not None}


def _voice(supervision: Supervision, cut: Cut) -> tuple[str | None, str | None]:
    """The speaker and the role."""
    custom = (cut.custom or {}) | (supervision.custom or {})
    speaker = as_name(supervision.speaker) or as_name(custom.get("speaker"))
    return speaker, as_name(custom.get("role")) or role_of(speaker)


def supervision_words(supervision: Supervision) -> tuple[Word, ...]:
    if not (supervision.alignment and supervision.alignment.word):
        return ()
    # Aligners mark a pause with an empty symbol.
    items = (item for item in supervision.alignment.word if item.symbol.strip() not in ("", "<eps>"))
    words = (Word(item.symbol.strip(), item.start, end_time(item.start, item.duration)) for item in items)
    return tuple(sorted(words, key=lambda word: word.start))


def _text(supervision: Supervision, transcript_key: str | None, place: Place, field: str) -> str:
    if transcript_key is None and (text := as_transcript(supervision.text)) is not None:
        return text
    others = transcripts(supervision)
    if transcript_key in others:
        return others[transcript_key]
    keys = shown(sorted(others))
    if transcript_key is None:
        choice = f", or set transcript_key to one of {keys}" if others else ""
        place.fault(f"{field}.text", f'is missing. Give the reference ("" if nothing was said){choice}.')
    else:
        place.fault(f"{field}.custom", f"has no transcript {shown(transcript_key)}; its keys are {keys}. Add it.")
    return ""
