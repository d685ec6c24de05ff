"""What the gate needs of the old results. Its file holds counts and a seal but no text, so it can be committed."""

import hashlib
import hmac
import os
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Self

from werflow.core.errors import InputError
from werflow.core.files import write_text
from werflow.core.record import Omitted, Record, Versioned
from werflow.report.score_file import Row, ScoreFile, digest_of
from werflow.scoring.counts import Counts
from werflow.scoring.measures.base import Tally
from werflow.statistics.results import Summary


class Digests(NamedTuple):
    """Of one session's reference. Both are empty under a seal, since they would confirm a guess at a spoken PIN."""

    id: str
    text: str = ""
    scored_words: str = ""


class Seal(Record):
    """Of all references together."""

    salt: str
    text: str
    scored_words: str


class BaselineCell(Record):
    """Lists are in the order of the sessions."""

    counts: list[Row]
    tallies: dict[str, list[tuple[int | float, int | float]]] = {}
    """By measure, for all but the WER."""
    speakers: dict[str, list[Row]] = {}
    """By session, where that has several."""
    failed_sessions: Omitted[list[str]] = None
    answers: Omitted[str] = None
    label: Omitted[str] = None
    measured_at: Omitted[str] = None


class Baseline(Versioned):
    LATEST: ClassVar[int] = 2

    content: Literal["werflow baseline"]
    seal: Seal | None = None
    """Format 1 has none."""
    normalizer: str
    normalizer_version: int
    normalizer_settings: dict[str, str]
    measure_settings: dict[str, str]
    sessions: list[Digests]
    """A list, since a formatter that sorts keys would part them from their counts."""
    excluded_sessions: list[str] = []
    cells: dict[str, BaselineCell]

    @classmethod
    def of(cls, stored: ScoreFile, summary: Summary) -> Self:
        kept = {"failed_sessions", "answers", "label", "measured_at"}
        conditions = {cell.cell: cell.model_dump(include=kept) for cell in summary.cells}
        cells = {
            cell: BaselineCell(
                counts=counts,
                tallies={name: list(map(_short, own[cell])) for name, own in stored.tallies.items() if cell in own},
                speakers={id_: [row for _, row in parts] for id_, parts in stored.speakers.get(cell, {}).items()},
                **conditions.get(cell, {}),
            )
            for cell, counts in stored.counts.items()
        }
        return cls(
            content="werflow baseline",
            normalizer=stored.normalizer,
            normalizer_version=stored.normalizer_version,
            normalizer_settings={key: digest_of(value) for key, value in stored.normalizer_identity.items()},
            measure_settings=stored.measure_settings,
            sessions=[Digests(r.id, digest_of(r.text.split()), r.normalized_sha256[:8]) for r in stored.references],
            excluded_sessions=summary.excluded_sessions,
            cells=cells,
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        if not cls._is_one(path):
            raise InputError(
                f"{path} is no baseline. Name a results folder, or a file from: werflow compare RESULTS "
                "--save_baseline FILE"
            )
        baseline = cls.from_file(path)
        cells = baseline.cells.values()
        lengths = {len(cell.counts) for cell in cells} | {len(rows) for cell in cells for rows in cell.tallies.values()}
        if lengths != {len(baseline.by_id)} or not baseline.sessions:
            raise InputError(f"{path} is damaged: its counts do not match its sessions. Save it again.")
        return baseline

    def write(self, path: Path) -> None:
        if path.is_dir() or (path.exists() and path.stat().st_size and not self._is_one(path)):
            raise InputError(f"{path} exists and is no baseline, so it is not replaced. Name another file.")
        sealed = self if self.seal else self.sealed(os.urandom(16).hex(), self.by_id)
        write_text(path, sealed.model_dump_json() + "\n")

    def sealed(self, salt: str, ids: Iterable[str]) -> Self:
        """With every digest keyed by the references of all these sessions, so that only who has them can test a guess.

        The key is slow to make, for a corpus in which little is unknown.
        """
        by_id = self.by_id
        _, texts, words = zip(*(by_id.get(id_, Digests(id_)) for id_ in ids), strict=True)
        key = hashlib.scrypt(" ".join(texts).encode(), salt=salt.encode(), n=2**17, r=8, p=1, maxmem=2**28)

        def keyed(text: str) -> str:
            return hmac.digest(key, text.encode(), "sha256").hex()[:16]

        update = {
            "format": 2,
            "seal": Seal(salt=salt, text=keyed("text"), scored_words=keyed(" ".join(words))),
            "sessions": list(map(Digests, by_id)),
            "normalizer_settings": {name: keyed(value) for name, value in self.normalizer_settings.items()},
            "measure_settings": {name: keyed(value) for name, value in self.measure_settings.items()},
            "cells": {
                n: c.model_copy(update={"answers": c.answers and keyed(c.answers)}) for n, c in self.cells.items()
            },
        }
        return self.model_copy(update=update)

    @staticmethod
    def _is_one(path: Path) -> bool:
        return b'"werflow baseline"' in path.read_bytes()

    @property
    def by_id(self) -> dict[str, Digests]:
        return {session.id: session for session in self.sessions}

    def unanswered(self, cells: Iterable[str]) -> set[str]:
        """The sessions that failed for these cells, whose counts would tell nothing of the recogniser."""
        return {*self.excluded_sessions, *(id_ for cell in cells for id_ in self.cells[cell].failed_sessions or ())}

    def counts(self, cell: str) -> dict[str, Counts]:
        return {id_: Counts(*row) for id_, row in zip(self.by_id, self.cells[cell].counts, strict=True)}

    def tallies(self, cell: str, measure: str) -> dict[str, Tally]:
        return {id_: Tally(*row) for id_, row in zip(self.by_id, self.cells[cell].tallies[measure], strict=True)}


def _short(tally: Tally) -> tuple[float, float]:
    amount, out_of = (int(each) if each == int(each) else round(each, 6) for each in tally)
    return amount, out_of
