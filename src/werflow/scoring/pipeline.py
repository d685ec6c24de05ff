"""One pass over the sessions: each is normalised and aligned once, and all else is derived from that."""

from collections.abc import Callable, Mapping, Sequence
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
from werflow.text.origins import Origin


class Examiner(Protocol):
    """Takes more from the alignments than the scores hold, as the diagnosis and the report's viewer do."""

    def examine(self, reference: Reference, cells: list[Aligned]) -> Any:
        """May run in another process, so it returns what it found."""

    def collect(self, found: Any, /) -> None:
        """Gets what was found, session by session."""


class Counted(NamedTuple):
    """One session of one cell."""

    reference: str
    """A digest of the reference's scored words."""
    counts: Counts
    tallies: dict[str, Tally]
    speakers: list[tuple[Speaker, Counts]]
    empty: bool
    let_through: int
    delays: list[Delay]


Origins = Mapping[str, list[Origin]]
"""By session, where in its reference each scored word comes from."""


def references(evaluation: Evaluation, origins: Origins | None = None) -> Callable[[int], Reference]:
    """Gives the reference of the session at a position. `origins` saves tracing them again."""
    sessions, terms = evaluation.sessions, TermList.read(evaluation.settings.terms)
    normalizers = evaluation.normalizer.for_sessions(sessions)

    def at(position: int) -> Reference:
        session, normalizer = sessions[position], normalizers[position]
        traced = origins[session.id] if origins else None
        return Reference(session, normalizer, terms.under(normalizer), evaluation.settings, traced)

    return at


def _count(aligned: Aligned, measures: list[Measure]) -> Counted:
    return Counted(
        aligned.reference.digest,
        aligned.counts,
        {measure.name: measure.count(aligned) for measure in measures},
        list(aligned.by_speaker.items()),
        bool(aligned.reference.words) and not aligned.words,
        sum(len(step.written.split()) for step in aligned.steps if step.kind == "let_through"),
        list(filter(None, aligned.delays)),
    )


def count(
    evaluation: Evaluation, examiners: Sequence[Examiner] = (), origins: Origins | None = None
) -> dict[str, dict[str, Counted]]:
    """By cell and session. No cell's counts depend on another cell."""
    sessions, cells, reference_at = evaluation.sessions, evaluation.cells, references(evaluation, origins)
    measures = [[each for each in (*built_in(), *evaluation.measures) if each.applies_to(cell)] for cell in cells]

    def one(position: int) -> tuple[list[Counted], list[Any]]:
        reference = reference_at(position)
        aligned = [Aligned(reference, cell) for cell in cells]
        return list(map(_count, aligned, measures)), [examiner.examine(reference, aligned) for examiner in examiners]

    size = sum(len(s.text) + sum(len(cell.transcripts[s.id].text) for cell in cells) for s in sessions)
    counted: dict[str, dict[str, Counted]] = {cell.id: {} for cell in cells}
    for session, (by_cell, found) in zip(
        sessions, each(one, range(len(sessions)), evaluation.workers, size), strict=True
    ):
        for rows, row in zip(counted.values(), by_cell, strict=True):
            rows[session.id] = row
        for examiner, its_own in zip(examiners, found, strict=True):
            examiner.collect(its_own)
    return counted


def score(evaluation: Evaluation, examiners: Sequence[Examiner] = ()) -> Scores:
    check_evaluation(evaluation)
    return scores_of(evaluation, count(evaluation, examiners))


def scores_of(evaluation: Evaluation, counted: dict[str, dict[str, Counted]]) -> Scores:
    first, measures = counted[evaluation.cells[0].id], [*built_in(), *evaluation.measures]
    if not any(row.counts.ref_words for row in first.values()):
        raise InputError(
            f"No reference has any words after the '{evaluation.normalizer_name}' normaliser, so there is no WER. "
            "Check that the references hold text, and that the right transcript_key is set."
        )
    tallies: dict[str, dict[str, dict[str, Tally]]] = {measure.name: {} for measure in measures}
    for cell, rows in counted.items():
        for name in next(iter(rows.values())).tallies:
            tallies[name][cell] = {id_: row.tallies[name] for id_, row in rows.items()}
    measured = [m for m in measures if any(t.out_of for rows in tallies[m.name].values() for t in rows.values())]
    return Scores(
        evaluation.sessions,
        [measure.scale for measure in measured],
        counts={cell: {id_: row.counts for id_, row in rows.items()} for cell, rows in counted.items()},
        tallies={measure.name: tallies[measure.name] for measure in measured},
        speakers={c: {id_: dict(r.speakers) for id_, r in rows.items() if r.speakers} for c, rows in counted.items()},
        empty={cell: [id_ for id_, row in rows.items() if row.empty] for cell, rows in counted.items()},
        let_through={cell: sum(row.let_through for row in rows.values()) for cell, rows in counted.items()},
        delays={cell: [delay for row in rows.values() for delay in row.delays] for cell, rows in counted.items()},
        digests={id_: row.reference for id_, row in first.items()},
    )
