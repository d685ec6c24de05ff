"""A process that does nothing but stream, so that the caller's own work cannot make it late."""

import asyncio
import gc
import resource
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection
from time import monotonic
from typing import NamedTuple

from werflow.audio.clip import Clip
from werflow.core.errors import WerflowError
from werflow.core.span import SAMPLE_RATE, Span
from werflow.transport.backlog import Backlog, ClipError
from werflow.transport.streaming.connection import accept_http_close_codes
from werflow.transport.streaming.route import Route
from werflow.transport.streaming.stream import Trace, stream
from werflow.transport.throttle import Stopped

RAMP_STEP = 0.003
"""Seconds between the first connections of a sender, which would otherwise hold up the streams already open."""


class LoadChange(NamedTuple):
    moment: float
    opened: bool


class Streamed(NamedTuple):
    trace: Trace
    retries: int


class Finished(NamedTuple):
    place: int
    result: Streamed | ClipError


@dataclass(frozen=True)
class Share:
    """One sender's part of the work."""

    route: Route
    clips: list[tuple[int, Clip]]
    phases: list[float]
    """One for each stream that the sender keeps open."""
    replays: list[Clip]
    """Audio that holds the load, unscored, until the sender is stopped. Empty if the load need not be held."""


def send_share(connection: Connection, share: Share) -> None:
    """Say that the sender is ready, wait for the word to start, and report each `LoadChange`, `Finished` and error."""
    accept_http_close_codes()
    with suppress(ValueError, OSError):
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    server = share.route.server
    _ = server.tls, server.hide, server.hide_in_speech
    gc.freeze()
    connection.send("ready")
    connection.recv()
    with ThreadPoolExecutor(1) as post:
        asyncio.run(_Sender(share, lambda news: post.submit(connection.send, news)).run())


class _Sender:
    def __init__(self, share: Share, report: Callable[[object], object]) -> None:
        self.share = share
        self.report = report
        self.backlog: Backlog[Streamed] = Backlog(
            share.clips, lambda place, result: report(Finished(place, result)), share.route.server.throttle
        )
        self.replays = deque(share.replays)

    async def run(self) -> None:
        try:
            await asyncio.gather(*(self.keep_streaming(slot) for slot in range(len(self.share.phases))))
        except WerflowError as error:
            self.backlog.error = self.backlog.error or error
        if failure := self.backlog.error:
            if not isinstance(failure, WerflowError):
                raise failure
            self.report(failure)
        await asyncio.Future()  # The caller stops this process once it has what it needs.

    async def keep_streaming(self, slot: int) -> None:
        phases = self.share.phases
        await asyncio.sleep(slot * RAMP_STEP)
        if self.replays and len(phases) > 1:
            # No scored session starts until every stream is open.
            clip = self.replays[slot % len(self.replays)]
            end = min(clip.span.end, clip.span.start + round(len(phases) * RAMP_STEP * SAMPLE_RATE))
            await self.replay(replace(clip, span=Span(clip.span.start, end)), phases[slot])
        await self.backlog.work(lambda clip: self.stream(clip, phases[slot]))
        while self.replays and not self.backlog.error:
            self.replays.rotate(-1)
            if not await self.replay(clip := self.replays[-1], phases[slot]):
                self.replays = deque(other for other in self.replays if other is not clip)

    async def replay(self, clip: Clip, phase: float) -> bool:
        with suppress(ClipError, Stopped):
            await self.stream(clip, phase, "an unscored replay of ")
            return True
        return False

    async def stream(self, clip: Clip, phase: float, kind: str = "") -> Streamed:
        route = self.share.route
        attempt = partial(stream, route, clip, phase, lambda opened: self.report(LoadChange(monotonic(), opened)))
        return Streamed(*await route.server.persist(attempt, f"on {kind}session '{clip.session_id}'"))
