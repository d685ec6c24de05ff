"""Taking each clip through a vendor's service, so that nothing is paid for twice and nothing stays there."""

import json
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Literal, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ValidationError

from werflow.core.errors import WerflowError
from werflow.core.files import write_text
from werflow.core.transcript import Transcript
from werflow.formats.replies import ReplyError, segments_in
from werflow.recognition.base import Batch, Clip, Recognition
from werflow.recognition.concurrent import concurrently
from werflow.recognition.hosted.base import HostedRecognizer, Job, JobFailed, JobLost
from werflow.recognition.hosted.originals import Originals
from werflow.transport.backlog import ClipError
from werflow.transport.http import Http, connected
from werflow.transport.retry import Failure
from werflow.transport.throttle import Throttle

T = TypeVar("T")

FIRST_POLL = 0.5
LONGEST_POLL = 10.0
GONE = (404, 410)

logger = logging.getLogger(__name__)


class Receipt(BaseModel):
    format: Literal[1] = 1
    job: str


def run_jobs(service: HostedRecognizer, clips: Sequence[Clip]) -> Iterator[Batch]:
    server = service.server()
    with Originals(clips) as originals, connected(server, service.authorization(server.key)) as (runner, http):
        jobs = _Jobs(service, http, originals)
        for batch in concurrently(runner, jobs.recognize, clips, service.concurrency, server.throttle, paid=True):
            yield batch
            # The caller has saved the batch by now.
            for place, _ in batch:
                runner.run(jobs.delete(clips[place]))


class _Jobs:
    def __init__(self, service: HostedRecognizer, http: Http, originals: Originals) -> None:
        self.service, self.http, self.server, self.originals = service, http, http.server, originals
        self._ended: dict[int, str] = {}
        """The jobs that have nothing more to give, by the `id` of their clip."""

    async def recognize(self, clip: Clip) -> Recognition:
        try:
            if job_id := _noted_job(clip):
                with suppress(JobLost):
                    return await self._finish(clip, Job(job_id))
            async with self.originals.upload(clip) as upload:
                job = await self._persist(clip, lambda: self.service.submit(self.http, upload))
            if job.id and job.reply is None and clip.receipt:
                write_text(clip.receipt, Receipt(job=job.id).model_dump_json())
            return await self._finish(clip, job)
        except JobLost:
            raise self._failed(clip, "it lost the job.") from None
        finally:
            self.originals.release(clip)

    async def _finish(self, clip: Clip, job: Job) -> Recognition:
        reply = job.reply if job.reply is not None else await self._wait(clip, str(job.id))
        try:
            # Where a job's reply cannot be read, its receipt stays, and a later werflow may read it for free.
            segments = segments_in(self.service.reply_format, json.loads(self.server.hide_in_speech(reply)))
        except (ReplyError, ValueError, RecursionError) as error:
            reason = str(error) if isinstance(error, ReplyError) else f"its reply is not JSON: {reply}"
            raise self._failed(clip, reason) from None
        if job.id:
            self._ended[id(clip)] = job.id
        return Recognition(Transcript.joined("", segments).text, segments=segments, reply=self.server.hide(reply))

    async def _wait(self, clip: Clip, job_id: str) -> str:
        async def collect() -> str | None:
            try:
                return await self.service.collect(self.http, quote(job_id, ""), clip.span.seconds)
            except Failure as failure:
                raise JobLost() if failure.status in GONE else failure from None

        pause, deadline = FIRST_POLL, monotonic() + self.service.job_timeout
        try:
            while (reply := await self._persist(clip, collect)) is None:
                if monotonic() > deadline:
                    raise self._failed(clip, f"its job {job_id} outlasted `job_timeout`. Another run waits again.")
                await self.server.throttle.pause(pause)
                pause = min(1.5 * pause, LONGEST_POLL)
        except JobFailed as error:
            self._ended[id(clip)] = job_id
            raise self._failed(clip, f"the job failed: {error}") from None
        return reply

    async def delete(self, clip: Clip) -> None:
        if not (job_id := self._ended.pop(id(clip), None)):
            return
        if clip.receipt:
            clip.receipt.unlink(missing_ok=True)

        async def attempt() -> None:
            try:
                await self.http.request("DELETE", f"{self.service.job_path}/{quote(job_id, '')}")
            except Failure as failure:
                if failure.status not in GONE:
                    raise

        try:
            # With a throttle of its own, since this is due also when the job is ending.
            await replace(self.server, throttle=Throttle()).persist(attempt, f"to delete the job {job_id}")
        except WerflowError as error:
            logger.warning("%s The vendor may still have the audio of session '%s'.", error, clip.session_id)

    async def _persist(self, clip: Clip, attempt: Callable[[], Awaitable[T]]) -> T:
        return (await self.server.persist(attempt, f"on session '{clip.session_id}'"))[0]

    def _failed(self, clip: Clip, reason: str) -> ClipError:
        return ClipError(self.server.describe(f"on session '{clip.session_id}'", reason))


def _noted_job(clip: Clip) -> str | None:
    try:
        return Receipt.model_validate_json(clip.receipt.read_bytes()).job if clip.receipt else None
    except FileNotFoundError:
        return None
    except ValidationError:
        reason = f"{clip.receipt} should name a paid job of session '{clip.session_id}', but cannot be read."
        raise ClipError(f"{reason} Remove it to send the audio again.") from None
