"""One pass over the sessions: each is normalised and aligned once, and all else is derived from that."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from werflow.core.errors import InputError
from werflow.scoring.aligned import Aligned
from werflow.scoring.checks import check_evaluation
from werflow.scoring.counts import Counts
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.latency.words import Delay
from werflow.scoring.measures import built_in
from werflow.scoring.measures.base import Measure, Tally
from werflow.scoring.parallel import each
from werflow.scoring.reference import Reference, Speaker
from werflow.scoring.scores import Scores
from werflow.scoring.terms import TermList
from werflow.text.base import Normalizer
from werflow.text.marks import optional_words


class Examiner(Protocol):
    """Takes more from the alignments than the scores hold, as the diagnosis and the report's viewer do."""

    def examine(self, reference: Reference, cells: list[Aligned]) -> Any:
        """May run in another process, so it returns what it found."""

    def collect(self, found: Any, /) -> None:
        """Gets what was found, session by session."""


class _Counted(NamedTuple):
    counts: Counts
    tallies: dict[str, Tally]
    speakers: dict[Speaker, Counts]
    empty: bool
    let_through: int
    delays: list[Delay]


@dataclass(frozen=True)
class _Scorer:
    evaluation: Evaluation
    normalizers: list[Normalizer]
    """For each session."""
    measures: list[list[Measure]]
    """Those that apply to each cell."""
    terms: TermList
    examiners: Sequence[Examiner]

    def __call__(self, position: int) -> tuple[str, list[_Counted], list[Any]]:
        evaluation, session = self.evaluation, self.evaluation.sessions[position]
        normalizer = self.normalizers[position]
        reference = Reference(session, normalizer, self.terms.under(normalizer), evaluation.settings)
        cells = [Aligned(reference, cell) for cell in evaluation.cells]
        optional = optional_words(reference.reading) if "[" in session.text else []
        return (
            hashlib.sha256(" ".join([*reference.words, *optional]).encode()).hexdigest(),
            list(map(_count, cells, self.measures)),
            [examiner.examine(reference, cells) for examiner in self.examiners],
        )


def _count(aligned: Aligned, measures: list[Measure]) -> _Counted:
    return _Counted(
        aligned.counts,
        {measure.name: measure.count(aligned) for measure in measures},
        aligned.by_speaker,
        bool(aligned.reference.words) and not aligned.words,
        sum(len(step.written.split()) for step in aligned.steps if step.kind == "let_through"),
        list(filter(None, aligned.delays)),
    )


def score(evaluation: Evaluation, examiners: Sequence[Examiner] = ()) -> Scores:
    check_evaluation(evaluation)
    sessions, cells, measures = evaluation.sessions, evaluation.cells, [*built_in(), *evaluation.measures]
    applying = [[measure for measure in measures if measure.applies_to(cell)] for cell in cells]
    normalizers = evaluation.normalizer.for_sessions(sessions)
    scorer = _Scorer(evaluation, normalizers, applying, TermList.read(evaluation.settings.terms), examiners)
    size = sum(len(s.text) + sum(len(cell.transcripts[s.id].text) for cell in cells) for s in sessions)
    digests: dict[str, str] = {}
    counted: dict[str, dict[str, _Counted]] = {cell.id: {} for cell in cells}
    for session, (digest, by_cell, found) in zip(
        sessions, each(scorer, range(len(sessions)), evaluation.workers, size), strict=True
    ):
        digests[session.id] = digest
        for rows, row in zip(counted.values(), by_cell, strict=True):
            rows[session.id] = row
        for examiner, its_own in zip(examiners, found, strict=True):
            examiner.collect(its_own)
    if not any(row.counts.ref_words for row in counted[cells[0].id].values()):
        raise InputError(
            f"No reference has any words after the '{evaluation.normalizer_name}' normaliser, so there is no WER. "
            "Check that the references hold text, and that the right transcript_key is set."
        )
    tallies: dict[str, dict[str, dict[str, Tally]]] = {measure.name: {} for measure in measures}
    for (cell, rows), own in zip(counted.items(), applying, strict=True):
        for measure in own:
            tallies[measure.name][cell] = {id_: row.tallies[measure.name] for id_, row in rows.items()}
    measured = [m for m in measures if any(t.out_of for rows in tallies[m.name].values() for t in rows.values())]
    return Scores(
        sessions,
        [measure.scale for measure in measured],
        counts={cell: {id_: row.counts for id_, row in rows.items()} for cell, rows in counted.items()},
        tallies={measure.name: tallies[measure.name] for measure in measured},
        speakers={cell: {id_: r.speakers for id_, r in rows.items() if r.speakers} for cell, rows in counted.items()},
        empty={cell: [id_ for id_, row in rows.items() if row.empty] for cell, rows in counted.items()},
        let_through={cell: sum(row.let_through for row in rows.values()) for cell, rows in counted.items()},
        delays={cell: [delay for row in rows.values() for delay in row.delays] for cell, rows in counted.items()},
        digests=digests,
    )
