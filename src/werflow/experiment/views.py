"""Keying jobs by the part of the sessions that they read, so that editing a reference runs no job on audio.

Loading a large dataset is slow, so a first run names each view by the state of the dataset's files, and its validation
records each view's digest. Only when those files have changed does planning load the sessions: a view whose digest is
still the same keeps its name, and its jobs are up to date.
"""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json

from werflow.core.errors import InputError
from werflow.core.session import Session
from werflow.corpus.dataset import Dataset
from werflow.experiment.plan import WORK_FOLDER, Plan, View
from werflow.segmentation.base import Segmenter
from werflow.store.keys import file_state
from werflow.store.own_code import is_built_in
from werflow.store.sealed import read_sealed, write_sealed

AUDIO, LANGUAGES = "audio", "languages"
RECORD = f"{WORK_FOLDER}/views.jsonl"

Readers = dict[str, Callable[[Session], object]]


@dataclass(frozen=True)
class RecordedViews:
    sessions_key: str
    views: dict[str, View]


def readers(segmenters: Mapping[str, Segmenter], language: str | None) -> Readers:
    """`segmenters` are by the name of their view."""
    found: Readers = {
        AUDIO: lambda session: session.recording and (session.recording, file_state(session.recording.path)),
        LANGUAGES: lambda session: language or session.language,
    }
    for name, segmenter in segmenters.items():
        # A user's subclass of a built-in segmenter may read more than that one says.
        trusted = is_built_in(type(segmenter)) or segmenter.listens
        found[name] = segmenter.reads if trusted else lambda session: session
    return found


def _digests(sessions: list[Session], read: Readers) -> dict[str, str]:
    return {
        name: hashlib.sha256(to_json([(session.id, view(session)) for session in sessions])).hexdigest()
        for name, view in read.items()
    }


def planned_views(folder: Path, sessions_key: str, dataset: Dataset, read: Readers) -> dict[str, View]:
    kept: dict[str, View] = {}
    # Validation reports any fault of the dataset.
    with suppress(Exception):
        earlier = read_sealed(folder / RECORD, RecordedViews)
        if earlier.sessions_key == sessions_key:
            kept = {name: View(key=view.key, digest=None) for name, view in earlier.views.items()}
        else:
            now = _digests(dataset.load(), read)
            kept = {name: view for name, view in earlier.views.items() if view.digest == now.get(name)}
    return {name: kept.get(name) or View(key=sessions_key, digest=None) for name in read}


def record_views(plan: Plan, sessions: list[Session]) -> None:
    """`sessions` are as the dataset gave them."""
    segmenters = {planned.view: plan.segmenter(name) for name, planned in plan.segmentations.items()}
    now = _digests(sessions, readers(segmenters, plan.options.language))
    if any(view.digest not in (None, now[name]) for name, view in plan.views.items()):
        raise InputError("The dataset changed during the run. Run the same command again.")
    views = {name: View(key=view.key, digest=now[name]) for name, view in plan.views.items()}
    write_sealed(plan.folder / RECORD, RecordedViews, RecordedViews(plan.sessions_key, views))
