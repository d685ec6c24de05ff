"""The records of summary.json. A figure is a measure under an average, and has a key such as `wer_pooled`."""

from typing import Literal

from pydantic import ConfigDict, Field

from werflow.core.errors import listed
from werflow.core.record import Omitted, Record, Versioned
from werflow.core.wording import counted
from werflow.scoring.latency.figures import Distribution, Latency, MeanLoad
from werflow.scoring.measures.base import Average, Scale, Tally
from werflow.scoring.measures.wer import WER

Interval = list[float] | None
Answer = Literal["best", "as_good", "worse", "undecided"]
Fault = Literal["silent", "other_channel", "other_session", "speed", "partial_reference", "partial_audio", "far_off"]


class Figures(Record):
    """Of one cell on some sessions. The figures of further measures are attributes too, as `cpwer_pooled` is."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, float | None] = Field(init=False)

    sessions: int
    sessions_without_wer: int
    errors: int
    substitutions: int
    deletions: int
    insertions: int
    ref_words: int
    wer_session_mean: float | None
    wer_pooled: float | None
    intervals: dict[str, Interval]
    """By figure."""
    tallies: dict[str, Tally] = {}
    """By measure."""

    def value(self, figure: str) -> float | None:
        return getattr(self, figure, None)


class Group(Figures):
    units: int
    too_small: bool


class Gap(Record):
    """The highest pooled WER of a group minus the lowest."""

    gap: float
    interval: Interval
    best: str
    worst: str
    too_small: bool


class Grouped(Record):
    groups: dict[str, Group]
    group_gap: Gap | None


class Difference(Record):
    difference: float
    interval: Interval
    tied: bool
    """Not shown to be worse, which is less than shown to be as good."""
    calls_won: Omitted[int] = None
    calls_lost: Omitted[int] = None


class VersusBest(Difference):
    """The cell minus the best."""

    best: str
    answer: Omitted[Answer] = None
    beaten_by: Omitted[str] = None
    """The best of the cells that are shown to beat this one."""
    more_calls: Omitted[int] = None
    """About how many would settle an undecided cell."""


class Comparison(Difference):
    """`cell` minus `baseline`."""

    average: str
    """The figure."""
    baseline: str
    cell: str


class Disagreement(Record):
    """Another cell is best under the figure `average` than under `headline`."""

    headline: str
    average: str
    sessions: list[str]
    """Those that cause it most."""
    decisive: bool
    """Without those sessions, both figures rank the two cells alike."""


class Suspect(Record):
    """A session where the data is a likelier culprit than any recogniser."""

    session: str
    kind: Fault
    reason: str
    """A clause that follows the session's id."""
    other: str | None = None
    """The session that the reference matches."""


class EntityCount(Record):
    count: int
    right: int
    share: float | None
    interval: Interval


class CellResult(Figures):
    cell: str
    model: str
    segmentation: str | None
    wer_session_mean: float
    wer_pooled: float
    wer_group_mean: Omitted[float] = None
    versus_best: dict[str, VersusBest] = {}
    """By figure."""
    groups: Omitted[dict[str, Group]] = None
    """By the first field of `group_by`."""
    group_gap: Gap | None = None
    more_groups: dict[str, Grouped] = {}
    """By each further field."""
    cp_errors: Omitted[int] = None
    entities: dict[str, EntityCount] = {}
    empty_sessions: Omitted[int] = None
    failed_sessions: Omitted[list[str]] = None
    """Those that were scored as empty."""
    words_let_through: Omitted[int] = None
    truncated_segments: int = 0
    price: Omitted[float] = None
    """Of an hour of audio."""

    rtfx: float | None = None
    rtfx_basis: str | None = None
    hardware: str | None = None
    measured_at: str | None = None
    precision: Omitted[str] = None
    label: Omitted[str] = None
    answers: Omitted[str] = None
    load_series: Omitted[str] = None

    latency: Omitted[Latency] = None
    latency_note: Omitted[str] = None
    load: Omitted[MeanLoad] = None
    client_lateness: Omitted[Distribution] = None
    stream_retries: Omitted[int] = None


class Statistics(Record):
    confidence: float
    resample_by: str
    units: int
    resamples: int
    seed: int
    description: Omitted[str] = None
    """What was resampled, in a sentence."""
    calls: Omitted[int] = None
    call_noun: str = "session"
    """`call` where sessions were found to be the sides of calls."""
    margin: float = 1.0
    """Points within which a cell is as good as the best."""


class Summary(Versioned):
    name: str
    normalizer: str
    normalizer_version: int = 1
    group_by: str | None
    """The first field. `fields` has all."""
    measures: list[Scale] = [WER]
    statistics: Statistics
    latency_bound: float
    note: str | None
    notes: list[str]
    set_aside: dict[str, dict[str, int]] = {}
    excluded_sessions: list[str] = []
    cells: list[CellResult]
    comparisons: list[Comparison]
    disagreements: list[Disagreement] = []
    suspects: list[Suspect] = []

    @property
    def fields(self) -> list[str]:
        """All that sessions are grouped by."""
        return [*filter(None, [self.group_by]), *self.cells[0].more_groups]

    def grouped(self, cell: CellResult, field: str) -> Grouped:
        return cell.more_groups.get(field) or Grouped(groups=cell.groups or {}, group_gap=cell.group_gap)

    def averages(self, scale: Scale = WER) -> list[Average]:
        return [each for each in scale.averages if any(c.value(scale.figure(each)) is not None for c in self.cells)]

    @property
    def failures(self) -> str:
        """What every table must say, where `on_failure` let sessions fail."""
        parts = [
            f"{cell.cell} failed on {counted(len(failed), 'session')}, scored as empty: {listed(failed, 3)}."
            for cell in self.cells
            if (failed := cell.failed_sessions)
        ]
        if gone := self.excluded_sessions:
            parts.append(
                f"Excluded from every system after a failure: {counted(len(gone), 'session')}, {listed(gone, 3)}."
            )
        return " ".join(parts)
