"""The stages that run a recogniser. It is loaded once, and only if the cache lacks something."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from werflow.core.events import TRANSCRIBING, Meter, say
from werflow.experiment.unfinished import run_again
from werflow.recognition.hosted.base import HostedRecognizer
from werflow.store.keys import deciding_files, file_state
from werflow.store.sealed import write_sealed
from werflow.store.setups import Setup
from werflow.store.transcripts import Piece, TranscriptStore
from werflow.workflow.assignment import Assignment
from werflow.workflow.gpus import own_gpus, visible_gpus
from werflow.workflow.job import Job
from werflow.workflow.tasks import Task, Variant, named_errors, still_to_do, tasks_of
from werflow.workflow.transcription import Transcription

StreamLogs = dict[str, dict[str, Any]]
"""By session."""


@dataclass(frozen=True)
class Transcribed:
    """A cell's sessions of one shard and language."""

    task: str
    segmentation: str
    identity: dict[str, Any]
    sessions: dict[str, list[Piece]]
    failed: dict[str, str]
    """Why, by session. These are not among `sessions`."""


def transcribe(job: Job, model: str, shard: str) -> None:
    job.write(list[Transcribed], _run(job, model, job.plan.models[model].untimed, [shard]))


def stream(job: Job, model: str, segmentation: str) -> None:
    parts = _run(job, model, [segmentation], job.layout.shards)
    # The logs are large, and most readers want only the text.
    pieces = [(id_, piece) for part in parts for id_, own in part.sessions.items() for piece in own]
    logs = {id_: piece.log for id_, piece in pieces if piece.log is not None}
    write_sealed(Path(job.layout.stream_logs(model, segmentation)), StreamLogs, logs)
    for part in parts:
        part.sessions.update({id_: [replace(piece, log=None) for piece in own] for id_, own in part.sessions.items()})
    job.write(list[Transcribed], parts)


def _run(job: Job, model: str, segmentations: list[str], shards: Sequence[int | str]) -> list[Transcribed]:
    assignment = job.read(job.layout.assignment, Assignment)
    tasks, rounds = tasks_of(job, model, segmentations, shards, assignment.long), assignment.rounds[model]
    settled = [(task, setup) for task in tasks if (setup := assignment.settled.get(task.name))]
    parts = [_outcome(task, setup, task.store(setup, rounds), {}) for task, setup in settled]
    hosted = [
        (task, recognizer, task.store(assignment.settled.get(task.name) or task.variant.here, rounds))
        for task in tasks
        if isinstance(recognizer := task.variant.recognizer, HostedRecognizer)
    ]
    for task, recognizer, store in hosted:
        if _receipts(task, store) and not job.plan.options.skip_transcription:
            with store.alone(model):
                recognizer.make_up_deletions(_receipts(task, store))
    if open_tasks := [task for task in tasks if task.name not in assignment.settled]:
        with own_gpus(job.plan.models[model].resources.gpus), named_errors(model):
            parts += _transcribed(job, open_tasks, assignment)
    if any(part.failed for part in parts) or any(_receipts(task, store) for task, _, store in hosted):
        run_again(job.plan, model)
    return parts


def _receipts(task: Task, store: TranscriptStore) -> list[tuple[str, Path, str | None]]:
    """Those that exist, each between its session and the reply that is saved for its span."""
    return [
        (id_, path, piece.reply if (piece := store.pieces(key).get(span)) else None)
        for id_, key in task.audio_keys.items()
        for span in task.cuts[id_].spans
        if (path := store.receipt(key, span)).exists()
    ]


def _transcribed(job: Job, tasks: list[Task], assignment: Assignment) -> Iterator[Transcribed]:
    work = [_prepared(list(own), assignment) for _, own in groupby(tasks, lambda task: id(task.variant))]
    spans = {key for runs in work for run in runs for key in run.task.missing(run.store)}
    meter = Meter(TRANSCRIBING, job.part(), sum(span.seconds for _, span in spans))
    for number, runs in enumerate(work):
        if number:
            gc.collect()  # A closed model may refer to itself, and would then share the memory with the next.
        variant, store = runs[0].task.variant, runs[0].store
        if waiting := list(dict.fromkeys(id_ for run in runs for id_ in run.task.missing(store).values())):
            # Only a server may charge. The shards of a local model run side by side.
            turn = store.alone(variant.model) if variant.recognizer.server_address else nullcontext()
            with turn, closing(variant.recognizer):
                with still_to_do(waiting):
                    variant.recognizer.load()
                _say_if_a_gpu_idles(variant)
                try:
                    for run in runs:
                        if run.task.missing(store):
                            run.run(meter)
                finally:
                    store.save()
        yield from (_outcome(run.task, variant.here, store, run.failures) for run in runs)


def _say_if_a_gpu_idles(variant: Variant) -> None:
    chose_cpu = getattr(variant.recognizer, "device", None) == "auto" and variant.here.identity.get("device") == "cpu"
    if chose_cpu and variant.recognizer.resources.gpus and visible_gpus():
        say(f"{variant.model} runs on the processor: its job has a GPU, but torch finds none. Is it built for CUDA?")


def _prepared(tasks: list[Task], assignment: Assignment) -> list[Transcription]:
    """The tasks of one variant share a store, so that a span that two segmentations give is transcribed once."""
    variant: Variant = tasks[0].variant
    files = {path: file_state(path) for path in deciding_files(variant.recognizer)}
    variant.setups.add(variant.here)
    store = tasks[0].store(variant.here, assignment.rounds[variant.model], variant.former)
    return [Transcription(task, store, files) for task in tasks]


def _outcome(task: Task, setup: Setup, store: TranscriptStore, failures: dict[Any, str]) -> Transcribed:
    sessions, failed = {}, {}
    for id_, cut in task.cuts.items():
        key = task.audio_keys[id_]
        pieces = store.pieces(key)
        if lacking := [span for span in cut.spans if span not in pieces]:
            failed[id_] = failures.get((key, lacking[0]), f"it gave no transcript for a segment of '{id_}'.")
        else:
            sessions[id_] = [
                replace(pieces[span], reply=None) if pieces[span].reply else pieces[span] for span in cut.spans
            ]
    return Transcribed(task.name, task.segmentation, setup.identity, sessions, failed)
