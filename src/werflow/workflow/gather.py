"""Gathering what a run's jobs made into an evaluation."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from werflow.core.cell import Cell, CellKey
from werflow.core.errors import WerflowError
from werflow.core.events import say
from werflow.core.files import write_text
from werflow.core.session import Session
from werflow.core.wording import counted
from werflow.experiment.unfinished import run_again
from werflow.scoring.evaluation import REFERENCES, Evaluation
from werflow.workflow.cells import RawCell, raw_cells
from werflow.workflow.convert import Audio
from werflow.workflow.job import Job
from werflow.workflow.outside import outside_cells
from werflow.workflow.provenance import provenance

MOST_LISTED = 10


def evaluation_of(job: Job, sessions: list[Session], cells: Collection[CellKey]) -> Evaluation:
    """Only what counting needs. A session that failed has no text."""
    return _with_cells(job, sessions, list(raw_cells(job, cells)), cells)


def _with_cells(job: Job, sessions: list[Session], raw: list[RawCell], cells: Collection[CellKey]) -> Evaluation:
    plan, ids = job.plan, [session.id for session in sessions]
    read, excluded = outside_cells(plan, job.sessions, cells), {session.id for session in job.sessions}.difference(ids)
    return Evaluation(
        name=plan.name,
        sessions=sessions,
        cells=[each.cell(job, ids) for each in raw] + [_without(cell, excluded) for cell, _ in read],
        normalizer_name=plan.normalizer_name,
        normalizer=plan.normalizer(),
        settings=plan.settings(),
        workers=job.threads,
        excluded=tuple(session.id for session in job.sessions if session.id in excluded),
        scored_as_empty={each.id: list(each.failed) for each in raw if each.failed and not excluded},
        set_aside={REFERENCES: job.validated.set_aside} | {cell.id: account.counts() for cell, account in read},
    )


def gather(job: Job) -> Evaluation:
    """All cells, once `on_failure` has had its say."""
    plan, raw = job.plan, list(raw_cells(job, job.plan.cells))
    _close_forced_runs(job, raw)
    failed = _accepted_failures(job, raw)
    excluded = failed if plan.options.on_failure == "exclude" else set()
    audio = (job.read(job.layout.audio(shard), dict[str, Audio]) for shard in job.layout.shards)
    return replace(
        _with_cells(job, [session for session in job.sessions if session.id not in excluded], raw, plan.cells),
        note=_note(job),
        provenance=provenance(job, {(each.model, each.segmentation): each.identity for each in raw}),
        playable={id_: each.wav for shard in audio for id_, each in shard.items() if id_ not in excluded},
        inputs=tuple(plan.options.transcripts),
    )


def _note(job: Job) -> str | None:
    count = len(job.validated.left_out)
    left_out = count and f"Left out, with no transcript: {counted(count, 'recording')}, named in provenance.json."
    return " ".join(each for each in (job.plan.dataset().note, left_out) if each) or None


def _without(cell: Cell, excluded: set[str]) -> Cell:
    return replace(cell, transcripts={id_: each for id_, each in cell.transcripts.items() if id_ not in excluded})


def _close_forced_runs(job: Job, raw: list[RawCell]) -> None:
    unfinished = {each.model for each in raw if each.failed}
    for name, model in job.plan.models.items():
        if model.round and name not in unfinished and not job.plan.options.skip_transcription:
            run_again(job.plan, name, round=0)


def _accepted_failures(job: Job, raw: list[RawCell]) -> set[str]:
    """The sessions that failed in some cell, if the user has said what to do with them."""
    if not (failed := {id_ for each in raw for id_ in each.failed}):
        return failed
    reasons = [f"  {each.id}, '{id_}': {reason}" for each in raw for id_, reason in each.failed.items()]
    listing = Path(job.layout.work, "logs", "failed.log")
    was_listed = listing.exists()
    write_text(listing, "".join(f"{reason.strip()}\n" for reason in reasons))
    count, policy = f"{len(failed):,} of {counted(len(job.sessions), 'session')} failed", job.plan.options.on_failure
    hopeless = any(len(each.failed) == len(job.sessions) for each in raw)
    if hopeless or (policy == "exclude" and len(failed) == len(job.sessions)):
        advice = "That leaves a cell with nothing to score."
    elif policy == "stop":
        advice = (
            "All others are done and cached, and the same command tries these again. To score without them, set "
            "on_failure=exclude, or on_failure=empty to count all their words as errors."
        )
    else:
        if not was_listed:
            say(f"{count}, and the next run tries again. The reasons are in {listing}")
        return failed
    more = [f"  All {len(reasons):,} reasons are in {listing}"] if len(reasons) > MOST_LISTED else []
    raise WerflowError("\n".join([f"{count}:", *reasons[:MOST_LISTED], *more, advice]))
