"""What one job knows."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from werflow.core.errors import WerflowError
from werflow.core.session import Session
from werflow.experiment.plan import CACHE_FOLDER, Plan
from werflow.store.cache import Cache
from werflow.store.sealed import DamagedFileError, read_sealed, write_sealed
from werflow.workflow.crashes import Crashes
from werflow.workflow.layout import Layout

T = TypeVar("T")

LEDGER_SUFFIX = ".uses"


@dataclass(frozen=True)
class Validated:
    sessions: list[Session]
    left_out: list[str]
    """Recordings without a transcript."""
    set_aside: dict[str, int]


@dataclass
class Job:
    plan: Plan
    output: Path
    threads: int
    crashes: Crashes = field(default_factory=Crashes)

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.plan)

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.plan.options.results_dir / CACHE_FOLDER, self.output.with_suffix(LEDGER_SUFFIX))

    @cached_property
    def validated(self) -> Validated:
        return self.read(self.layout.sessions, Validated)

    @property
    def sessions(self) -> list[Session]:
        return self.validated.sessions

    def shard(self, number: int | str) -> list[Session]:
        return self.sessions[int(number) :: self.plan.options.shards]

    def read(self, path: str, kind: type[T]) -> T:
        try:
            return read_sealed(Path(path), kind)
        except DamagedFileError as error:
            Path(path).unlink(missing_ok=True)
            raise WerflowError(f"{error} It has been removed. Run the same command again.") from None

    def part(self, output: str | None = None) -> str:
        """The name under which this job, or the one with that output, shows its progress."""
        return Path(output or self.output).stem.rpartition(".")[0]

    def write(self, kind: type[T], value: T) -> None:
        write_sealed(self.output, kind, value)

    def done(self) -> None:
        self.write(bool, True)
