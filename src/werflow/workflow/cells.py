"""Putting the shards and languages of each cell together again."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from werflow.core.cell import Cell, CellKey, Conditions
from werflow.core.errors import WerflowError
from werflow.core.session import Word
from werflow.core.span import SAMPLE_RATE
from werflow.core.stream_log import StreamLog
from werflow.core.transcript import Segment, Transcript
from werflow.store.keys import key_of
from werflow.store.transcripts import Piece
from werflow.workflow.job import Job
from werflow.workflow.transcribe import StreamLogs, Transcribed


@dataclass(frozen=True)
class RawCell:
    model: str
    segmentation: str
    parts: list[Transcribed]

    @property
    def id(self) -> str:
        return CellKey(self.model, self.segmentation).id

    @cached_property
    def failed(self) -> dict[str, str]:
        return {id_: reason for part in self.parts for id_, reason in part.failed.items()}

    @cached_property
    def identity(self) -> dict[str, Any]:
        """A value that differs with the sessions' language is a list."""
        first_of_task: dict[str, dict[str, Any]] = {}
        values: dict[str, list[Any]] = {}
        for part in self.parts:
            same_task = first_of_task.setdefault(part.task, part.identity)
            for key, value in part.identity.items():
                first = (self.parts[0].identity if key == "precision" else same_task).get(key)
                if value != first:
                    raise WerflowError(
                        f"The parts of {self.id} ran with different settings: {key} was {first} and {value}. Set "
                        f"model.{self.model}.{key}, or make the workers alike and rerun with --forcerun transcribe."
                    )
                if value not in values.setdefault(key, []):
                    values[key].append(value)
        return {key: own[0] if len(own) == 1 else own for key, own in values.items()}

    def cell(self, job: Job, ids: list[str]) -> Cell:
        """Of these sessions. One that failed has no text."""
        done = {id_: pieces for part in self.parts for id_, pieces in part.sessions.items()}
        sessions = {id_: done.get(id_, []) for id_ in ids}
        transcripts = {id_: _transcript(id_, pieces) for id_, pieces in sessions.items()}
        planned = job.plan.models[self.model]
        timed = self.segmentation in planned.timed
        logs = job.read(job.layout.stream_logs(self.model, self.segmentation), StreamLogs) if timed else {}
        read = {id_: StreamLog.read(log, id_) for id_, log in logs.items() if id_ in sessions}
        pieces = [piece for own in sessions.values() for piece in own]
        conditions = replace(self._conditions(pieces, planned.server is not None), load_series=planned.load_series)
        return Cell(self.model, self.segmentation, transcripts, conditions, read, tuple(self._notes(job, pieces)))

    def _conditions(self, pieces: list[Piece], served: bool) -> Conditions:
        hardware = sorted({piece.hardware for piece in pieces})
        seconds = sum(piece.seconds for piece in pieces)
        bases = {piece.speed_basis for piece in pieces}
        # A speed that mixes machines or loads is the speed of none of them.
        known = len(hardware) == len(bases) == 1 and None not in bases and seconds > 0
        # No two askings take the very same time.
        asked = sorted((piece.measured_at, piece.seconds, piece.round, piece.text) for piece in pieces)
        return Conditions(
            rtfx=sum(piece.span.seconds for piece in pieces) / seconds if known else None,
            rtfx_basis=f"seconds of segment audio a second, timing {bases.pop()}" if known else None,
            hardware="; ".join(hardware) or None,
            measured_at=max((piece.measured_at for piece in pieces), default=None),
            precision=self.identity.get("precision"),
            label=self.identity.get("label"),
            answers=key_of(asked) if pieces and (served or "label" in self.identity) else None,
        )

    def _notes(self, job: Job, pieces: list[Piece]) -> Iterator[str]:
        trained = job.plan.recognizer(self.model).trained_seconds
        if trained and (longer := sum(piece.span.seconds > trained for piece in pieces)):
            yield (
                f"{longer:,} of {len(pieces):,} segments are longer than the {trained:g} s that {self.model} was "
                "trained on, so this cell may understate it."
            )
        forced = max((piece.round for piece in pieces), default=0)
        if older := sum(piece.predates(forced) for piece in pieces):
            yield (
                f"{older:,} of {len(pieces):,} answers are older than the forced run that gave others, so this cell "
                "may mix two versions of the model. force_transcription renews them all."
            )


def _transcript(session_id: str, pieces: list[Piece]) -> Transcript:
    segments = [segment for piece in pieces for segment in _segments(piece)]
    if len(pieces) > 1:
        # A recogniser numbers the speakers of each clip afresh.
        segments = [replace(segment, speaker=None) if segment.speaker else segment for segment in segments]
    text = " ".join(filter(None, (piece.text.strip() for piece in pieces)))
    return Transcript(session_id, text, tuple(segments))


def _segments(piece: Piece) -> list[Segment]:
    """With times from the start of the recording."""
    start, end = piece.span.start / SAMPLE_RATE, piece.span.end / SAMPLE_RATE
    # Parts that do not add up to the text would have other words scored than were returned.
    if not piece.segments or " ".join(part.text for part in piece.segments).split() != piece.text.split():
        return [Segment(start, end, piece.text, piece.truncated)]
    timed = any(part.end > 0 for part in piece.segments)
    return [
        replace(
            part,
            start=start + part.start,
            end=start + part.end if timed else end,
            truncated=piece.truncated and part is piece.segments[-1],
            words=tuple(Word(word.text, start + word.start, start + word.end) for word in part.words),
        )
        for part in piece.segments
    ]


def raw_cells(job: Job, cells: Collection[CellKey]) -> Iterator[RawCell]:
    for model in dict.fromkeys(cell.model for cell in cells if cell.segmentation):
        parts = [part for file in job.layout.recognition_outputs(model) for part in job.read(file, list[Transcribed])]
        for name in (name for name in job.plan.segmentations if (model, name) in cells):
            if own := [part for part in parts if part.segmentation == name]:
                yield RawCell(model, name, own)
