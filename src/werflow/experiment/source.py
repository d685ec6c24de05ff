"""The dataset of `werflow run calls/`: what `werflow import` would read, with no manifest in between."""

import re
from functools import cached_property
from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveInt

from werflow.core.paths import absolute, is_file
from werflow.core.session import Session
from werflow.corpus.dataset import Dataset, Survey
from werflow.corpus.reader import Corpus, read_corpus, source_files
from werflow.formats.options import ReadOptions
from werflow.formats.suffixes import is_audio
from werflow.store.keys import key_of


class SourceDataset(Dataset):
    source: Path
    own_audio: Path
    """Where mixes, and audio from inside other files, are written."""
    limit_to: PositiveInt | None = None
    format: str | None = None

    config_dir: Path | None = None
    data_dir: Path | None = None
    transcript_key: str | None = None
    columns: dict[str, str] = Field(default_factory=dict)
    channels: tuple[str, ...] = ()
    channel: NonNegativeInt | None = None
    mix: bool = False
    speaker_labels: bool | None = None
    speakers: tuple[str, ...] = ()
    heading: bool | None = None
    ctm: Path | None = None
    metadata: Path | None = None
    skip_unreferenced: bool = False

    def _options(self) -> ReadOptions:
        given = self.model_dump(exclude={"source", "own_audio", "limit_to", "format", "note"})
        given = {key: absolute(value) if isinstance(value, Path) else value for key, value in given.items()}
        audio_into = self.own_audio / key_of(self.source, given)[:16]
        return ReadOptions(**given, with_audio=True, audio_into=audio_into).for_only(self.source, self.format)

    def survey(self) -> Survey:
        files = source_files(self.source, self._options())
        members = frozenset(f"{file.name} {file.stat().st_size}" for file in files if is_audio(file) and is_file(file))
        name = self.source.name if self.source.is_dir() else f"{self.source.parent.name}-{self.source.stem}"
        name = re.sub(r"[^\w.-]+", "_", name)[-60:].strip("._-")
        return Survey(name or "source", str(self.source), tuple(files), members)

    @cached_property
    def corpus(self) -> Corpus:
        return read_corpus(self.source, self._options())

    def load(self) -> list[Session]:
        return self.corpus.sessions[: self.limit_to]
