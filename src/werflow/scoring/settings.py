"""What the user may say about scoring and its statistics."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    group_by: str | None = None
    """Metadata fields, with commas between them. None means accent, where there is one."""
    resample_by: str | None = None
    """The field whose sessions are resampled together. None finds the calls, and the speakers who recur."""
    terms: Path | None = None
    """A file with one term a line, whose error rate is reported."""
    seed: int = 0
    latency_bound: float = 1.0
    """Seconds that p99 latency may reach, for the highest acceptable load."""
    margin: float = 1.0
    """Points within which a cell is as good as the best."""
    prices: dict[str, float] = field(default_factory=dict)
    """The cost of an hour of audio, by model or cell."""
