"""Outliving a model that takes its process down, and finding the session that it does so on."""

import os
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO

from werflow.transport.parent import end_with_parent

STOPS = signal.SIGINT, signal.SIGTERM


@dataclass
class Crashes:
    message: str = ""
    """What to say of a crash of this job."""
    counts: Counter[str] = field(default_factory=Counter)
    """How many of the job's processes have died in each part of its work."""
    _note: IO[bytes] | None = None

    def outlive(self) -> None:
        """Return in a child process, and in a new one whenever that dies `during` a part. Else exit as it did."""
        self._note, parent = TemporaryFile(buffering=0), os.getpid()  # noqa: SIM115 - open for the life of the job.
        while child := os.fork():
            status, stopped = _wait_for(child)
            if stopped or not (part := os.pread(self._note.fileno(), 4096, 0)):
                os._exit(status if status >= 0 else 128 - status)
            self.counts[part.decode()] += 1
            self._note.truncate(0)
        for number in STOPS:
            signal.signal(number, _interrupt_once)
        end_with_parent(parent, signal.SIGINT)

    @contextmanager
    def during(self, part: str) -> Iterator[None]:
        if self._note:
            os.pwrite(self._note.fileno(), part.encode(), 0)
        try:
            yield
        finally:
            if self._note:
                self._note.truncate(0)


def _wait_for(child: int) -> tuple[int, bool]:
    """Its exit status, and whether the job was told to stop meanwhile."""
    stopped = False
    while True:
        try:
            return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), stopped
        except KeyboardInterrupt:
            stopped = True
            os.kill(child, signal.SIGINT)


def _interrupt_once(*_: object) -> None:
    """A signal to the group comes again from the parent, and must not cut short the saving of what is finished."""
    for number in STOPS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt
