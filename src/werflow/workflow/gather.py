"""Gathering what a run's jobs made into an evaluation."""

from dataclasses import replace
from pathlib import Path

from werflow.core.cell import Cell
from werflow.core.errors import WerflowError
from werflow.core.events import Meter, say
from werflow.core.files import write_text
from werflow.core.wording import counted
from werflow.experiment.unfinished import run_again
from werflow.scoring.evaluation import REFERENCES, Evaluation
from werflow.workflow.cells import RawCell, raw_cells
from werflow.workflow.convert import Audio
from werflow.workflow.job import Job
from werflow.workflow.outside import outside_cells
from werflow.workflow.provenance import provenance

MOST_LISTED = 10


def gather(job: Job) -> Evaluation:
    Meter("Scoring")
    plan, raw = job.plan, list(raw_cells(job))
    _close_forced_runs(job, raw)
    failed = _accepted_failures(job, raw)
    excluded = failed if plan.options.on_failure == "exclude" else set()
    sessions = [session for session in job.sessions if session.id not in excluded]
    audio = (job.read(job.layout.audio(shard), dict[str, Audio]) for shard in job.layout.shards)
    read = outside_cells(plan, job.sessions)
    outside = [_without(cell, excluded) for cell, _ in read]
    return Evaluation(
        name=plan.name,
        sessions=sessions,
        cells=[each.cell(job, [session.id for session in sessions]) for each in raw] + outside,
        normalizer_name=plan.normalizer_name,
        normalizer=plan.normalizer(),
        settings=plan.settings(),
        note=_note(job),
        provenance=provenance(job, {(each.model, each.segmentation): each.identity for each in raw}),
        playable={id_: each.wav for shard in audio for id_, each in shard.items() if id_ not in excluded},
        inputs=tuple(plan.options.transcripts),
        workers=job.threads,
        excluded=tuple(session.id for session in job.sessions if session.id in excluded),
        scored_as_empty={each.id: list(each.failed) for each in raw if each.failed and not excluded},
        set_aside={REFERENCES: job.validated.set_aside} | {cell.id: account.counts() for cell, account in read},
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
        say(f"{count}, and the next run tries again. The reasons are in {listing}")
        return failed
    more = [f"  All {len(reasons):,} reasons are in {listing}"] if len(reasons) > MOST_LISTED else []
    raise WerflowError("\n".join([f"{count}:", *reasons[:MOST_LISTED], *more, advice]))
