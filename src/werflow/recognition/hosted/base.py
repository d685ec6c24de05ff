"""Taking each clip through a vendor's batch service, so that nothing is paid for twice and nothing stays there."""

import json
import logging
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar, Self, TypeVar
from urllib.parse import SplitResult, quote

from pydantic import Field, PositiveFloat, PositiveInt

from werflow.core.errors import WerflowError
from werflow.core.transcript import Transcript
from werflow.formats.replies import ReplyError, segments_in
from werflow.recognition.base import Batch, Clip, Recognition, language_for
from werflow.recognition.concurrent import concurrently
from werflow.recognition.hosted.originals import Originals
from werflow.recognition.hosted.originals import Upload as Upload
from werflow.recognition.hosted.receipt import Receipt
from werflow.recognition.remote import RemoteRecognizer
from werflow.transport.backlog import ClipError
from werflow.transport.http import Http, connected
from werflow.transport.retry import Failure
from werflow.transport.server import Parameters, parse_url
from werflow.transport.throttle import Throttle

T = TypeVar("T")

FIRST_POLL = 0.5
LONGEST_POLL = 10.0
PAGE, PAGES = 100, 50
"""How far back a vendor's list of jobs is searched."""
STILL_THERE = "%s The vendor may still have the audio of session '%s'."

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class VendorJob:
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
    """Where jobs are listed, and where one is deleted, before its id."""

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

    async def prepare(self, http: Http, upload: Upload) -> str | None:
        """Do what is free. Return an address for the audio, by which `listed` will show its job, if it can."""
        return None

    @abstractmethod
    async def submit(self, http: Http, upload: Upload) -> VendorJob: ...

    async def listed(self, http: Http, query: Parameters) -> list[tuple[str, str, Parameters]]:
        """A page of jobs, newest first: each one's id, its audio's address, and the query for those before it."""
        return []

    async def discard(self, http: Http, upload: Upload) -> str | None:
        """Where an upload goes only with a job, start the smallest one, and return its id."""
        return None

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
        server = self.server()
        with Originals(clips) as originals, connected(server, self.authorization(server.key)) as (runner, http):
            jobs = _Jobs(self, http, originals)
            for batch in concurrently(runner, jobs.recognize, clips, self.concurrency, server.throttle, paid=True):
                yield batch
                # The caller has saved the batch by now.
                for place, result in batch:
                    if receipt := jobs.receipts.pop(id(clips[place]), None):
                        receipt.spend(receipt.job if isinstance(result, Recognition) else None)
                        runner.run(self._delete_spent(http, receipt, clips[place].session_id))

    def make_up_deletions(self, left: Iterable[tuple[str, Path, str | None]]) -> None:
        """Each is a session, a receipt that an earlier run left, and the reply that is saved for its clip."""
        try:
            self.check()
            with connected(server := self.server(), self.authorization(server.key)) as (runner, http):
                for session_id, path, saved in left:
                    with suppress(ClipError):
                        receipt = Receipt.read(path, session_id)
                        # Any other job may be that of a forced run, which has yet to collect it.
                        receipt.spend(receipt.job if f'"{receipt.job}"' in (saved or "") else None)
                        runner.run(self._delete_spent(http, receipt, session_id))
        except WerflowError as error:
            logger.warning("%s The vendor still has jobs that an earlier run left.", error)

    async def _delete_spent(self, http: Http, receipt: Receipt, session_id: str) -> None:
        async def delete(job_id: str) -> None:
            with suppress(JobLost):
                await _unless_gone(http.request("DELETE", f"{self.job_path}/{quote(job_id, '')}"))

        # With a throttle of its own, since this is due also when the run is ending.
        server = replace(http.server, throttle=Throttle())
        for job_id in list(receipt.spent):
            try:
                await server.persist(partial(delete, job_id), f"to delete the job {job_id}")
                receipt.forget(job_id)
            except WerflowError as error:
                logger.warning(f"{STILL_THERE} The next run tries again.", error, session_id)


class _Jobs:
    def __init__(self, service: HostedRecognizer, http: Http, originals: Originals) -> None:
        self.service, self.http, self.server, self.originals = service, http, http.server, originals
        self.receipts: dict[int, Receipt] = {}
        """By the `id` of their clip."""

    async def recognize(self, clip: Clip) -> Recognition:
        try:
            receipt = self.receipts[id(clip)] = Receipt.read(clip.receipt, clip.session_id)
            if receipt.job:
                with suppress(JobLost):
                    return await self._finish(clip, receipt, VendorJob(receipt.job))
            async with self.originals.upload(clip) as upload:
                job = await self._submit(clip, receipt, upload)
            receipt.note(job=job.id)
            return await self._finish(clip, receipt, job)
        except JobLost:
            raise self._failed(clip, "it lost the job.") from None
        finally:
            self.originals.release(clip)

    async def _submit(self, clip: Clip, receipt: Receipt, upload: Upload) -> VendorJob:
        """Once a request may have made a job, the attempts that are left only look for it."""
        if receipt.address and (found := await self._persist(clip, partial(self._find, receipt.address))):
            return found
        upload.address = receipt.address or await self._persist(clip, lambda: self.service.prepare(self.http, upload))
        receipt.note(address=upload.address)
        last: Failure | None = None

        async def attempt() -> VendorJob:
            nonlocal last
            if not (last and last.unconfirmed):
                try:
                    return await self.service.submit(self.http, upload)
                except Failure as failure:
                    if not (last := failure).unconfirmed:
                        raise
            with suppress(Failure):
                if receipt.address and (found := await self._find(receipt.address)):
                    return found
            raise last.with_charge(transient=bool(receipt.address))

        try:
            return await self._persist(clip, attempt)
        except ClipError:
            if last and not (last.transient or last.unconfirmed):
                await self._discard(clip, receipt, upload)
            raise

    async def _find(self, address: str) -> VendorJob | None:
        query: Parameters = {}
        try:
            for _ in range(PAGES):
                page = await self.service.listed(self.http, query | {"limit": PAGE})
                for job_id, its_address, query in page:  # noqa: B007
                    if its_address == address:
                        return VendorJob(job_id)
                if len(page) < PAGE:
                    break
        except Failure as failure:
            # A gateway may offer no list, which must not block the session for good.
            if failure.transient:
                raise
        except (ValueError, LookupError, TypeError):
            logger.debug("The list of jobs cannot be read.", exc_info=True)
        return None

    async def _discard(self, clip: Clip, receipt: Receipt, upload: Upload) -> None:
        receipt.note()  # First, so that no run finds the job below by its address and scores its text.
        try:
            receipt.spend(job_id := await self.service.discard(self.http, upload))
        except Failure as failure:
            logger.warning(STILL_THERE, self.server.describe("to remove an upload", str(failure)), clip.session_id)
            return
        # A job cannot be deleted while it runs.
        with suppress(JobLost, JobFailed, ClipError):
            if job_id:
                await self._wait(clip, job_id)

    async def _finish(self, clip: Clip, receipt: Receipt, job: VendorJob) -> Recognition:
        try:
            reply = job.reply if job.reply is not None else await self._wait(clip, str(job.id))
        except (JobLost, JobFailed) as error:
            receipt.spend(job.id)
            raise error if isinstance(error, JobLost) else self._failed(clip, f"the job failed: {error}") from None
        try:
            # Where a job's reply cannot be read, its receipt stays, and a later werflow may read it for free.
            segments = segments_in(self.service.reply_format, json.loads(self.server.hide_in_speech(reply)))
        except (ReplyError, ValueError, RecursionError) as error:
            reason = str(error) if isinstance(error, ReplyError) else f"its reply is not JSON: {reply}"
            raise self._failed(clip, reason) from None
        return Recognition(Transcript.joined("", segments).text, segments=segments, reply=self.server.hide(reply))

    async def _wait(self, clip: Clip, job_id: str) -> str:
        def collect() -> Awaitable[str | None]:
            return _unless_gone(self.service.collect(self.http, quote(job_id, ""), clip.span.seconds))

        pause, deadline = FIRST_POLL, monotonic() + self.service.job_timeout
        while (reply := await self._persist(clip, collect)) is None:
            if monotonic() > deadline:
                raise self._failed(clip, f"its job {job_id} outlasted `job_timeout`. Another run waits again.")
            await self.server.throttle.pause(pause)
            pause = min(1.5 * pause, LONGEST_POLL)
        return reply

    async def _persist(self, clip: Clip, attempt: Callable[[], Awaitable[T]]) -> T:
        return (await self.server.persist(attempt, f"on session '{clip.session_id}'"))[0]

    def _failed(self, clip: Clip, reason: str) -> ClipError:
        return ClipError(self.server.describe(f"on session '{clip.session_id}'", reason))


async def _unless_gone(request: Awaitable[T]) -> T:
    try:
        return await request
    except Failure as failure:
        # AssemblyAI answers 400.
        is_gone = failure.status in (404, 410) or (failure.status == 400 and "not found" in str(failure))
        raise JobLost() if is_gone else failure from None


def field_of(reply: str, *names: str) -> Any:
    """A value that the reply must have, within objects of these names."""
    try:
        value = json.loads(reply)
        for name in names:
            value = value[name]
    except (ValueError, LookupError, TypeError, RecursionError):
        value = None
    if not value:
        failure = Failure(f"its reply has no `{'.'.join(names)}`: {reply}", transient=False)
        failure.unconfirmed = True
        raise failure
    return value
