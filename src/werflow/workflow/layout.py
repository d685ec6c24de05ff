"""Where the files that pass between jobs lie, and which of them each rule waits for."""

import re
import shlex
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from werflow.core.cell import CellKey
from werflow.core.errors import InputError
from werflow.experiment.plan import WORK_FOLDER, Plan
from werflow.report.hypotheses import hypotheses_path

PLAN_VARIABLE = "WERFLOW_PLAN"
KEY_LENGTH = 16
# By default glibc gives each large tensor back to the system, and the next one then faults its pages in again.
KEEP_FREED_MEMORY = f"GLIBC_TUNABLES=glibc.malloc.mmap_threshold={2**26}:glibc.malloc.trim_threshold={2**29}"


@dataclass(frozen=True)
class Layout:
    """Paths are strings for Snakemake. With an argument left out, a method gives the rule's output pattern."""

    plan: Plan

    @property
    def shown_folder(self) -> Path:
        folder, start = self.plan.folder, self.plan.working_dir
        return folder.relative_to(start) if folder.is_relative_to(start) else folder

    @cached_property
    def folder(self) -> str:
        # Relative where possible, so that odd characters above the working folder stay out of the patterns.
        folder = self.plan.folder
        short = str(folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder)
        if "{" in short or "}" in short:
            raise InputError(f"Snakemake reads the braces in {short} as a wildcard. Choose another results_dir.")
        return short

    @property
    def work(self) -> str:
        return f"{self.folder}/{WORK_FOLDER}"

    def _file(self, stage: str, *parts: object, key: str) -> str:
        return f"{self.work}/{stage}/{'.'.join(map(str, [*parts, key[:KEY_LENGTH]]))}.jsonl"

    def log(self, stage: str, *wildcards: str) -> str:
        return f"{self.work}/logs/{'.'.join([stage, *(f'{{{name}}}' for name in wildcards)])}.log"

    @property
    def plan_file(self) -> str:
        return self._file("plan", key=self.plan.key)

    def command(self, wildcards: object) -> str:
        """The start of every job's command. It names the Python that runs Snakemake, so no rule needs Conda."""
        job = ["env", KEEP_FREED_MEMORY, sys.executable, "-P", "-m", "werflow.workflow", str(Path.cwd())]
        return f"cd {shlex.quote(str(self.plan.working_dir))} && exec {shlex.join(job)}"

    def ended(self, stage: str) -> str:
        """A file of a fixed name that says only that the stage is over.

        As an `ancient` input it makes a job wait for the stage, without running again whenever the stage does.
        """
        return f"{self.work}/{stage}.ended"

    @property
    def shards(self) -> range:
        return range(self.plan.options.shards)

    @property
    def dataset_fetched(self) -> str:
        return self._file("fetch_dataset", key=self.plan.sessions_key)

    @property
    def sessions(self) -> str:
        return self._file("validate", key=self.plan.validation_key)

    def audio(self, shard: int | str = "{shard}") -> str:
        return self._file("convert", shard, key=self.plan.audio_key)

    def spans(self, segmentation: str | None = None, shard: int | str = "{shard}") -> str:
        key = self.plan.segmentations[segmentation].key if segmentation else "{key}"
        return self._file("segment", segmentation or "{segmentation}", shard, key=key)

    def _of_model(self, stage: str, model: str | None, *parts: object) -> str:
        return self._file(stage, model or "{model}", *parts, key=self.plan.models[model].key if model else "{key}")

    @property
    def assignment(self) -> str:
        return self._file("fetch_models", key=self.plan.models_key)

    @property
    def checked(self) -> str:
        return self._file("check", key=self.plan.models_key)

    def transcripts(self, model: str | None = None, shard: int | str = "{shard}") -> str:
        return self._of_model("transcribe", model, shard)

    def streamed(self, model: str | None = None, segmentation: str = "{segmentation}") -> str:
        return self._of_model("stream", model, segmentation)

    def stream_logs(self, model: str | None = None, segmentation: str = "{segmentation}") -> str:
        return self.streamed(model, segmentation).removesuffix(".jsonl") + ".logs"

    @property
    def recognized(self) -> str:
        return self._file("recognized", key=self.plan.models_key)

    @property
    def references(self) -> str:
        return self._file("normalize", key=self.plan.references_key)

    def scored(self, key: str | None = None) -> str:
        name = re.sub(r"[^\w.-]", "_", self.plan.scorings[key].id, flags=re.ASCII)[:100].strip(".") if key else "{cell}"
        return self._file("score", name or "_", key=key or "{key}")

    @cached_property
    def _cells(self) -> dict[str, CellKey]:
        return {key[:KEY_LENGTH]: cell for key, cell in self.plan.scorings.items()}

    def cell_of(self, key: str) -> CellKey:
        """From the key in the name of its counts."""
        return self._cells[key]

    @property
    def summary(self) -> str:
        return self._file("aggregate", key=self.plan.key)

    @property
    def published(self) -> str:
        return self._file("published", key=self.plan.key)

    @property
    def result_names(self) -> list[str]:
        names = (
            []
            if self.plan.options.skip_evaluation
            else ["summary.json", "sessions.csv", "report.html", "tables/wer.md"]
        )
        cells = (cell.id for cell in self.plan.cells if cell.segmentation)
        return [*names, "provenance.json", *(str(hypotheses_path(Path(), cell)) for cell in cells)]

    @property
    def results(self) -> list[str]:
        """Snakemake is told of these, so that a deleted one is written again."""
        return [f"{self.folder}/{name}" for name in self.result_names]

    @property
    def targets(self) -> list[str]:
        return [self.published, *self.results]

    def all_spans(self) -> list[str]:
        return [self.spans(name, shard) for name in self.plan.segmentations for shard in self.shards]

    def untimed_spans(self, model: str, shard: str) -> list[str]:
        return [self.spans(name, shard) for name in self.plan.models[model].untimed]

    def untimed_transcripts(self, model: str) -> list[str]:
        return [self.transcripts(model, shard) for shard in self.shards if self.plan.models[model].untimed]

    def recognition_outputs(self, model: str) -> list[str]:
        return [*self.untimed_transcripts(model), *(self.streamed(model, n) for n in self.plan.models[model].timed)]

    @property
    def has_check(self) -> bool:
        return len(self.plan.models) > 1

    def before_recognition(self) -> list[str]:
        return [self.ended(stage) for stage in ("validate", "fetch_models", *["check"] * self.has_check)]

    def answers(self, model: str) -> list[str]:
        logs = (self.stream_logs(model, name) for name in self.plan.models[model].timed)
        return [*self.recognition_outputs(model), *logs]

    @cached_property
    def all_answers(self) -> list[str]:
        return [file for model in self.plan.models for file in self.answers(model)]

    def cell_inputs(self, key: str) -> list[str]:
        return self.answers(cell.model) if (cell := self.cell_of(key)).segmentation else []

    def gathered(self) -> list[str]:
        """With all that any job reads, so that none runs without it."""
        earlier = self.sessions, self.assignment, *[self.checked] * self.has_check, *map(self.audio, self.shards)
        return [*earlier, *self.all_answers, self.recognized]

    def all_scores(self) -> list[str]:
        return [self.references, *map(self.scored, self.plan.scorings)]

    def reporting_inputs(self) -> list[str]:
        return self.gathered() + ([] if self.plan.options.skip_evaluation else [*self.all_scores(), self.summary])

    def all_files(self) -> list[str]:
        own = self.plan_file, self.dataset_fetched, self.published
        return [*own, *self.all_spans(), *self.all_scores(), *self.reporting_inputs()]
