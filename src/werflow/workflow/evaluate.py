"""The stages after recognition. They only load their inputs and call scoring and reporting."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from werflow.errors import WerflowError
from werflow.experiment.build import build
from werflow.files import atomic, write_json
from werflow.report import results
from werflow.report.hypotheses import hypotheses_path, write_hypotheses
from werflow.report.table_maker import TableMaker
from werflow.scoring import pipeline
from werflow.scoring.evaluation import Evaluation
from werflow.scoring.summary import FORMAT
from werflow.workflow.cells import raw_cells
from werflow.workflow.convert import Audio
from werflow.workflow.folder import STREAMS_FOLDER
from werflow.workflow.job import Job
from werflow.workflow.provenance import provenance
from werflow.workflow.transcribe import StreamLogs

Latencies = dict[str, dict[str, dict[str, Any]]]
"""Measurements by model, then by segmentation."""

STAGED_SUMMARY = "summary.staged"


def _logs(job: Job, model: str, segmentation: str) -> StreamLogs:
    return job.read(job.layout.stream_logs(model, segmentation), StreamLogs)


def latency(job: Job) -> None:
    from werflow.scoring.latency import latency_measurements

    normalizer = job.plan.normalizer()
    measured: Latencies = {}
    for model, planned in job.plan.models.items():
        series = {"load_series": planned.load_series} if planned.load_series else {}
        measured[model] = {
            name: latency_measurements(job.sessions, _logs(job, model, name), normalizer) | series
            for name in planned.timed
        }
    job.write(Latencies, measured)


def _evaluation(job: Job, *, complete: bool = False) -> Evaluation:
    """With `complete`, also what only the written results need."""
    plan, layout = job.plan, job.layout
    latencies = job.read(layout.latencies, Latencies) if complete and layout.timed_transcripts() else {}
    cells, identities = [], {}
    for raw in raw_cells(job):
        cells.append(raw.cell())
        cells[-1].measurements.update(latencies.get(raw.model, {}).get(raw.segmentation, {}))
        identities[raw.model, raw.segmentation] = raw.identity
    evaluation = Evaluation(
        name=plan.name,
        sessions=job.sessions,
        cells=cells,
        normalizer_name=plan.normalizer_name,
        normalizer=plan.normalizer(),
        settings=plan.settings(),
        note=plan.dataset().note,
        workers=job.threads,
    )
    if not complete:
        return evaluation
    audio = (job.read(layout.audio(shard), dict[str, Audio]) for shard in layout.shards)
    playable = {id_: each.wav for shard in audio for id_, each in shard.items()}
    return replace(evaluation, playable=playable, provenance=provenance(job, identities))


def normalize(job: Job) -> None:
    job.write(pipeline.Normalized, pipeline.normalize(_evaluation(job)))


def score(job: Job) -> None:
    job.write(pipeline.Scores, pipeline.score(_evaluation(job), job.read(job.layout.normalized, pipeline.Normalized)))


def aggregate(job: Job) -> None:
    """Write the results into a folder of their own; they are shown only together with the report."""
    makers = [build(TableMaker, c, f"extra_tables.{name}") for name, c in job.plan.options.extra_tables.items()]
    scores = job.read(job.layout.scores, pipeline.Scores)
    summary = results.write_results(_evaluation(job, complete=True), scores, job.output, makers)
    _write_streams(job, job.output)
    write_json(job.output / STAGED_SUMMARY, summary)


def report(job: Job) -> None:
    staged, evaluation = Path(job.layout.staged), _evaluation(job, complete=True)
    summary = json.loads((staged / STAGED_SUMMARY).read_bytes())
    _refuse_if_superseded(job)
    shutil.copytree(staged, job.plan.folder, ignore=shutil.ignore_patterns(STAGED_SUMMARY, ".*"), dirs_exist_ok=True)
    results.write_report(evaluation, job.read(job.layout.scores, pipeline.Scores), summary, job.plan.folder)
    job.done()


def hand_over(job: Job) -> None:
    """With `skip_evaluation`, the raw transcripts and stream logs are the results."""
    _refuse_if_superseded(job)
    identities = {}
    for raw in raw_cells(job):
        cell, identities[raw.model, raw.segmentation] = raw.cell(), raw.identity
        write_hypotheses((cell.transcripts[s.id] for s in job.sessions), hypotheses_path(job.plan.folder, cell.id))
    _write_streams(job, job.plan.folder)
    write_json(job.plan.folder / "provenance.json", {"format": FORMAT} | provenance(job, identities))
    job.done()


def _refuse_if_superseded(job: Job) -> None:
    if not Path(job.layout.plan_file).exists():
        raise WerflowError("This job outlived its run, and a newer run has taken over the results folder.")


def _write_streams(job: Job, folder: Path) -> None:
    for model, name in ((model, name) for model, planned in job.plan.models.items() for name in planned.timed):
        target = folder / STREAMS_FOLDER / f"{model}.{name}.jsonl.gz"
        with atomic(target) as scratch, gzip.open(scratch, "wb", compresslevel=1) as file:
            file.writelines(to_json({"id": id_} | log) + b"\n" for id_, log in _logs(job, model, name).items())
