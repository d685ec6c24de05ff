"""What there is to transcribe: a cell's sessions, split where the recogniser differs with their language."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from werflow.core.cell import CellKey
from werflow.core.errors import InputError, WerflowError, listed
from werflow.core.span import Span
from werflow.recognition.base import Recognizer
from werflow.store.keys import deciding_files, former_deciding_files, key_of
from werflow.store.setups import Setup, Setups, shown_identity
from werflow.store.transcripts import FormerKey, Rounds, TranscriptStore
from werflow.workflow.job import Job
from werflow.workflow.languages import by_language
from werflow.workflow.segment import Segmented, read_spans

Missing = dict[tuple[str, Span], str]
"""A session for each recording and span that is still to do."""


@contextmanager
def named_errors(model: str) -> Iterator[None]:
    try:
        yield
    except WerflowError as error:
        raise (InputError if error.exit_status == 2 else WerflowError)(f"{model}: {error}") from error


@contextmanager
def still_to_do(sessions: Iterable[str]) -> Iterator[None]:
    """Say why a model was needed, to someone who thought that all was cached."""
    try:
        yield
    except WerflowError as error:
        error.args = (f"{error} (Still to transcribe: {listed(sessions, 3)}.)",)
        raise


@dataclass
class Variant:
    """A model as it runs for one language and length of window. Its tasks share one loading of it."""

    job: Job
    model: str
    recognizer: Recognizer

    @cached_property
    def setups(self) -> Setups:
        return Setups.of(self.job.cache, self.recognizer, self.job.plan.name)

    @cached_property
    def here(self) -> Setup:
        """What its settings come to on this machine. For a hub model, this needs its files and imports torch."""
        recognizer, cache = self.recognizer, self.job.cache
        files = [cache.digest(path) for path in recognizer.input_files()]
        return Setup(cache.component_key(recognizer), shown_identity(recognizer), files, recognizer.accelerator())

    @cached_property
    def former(self) -> FormerKey | None:
        then = former_deciding_files(self.recognizer)
        if not (added := [path for path in deciding_files(self.recognizer) if path not in then]):
            return None
        # Times miss a folder that was swapped for an older one, so only the first files seen can claim those answers.
        if any(first.key != self.here.key for first in self.setups.oldest_first()[:1]):
            return None
        changed_at = max(max(path.stat().st_ctime_ns, path.lstat().st_ctime_ns) for path in added)
        return FormerKey(self.job.cache.component_key(self.recognizer, then), changed_at)


@dataclass
class Task:
    variant: Variant
    segmentation: str
    timed: bool
    cuts: dict[str, Segmented]

    @property
    def cell(self) -> str:
        return CellKey(self.variant.model, self.segmentation).id

    @property
    def name(self) -> str:
        """The same in every job, whichever shards it has."""
        return key_of(self.cell, self.variant.recognizer.model_dump(mode="json"))

    @cached_property
    def audio_keys(self) -> dict[str, str]:
        """Equal audio is transcribed once, except in a timed run, whose load would then fall short."""
        keys, copies = {}, Counter[str]()
        for session_id, cut in self.cuts.items():
            key = cut.audio.key
            keys[session_id] = f"{key}.{copies[key]}" if self.timed else key
            copies[key] += 1
        return keys

    def store(self, setup: Setup, rounds: Rounds, former: FormerKey | None = None) -> TranscriptStore:
        former = former and FormerKey(self._key(former.key), former.files_changed_at)
        return TranscriptStore(self.variant.job.cache, self._key(setup.key), self.timed, rounds, former)

    def _key(self, key: str) -> str:
        # A list of loads asks for a measurement of each, even where the text would be the same.
        if (planned := self.variant.job.plan.models[self.variant.model]).load_series and not self.timed:
            key = key_of(key, planned.config["concurrency"])
        # The streams of a small trial met an idler server, and would flatter it in the full run.
        if self.timed and self.variant.recognizer.short_of_load(len(self.cuts)):
            key = key_of(key, len(self.cuts))
        return key

    def missing(self, store: TranscriptStore | None) -> Missing:
        missing: Missing = {}
        for session_id, cut in self.cuts.items():
            key = self.audio_keys[session_id]
            done = store.pieces(key) if store else {}
            missing |= {(key, span): session_id for span in cut.spans if span not in done}
        return missing


def tasks_of(
    job: Job, model: str, segmentations: Iterable[str], shards: Sequence[int | str], long: set[str]
) -> list[Task]:
    """`long` names the segmentations that have a long window in some shard. Tasks of one variant follow each other."""
    variants: dict[str, list[Task]] = {}
    with named_errors(model):
        languages = by_language(job.plan.recognizer(model), job.sessions)
    for name in segmentations:
        cuts = {id_: cut for shard in shards for id_, cut in read_spans(job, name, shard).items()}
        for usual, ids in languages:
            recognizer = usual.for_long_windows() if name in long else usual
            tasks = variants.setdefault(recognizer.model_dump_json(), [])
            variant = tasks[0].variant if tasks else Variant(job, model, recognizer)
            if own := {id_: cut for id_, cut in cuts.items() if id_ in ids}:
                tasks.append(Task(variant, name, name in job.plan.models[model].timed, own))
    return [task for tasks in variants.values() for task in tasks]
