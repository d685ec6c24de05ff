"""A resolved, validated and hashed experiment: plain data that every job reads."""

import base64
import sys
import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from werflow.core.cell import CellKey
from werflow.core.secrets import remember
from werflow.corpus.dataset import Dataset
from werflow.experiment.build import build
from werflow.experiment.options import Options
from werflow.recognition.base import Recognizer, Resources
from werflow.scoring.settings import Settings
from werflow.segmentation.base import Segmenter
from werflow.text.base import Normalizer

CACHE_FOLDER = "cache"
DATASETS_FOLDER = "datasets"
WORK_FOLDER = "work"


class PlannedModel(BaseModel):
    key: str
    config: dict[str, Any]
    resources: Resources
    downloads: bool
    untimed: list[str]
    """The segmentations that are transcribed shard by shard."""
    timed: list[str]
    """The segmentations that are streamed for latency, each in one job that runs alone."""
    server: str | None
    """The `host:port` that does the work, for a model whose jobs only wait on the network."""
    vendor: str | None
    round: int
    """When the forced run began that this run is or resumes, in nanoseconds since 1970; else 0."""
    load_series: str | None = None


class PlannedSegmentation(BaseModel):
    key: str
    listens: bool
    view: str


class View(BaseModel):
    """The part of the sessions that some jobs read. See `views.py`."""

    key: str
    digest: str | None
    """Where the key was kept because of it, so that validation must find the same."""


class DatasetOrigin(BaseModel):
    """Tells the dataset of one run from that of another."""

    source: str
    members: list[str]

    def same_dataset(self, other: "DatasetOrigin") -> bool:
        return self.source == other.source or not set(self.members).isdisjoint(other.members)


class Plan(BaseModel):
    name: str
    options: Options
    normalizer_name: str
    config_dir: Path | None
    working_dir: Path
    """Jobs run there, so that a relative path in a model's settings means what the user meant."""
    origin: DatasetOrigin
    dataset_downloads: bool
    sessions_key: str
    views: dict[str, View]
    audio_key: str
    segmentations: dict[str, PlannedSegmentation]
    validation_key: str
    models: dict[str, PlannedModel]
    models_key: str
    normalizing_key: str
    """Of all that a cell's counts depend on, besides its transcripts and which sessions are scored."""
    references_key: str
    scorings: dict[str, CellKey]
    """Each cell, under the key of its counts."""
    key: str

    @property
    def folder(self) -> Path:
        return self.options.results_dir / self.name

    @property
    def cells(self) -> list[CellKey]:
        """The models' cells, and then those of the transcripts from elsewhere."""
        return list(self.scorings.values())

    def packed(self) -> str:
        """For an environment variable. A plan is never a file, since its settings may hold secrets."""
        return base64.b64encode(zlib.compress(self.model_dump_json().encode())).decode()

    @classmethod
    def unpacked(cls, packed: str) -> Self:
        plan = cls.model_validate_json(zlib.decompress(base64.b64decode(packed)))
        remember(plan.options.model_dump(mode="json"))
        if plan.config_dir and str(plan.config_dir) not in sys.path:
            sys.path.append(str(plan.config_dir))
        return plan

    def settings(self) -> Settings:
        return Settings(**self.options.model_dump(include={field.name for field in fields(Settings)}))

    def dataset(self) -> Dataset:
        return build(Dataset, self.options.dataset, "dataset")

    def segmenter(self, name: str) -> Segmenter:
        return build(Segmenter, self.options.segmentation[name], f"segmentation.{name}")

    def recognizer(self, name: str) -> Recognizer:
        return build(Recognizer, self.models[name].config, f"model.{name}")

    def normalizer(self) -> Normalizer:
        return build(Normalizer, self.options.normalizer, "normalizer")
