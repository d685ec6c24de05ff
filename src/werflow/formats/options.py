"""What the user may say about a source, and the account that they get of it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from werflow.core.errors import InputError
from werflow.core.faults import Place


@dataclass(frozen=True)
class ReadOptions:
    """What the user may say about a source. Most are flags of the same name."""

    is_hypothesis: bool = False
    with_audio: bool = False
    """Whether each session must have a recording, which is opened."""
    format: str | None = None
    """For the files whose suffix and first line leave it open."""
    forced_format: str | None = None
    config_dir: Path | None = None
    transcript_key: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    speaker_labels: bool | None = None
    speakers: tuple[str, ...] = ()
    heading: bool | None = None
    data_dir: Path | None = None
    channels: tuple[str, ...] = ()
    channel: int | None = None
    mix: bool = False
    metadata: Path | None = None
    ctm: Path | None = None
    skip_unreferenced: bool = False
    audio_into: Path | None = None
    """The folder for audio that is no file of its own yet: mixes, and what a Parquet file holds."""

    def __post_init__(self) -> None:
        if self.channels and not 1 < len(self.channels) == len({name.casefold() for name in self.channels if name}):
            raise InputError("--channels needs a different name for each channel, such as agent,customer.")
        if bool(self.channels) + (self.channel is not None) + self.mix > 1:
            raise InputError("Give only one of --channels, --channel and --mix.")

    def for_only(self, source: Path, format: str | None) -> Self:
        """Where one file is all there is, the user's word on its format is final."""
        return replace(self, format=format) if source.is_dir() else replace(self, forced_format=format)

    def refuse_unused_columns(self, accounts: Iterable["Account"]) -> None:
        for meaning in self.columns.keys() - {meaning for account in accounts for meaning in account.columns}:
            raise InputError(f"--columns {meaning}={self.columns[meaning]}: no table has that column.")


class SetAside(NamedTuple):
    kind: str
    """A noun, such as `label`."""
    text: str
    position: str


@dataclass
class Account:
    """How a source was read, and all of it that is not scored."""

    formats: Counter[str] = field(default_factory=Counter)
    set_aside: list[SetAside] = field(default_factory=list)
    columns: set[str] = field(default_factory=set)
    """The meanings for which a table had the column that `--columns` names."""

    def add(self, kind: str, text: str, place: Place) -> None:
        self.set_aside.append(SetAside(kind, text, place.position))

    def counts(self) -> dict[str, int]:
        return dict(Counter(each.kind for each in self.set_aside))
