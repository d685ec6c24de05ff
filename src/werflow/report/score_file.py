"""scores.json: the references and each session's counts, exactly, for `werflow compare` and `werflow export`."""

import hashlib
import json
from collections.abc import Sized
from pathlib import Path
from typing import Any, Self

from werflow.core.errors import InputError
from werflow.core.files import hash_file, write_text
from werflow.core.record import Record, Versioned
from werflow.core.secrets import HIDDEN, without_credentials, without_secrets
from werflow.core.session import Recording, Session, Turn
from werflow.scoring.counts import Counts
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.measures.base import Scale, Tally
from werflow.scoring.measures.wer import WER
from werflow.scoring.reference import Speaker
from werflow.scoring.scores import Scores, word_tallies
from werflow.store.own_code import is_built_in
from werflow.text.base import Normalizer

FILE_NAME = "scores.json"

Row = tuple[int, int, int, int]
"""Substitutions, deletions, insertions and reference words."""


def digest_of(value: object) -> str:
    """A setting that `normalizer_identity` withheld has the digest of its real value."""
    if isinstance(value, str) and value.startswith(f"{HIDDEN}#"):
        return value.partition("#")[2]
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]


def normalizer_identity(normalizer: Normalizer) -> dict[str, Any]:
    """A file that the normaliser reads counts by its content, wherever it lies."""
    digests = {str(path): hash_file(path) for path in normalizer.input_files() if path.is_file()}
    real = without_credentials({key: digests.get(str(value), value) for key, value in normalizer.identity().items()})
    shown = without_secrets(real, own=is_built_in(type(normalizer)))
    return {key: value if value == shown[key] else f"{HIDDEN}#{digest_of(value)}" for key, value in real.items()}


class StoredReference(Record):
    id: str
    text: str
    metadata: dict[str, str]
    duration: float | None
    normalized_sha256: str
    speakers: list[Speaker] = []
    recording: int | None = None
    """A number for the audio file, which the channels of a call share."""


class ScoreFile(Versioned):
    """Lists are in the order of the references."""

    normalizer: str
    normalizer_identity: dict[str, Any]
    normalizer_version: int = 1
    group_by: str | None
    resample_by: str | None
    seed: int
    references: list[StoredReference]
    counts: dict[str, list[Row]]
    """By cell."""
    measures: list[Scale] = [WER]
    measure_settings: dict[str, str] = {}
    """What the measures depend on, besides the normaliser."""
    tallies: dict[str, dict[str, list[Tally]]] = {}
    """By measure and cell, for all measures but the WER."""
    speakers: dict[str, dict[str, list[tuple[Speaker, Row]]]] = {}
    """By cell and session, where that has several speakers."""

    @classmethod
    def of(cls, evaluation: Evaluation, scores: Scores) -> Self:
        paths = dict.fromkeys(session.recording.path for session in evaluation.sessions if session.recording)
        files, terms = {path: number for number, path in enumerate(paths)}, evaluation.settings.terms
        return cls(
            normalizer=evaluation.normalizer_name,
            normalizer_identity=normalizer_identity(evaluation.normalizer),
            normalizer_version=evaluation.normalizer.version,
            group_by=evaluation.settings.group_by,
            resample_by=evaluation.settings.resample_by,
            seed=evaluation.settings.seed,
            references=[
                StoredReference(
                    id=session.id,
                    text=session.text,
                    metadata=session.metadata,
                    duration=session.recording.duration if session.recording else None,
                    recording=files[session.recording.path] if session.recording else None,
                    normalized_sha256=scores.digests[session.id],
                    speakers=list(
                        dict.fromkeys(Speaker(t.speaker, t.role, t.facts) for t in session.turns if t.speaker or t.role)
                    ),
                )
                for session in evaluation.sessions
            ],
            counts={cell: [each.row for each in counts.values()] for cell, counts in scores.counts.items()},
            measures=scores.scales,
            measure_settings={
                "terms": hash_file(terms)[:8] if terms and terms.is_file() else "",
                "latency_bound": f"{evaluation.settings.latency_bound:g}",
            },
            tallies={
                measure: {cell: list(tallies.values()) for cell, tallies in cells.items()}
                for measure, cells in scores.tallies.items()
                if measure != WER.name
            },
            speakers={
                cell: {id_: [(speaker, each.row) for speaker, each in parts.items()] for id_, parts in own.items()}
                for cell, own in scores.speakers.items()
            },
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (path := folder / FILE_NAME).is_file():
            raise InputError(f"{folder} holds no finished results: it lacks {FILE_NAME}.")
        stored = cls.from_file(path)
        columns: list[Sized] = [
            *stored.counts.values(),
            *(each for cells in stored.tallies.values() for each in cells.values()),
        ]
        if {len(column) for column in columns} != {len(stored.references)}:
            raise InputError(f"{path} is damaged: its counts do not match its references. Score again.")
        return stored

    def write(self, folder: Path) -> None:
        write_text(folder / FILE_NAME, self.model_dump_json() + "\n")

    def sessions(self) -> list[Session]:
        """Their turns say only who speaks, and their recordings only which share a file."""
        return [
            Session(
                each.id,
                each.text,
                each.metadata,
                None if each.recording is None else Recording(Path(str(each.recording)), 0, each.duration or 0),
                tuple(Turn(0, 0, "", (), *speaker) for speaker in each.speakers),
            )
            for each in self.references
        ]

    def scores(self) -> Scores:
        ids = [reference.id for reference in self.references]
        counts = {
            cell: dict(zip(ids, (Counts(*row) for row in rows), strict=True)) for cell, rows in self.counts.items()
        }
        tallies = {
            measure: {cell: dict(zip(ids, rows, strict=True)) for cell, rows in cells.items()}
            for measure, cells in self.tallies.items()
        }
        speakers = {
            cell: {id_: {speaker: Counts(*row) for speaker, row in parts} for id_, parts in own.items()}
            for cell, own in self.speakers.items()
        }
        return Scores(self.sessions(), self.measures, counts, {WER.name: word_tallies(counts)} | tallies, speakers)
