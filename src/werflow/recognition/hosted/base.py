"""What the hosted batch services share: submitting a job, collecting it, and having it deleted."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self
from urllib.parse import SplitResult

from pydantic import Field, PositiveFloat, PositiveInt

from werflow.recognition.base import Batch, Clip, language_for
from werflow.recognition.remote import RemoteRecognizer
from werflow.transport.http import Http
from werflow.transport.retry import Failure
from werflow.transport.server import parse_url


@dataclass
class Upload:
    wav: Path
    seconds: float
    address: str | None = None
    """Where the vendor has put the file, which a later attempt need not send again."""


@dataclass(frozen=True)
class Job:
    """The vendor's work on one clip. A service that answers at once gives the reply, and perhaps no id."""

    id: str | None
    reply: str | None = None


class JobLost(Exception):
    """The vendor no longer has the job."""


class JobFailed(Exception):
    """The vendor has given up on the job, for this reason."""


class HostedRecognizer(RemoteRecognizer):
    """A vendor's class makes single attempts, which raise a `Failure`. Retries and waiting are done for it."""

    unkeyed: ClassVar[frozenset[str]] = RemoteRecognizer.unkeyed | {"concurrency", "job_timeout"}
    takes_whole_recordings: ClassVar[bool] = True
    reply_format: ClassVar[str]
    """The name of its file in `conf/format`."""
    version_path: ClassVar[str]
    """Where the API's paths begin, such as `/v2`."""
    job_path: ClassVar[str | None] = None
    """Where a job is deleted, before its id."""

    base_url: str
    model: str
    language: str | None = "en"
    """None lets the service detect it."""
    diarize: bool = False
    options: dict[str, Any] = Field(default_factory=dict)
    """More settings, by the vendor's names. They win over werflow's own."""
    concurrency: PositiveInt = 1
    timeout: PositiveFloat = 600
    job_timeout: PositiveFloat = 6 * 3600

    @abstractmethod
    def authorization(self, key: str | None) -> dict[str, str]: ...

    @abstractmethod
    async def submit(self, http: Http, upload: Upload) -> Job: ...

    async def collect(self, http: Http, job_id: str, seconds: float) -> str | None:
        """The reply, or None while the job runs. May raise `JobFailed` or `JobLost`."""
        raise JobLost

    @property
    def speed_basis(self) -> None:
        """The time is that of the upload and of the vendor's queue."""

    @cached_property
    def vendor(self) -> str:
        """Another address may be a gateway to the vendor, so the user is told of it too."""
        return str(self.vendor_domain) if self._is_at_vendor else self.server_address

    def endpoint(self) -> SplitResult:
        url = parse_url(self.base_url, ("http", "https"))
        return url._replace(path=url.path.rstrip("/").removesuffix(self.version_path) + self.version_path)

    def for_language(self, language: str) -> Self:
        super().for_language(language)
        return self.model_copy(update={"language": language_for(language, self.language)})

    def transcribe(self, clips: Sequence[Clip]) -> Iterator[Batch]:
        from werflow.recognition.hosted.jobs import run_jobs

        return run_jobs(self, clips)


def field_of(reply: str, *names: str) -> Any:
    """A value that the reply must have, within objects of these names."""
    try:
        value = json.loads(reply)
        for name in names:
            value = value[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        value = None
    if not value:
        raise Failure(f"its reply has no `{'.'.join(names)}`: {reply}", transient=False)
    return value
