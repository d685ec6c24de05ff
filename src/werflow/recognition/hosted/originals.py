"""Clips as mono WAV files at their recordings' own sample rates, from which a vendor may choose its model."""

import asyncio
import uuid
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import soundfile

from werflow.audio.convert import convert
from werflow.core.session import Recording
from werflow.core.span import SAMPLE_RATE
from werflow.recognition.base import Clip

SHORTEST_SECONDS = 0.25
"""AssemblyAI refuses less than 0.16."""


@dataclass
class Upload:
    wav: Path
    seconds: float
    address: str | None = None
    """What `prepare` gave."""


class Originals:
    """Decodes a recording's channel once, and keeps it until its last clip is released."""

    def __init__(self, clips: Sequence[Clip]) -> None:
        self._folder = TemporaryDirectory(prefix="werflow-")
        self._clips_left = Counter(clip.recording for clip in clips)
        self._channels: dict[Recording | None, Path] = {}
        self._decoding: defaultdict[Recording, asyncio.Lock] = defaultdict(asyncio.Lock)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    @asynccontextmanager
    async def upload(self, clip: Clip) -> AsyncIterator[Upload]:
        wav = self._new_file()
        try:
            if clip.recording:
                await asyncio.to_thread(_cut, await self._channel(clip.recording), clip, wav)
            else:
                pcm = clip.pcm()
                soundfile.write(wav, np.pad(pcm, (0, _missing(len(pcm), SAMPLE_RATE))), SAMPLE_RATE)
            yield Upload(wav, clip.span.seconds)
        finally:
            wav.unlink(missing_ok=True)

    def release(self, clip: Clip) -> None:
        self._clips_left[clip.recording] -= 1
        if not self._clips_left[clip.recording] and (channel := self._channels.pop(clip.recording, None)):
            channel.unlink()

    async def _channel(self, recording: Recording) -> Path:
        async with self._decoding[recording]:
            if recording not in self._channels:
                await asyncio.to_thread(convert, recording, channel := self._new_file(), None)
                self._channels[recording] = channel
        return self._channels[recording]

    def _new_file(self) -> Path:
        return Path(self._folder.name, f"{uuid.uuid4().hex}.wav")


def _cut(channel: Path, clip: Clip, target: Path) -> None:
    rate = soundfile.info(channel).samplerate
    start, end = (round(sample * rate / SAMPLE_RATE) for sample in clip.span)
    with soundfile.SoundFile(target, "w", rate, 1, "PCM_16") as wav:
        for block in soundfile.blocks(channel, 2**18, start=start, stop=end, dtype="int16"):
            wav.write(block)
        wav.write(np.zeros(_missing(wav.frames, rate), np.int16))


def _missing(samples: int, rate: int) -> int:
    return max(0, round(SHORTEST_SECONDS * rate) - samples)
