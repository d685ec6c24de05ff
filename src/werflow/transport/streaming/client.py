"""Streaming many clips at once."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from multiprocessing.connection import wait

from werflow.audio.clip import Clip
from werflow.core.errors import WerflowError
from werflow.core.stream_log import Load, StreamLog
from werflow.transport.backlog import ClipError
from werflow.transport.child import Child
from werflow.transport.streaming.load import LoadMeter
from werflow.transport.streaming.route import Route
from werflow.transport.streaming.sender import Finished, LoadChange, Share, send_share

STREAMS_PER_SENDER = 250


def stream_clips(
    route: Route, clips: Sequence[Clip], concurrency: int, *, hold_load: bool = False
) -> Iterator[tuple[int, StreamLog | ClipError]]:
    """Yield (index into `clips`, log) as each clip is finished, or has failed. A failure of the server is raised."""
    if not clips:
        return
    with ExitStack() as stack:
        senders = []
        for share in _shares(route, clips, concurrency, hold_load):
            senders.append(Child("streaming client", send_share, share))
            stack.callback(senders[-1].stop)
        for sender in senders:
            sender.receive()
        for sender in senders:
            sender.send("start")

        meter, server = LoadMeter(), str(route.server)
        left = len(clips)
        while left:
            finished, error = _collect(senders, meter)
            left -= len(finished)
            for place, result in finished:
                if isinstance(result, ClipError):
                    yield place, result
                    continue
                trace, retries = result
                mean, peak = meter.during(trace.began, trace.began + trace.duration) if route.paced else (0, 0)
                load = Load(requested=concurrency, mean=mean, peak=peak)
                yield place, StreamLog(server=server, retries=retries, load=load, **vars(trace))
            if error and left:
                raise error


def _shares(route: Route, clips: Sequence[Clip], concurrency: int, hold_load: bool) -> Iterator[Share]:
    streams = concurrency if hold_load else min(concurrency, len(clips))
    senders = min(math.ceil(streams / STREAMS_PER_SENDER), os.cpu_count() or 1)
    # Longest first, so that the run does not end with one long recording on its own.
    queue = sorted(enumerate(clips), key=lambda item: -item[1].span.seconds)
    phases = [slot / streams * route.frame_seconds for slot in range(streams)]
    for sender in range(senders):
        yield Share(route, queue[sender::senders], phases[sender::senders], list(clips) if hold_load else [])


def _collect(senders: list[Child], meter: LoadMeter) -> tuple[list[Finished], WerflowError | None]:
    """Wait for news, then take all that there is, so that the meter knows of every sender's streams."""
    finished = []
    wait([sender.connection for sender in senders])
    error = None
    for sender in senders:
        try:
            while sender.connection.poll():
                message = sender.receive()
                if isinstance(message, LoadChange):
                    meter.record(message.moment, opened=message.opened)
                else:
                    finished.append(message)
        except WerflowError as failure:
            error = failure
    return finished, error
