"""What all transformers families share: going through the clips in batches."""

import gc
import logging
import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveFloat, PositiveInt, PrivateAttr

from werflow.core import bundle
from werflow.core.errors import WerflowError
from werflow.core.span import Span
from werflow.recognition.base import Clip, Recognition
from werflow.recognition.hub.batching import length_sorted_batches
from werflow.recognition.hub.device import Device, overflowed
from werflow.recognition.hub.model import HubModel
from werflow.recognition.hub.workers import side_by_side

Samples = NDArray[np.float32]

BATCH_SECONDS: dict[Device, float] = {"cpu": 60, "cuda": 1200}
CPU_WORKERS = 4
SHARED_SECONDS = 150
LIKE_SIZE = 0.8
"""Once a batch has run out of memory, none of this share of its size or more is tried."""
TRIAL_AUDIO = bundle.DEMO_MANIFEST.parent / "audio" / "bank-agent.opus"
"""Clear speech leaves a model few near ties for rounding to tip."""
TRIAL_TIMES = [(0.5, 6.4), (11.4, 16.2), (23.3, 26.5), (51.5, 56.4), (60.6, 66.2), (11, 44.5)]
"""Five turns, and a stretch that is longer than Whisper's window."""
ROUNDING_WORDS = 2
"""Of their 120 or so, these may differ in half precision. In float32 none may."""

logger = logging.getLogger(__name__)


class HubRecognizer(HubModel):
    """A family names its `auto_class` and writes `decode`, or `decode_clips` if it reads the audio itself."""

    unkeyed: ClassVar[frozenset[str]] = HubModel.unkeyed | {"cuda_graphs"}
    reentrant: ClassVar[bool] = False
    """Set where `decode` keeps no state on the model, so that several batches may run at once."""
    own_gpu_route: ClassVar[bool] = False
    """Set where a GPU runs layers or a search of werflow's own. The family then uses `generate` while `stock`."""

    batch_size: PositiveInt | None = None
    batch_seconds: PositiveFloat | None = None
    """The most audio in a batch, padding included. The default depends on the device."""
    cuda_graphs: bool = False
    """Whether Parakeet and Whisper use what only CUDA has: graphs, pinned memory, and the count of free memory."""

    _too_large: float = PrivateAttr(math.inf)
    _stock: bool | None = PrivateAttr(None)
    """None until the two routes have been compared."""

    @property
    def stock(self) -> bool:
        return bool(self._stock)

    @property
    def on_trial(self) -> bool:
        return self.own_gpu_route and self._stock is None and self.torch_device == "cuda"

    def check(self) -> None:
        (self.load if self.on_trial else super().check)()

    def load_model(self, folder: Path) -> Any:
        if self.on_trial:
            model = self._untuned(folder, self.tuned_from)
            if not (fault := self._tune_on_trial(model)):
                self._stock = False
                return model
            self.fall_back(f"On this GPU, werflow's own route for '{self.checkpoint}' {fault}.")
            del model
            gc.collect()
        if not self.stock:
            return super().load_model(folder)
        return self._untuned(folder, self.torch_precision)

    def fall_back(self, fault: str) -> None:
        logger.warning("%s Taking transformers' stock route, which is slower.", fault)
        self._stock = True

    def _tune_on_trial(self, model: Any) -> str | None:
        """Tune the model, and say what is wrong with it then, if anything is."""
        from rapidfuzz.distance import Levenshtein

        expected = self._trial_words(model, stock=True)
        try:
            self.tune(model)
            apart = Levenshtein.distance(expected, self._trial_words(model, stock=False))
        except Exception as error:
            logger.debug("The trial raised:", exc_info=True)
            return f"failed with {error!r}"
        allowed = 0 if self.torch_precision == "float32" else ROUNDING_WORDS
        return f"differs from `generate` in {apart} of {len(expected)} words" if apart > allowed else None

    def _trial_words(self, model: Any, *, stock: bool, **settings: Any) -> list[str]:
        import soundfile

        # So small a budget makes even these few clips take several groups, and rows that are filled again.
        twin = self.with_settings(batch_seconds=12, batch_size=1 if stock else None, **settings)
        twin._stock = stock
        twin.__dict__.update(model=model, processor=self.processor)
        audio = soundfile.read(TRIAL_AUDIO, dtype="int16")[0]
        clips = [Clip("the demo call", audio, Span.from_seconds(*each)) for each in TRIAL_TIMES]
        heard = dict(pair for batch in twin.transcribe(clips) for pair in batch)
        return [word for index in sorted(heard) for word in heard[index].text.split()]

    def refuse_overflow(self, _layer: Any, _inputs: Any, logits: Any) -> None:
        """A forward hook for `generate`, which would choose tokens from numbers that are not finite."""
        if not logits.isfinite().all():
            raise overflowed(self.torch_precision)

    def decode(self, batch: list[Samples]) -> list[Recognition]:
        """Transcribe all of each clip."""
        raise NotImplementedError

    def decode_clips(self, batch: list[Clip]) -> list[Recognition]:
        return self.decode([clip.samples() for clip in batch])

    @property
    def regroups(self) -> bool:
        """Whether the family splits its batch by length itself."""
        return False

    def padded_seconds(self, seconds: float) -> float:
        """How much of the batch's budget a clip takes."""
        return seconds

    @property
    def graphed(self) -> bool:
        return self.cuda_graphs and self.torch_device == "cuda"

    @property
    def budget(self) -> float:
        return self.batch_seconds or BATCH_SECONDS[self.torch_device]

    @property
    def speed_basis(self) -> str:
        return f"reading audio, features and decoding{' on the stock route' * self.stock}, without loading the model"

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"batch_seconds": None if self.batch_size == 1 else self.budget}

    def transcribe(self, clips: Sequence[Clip]) -> Iterator[list[tuple[int, Recognition]]]:
        import torch

        self.load()
        # A very long clip takes so much memory that two must not run at once.
        shared = self.reentrant and self.torch_device == "cpu" and all(c.span.seconds <= SHARED_SECONDS for c in clips)
        workers = min(CPU_WORKERS, torch.get_num_threads()) if shared else 1
        seconds = [self.padded_seconds(clip.span.seconds) for clip in clips]
        batches = length_sorted_batches(seconds, self.budget, self.batch_size, workers, padded=not self.regroups)
        return side_by_side(partial(self._run_batch, clips), batches, workers, apart=self.torch_device == "cuda")

    def _run_batch(self, clips: Sequence[Clip], batch: list[int]) -> list[tuple[int, Recognition]]:
        import torch

        size = len(batch) * self.padded_seconds(clips[batch[0]].span.seconds)
        try:
            if size < self._too_large or len(batch) == 1:
                with torch.inference_mode():
                    return list(zip(batch, self.decode_clips([clips[index] for index in batch]), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                clip = clips[batch[0]]
                raise WerflowError(
                    f"A segment of {clip.span.seconds:.0f} s in '{clip.session_id}' does not fit in the GPU's memory. "
                    "Use a segmentation with shorter segments, such as silero or fixed30."
                ) from None
            logger.warning("Out of GPU memory with %d segments; halving batches of this size.", len(batch))
            self._too_large = LIKE_SIZE * size
        # Outside the handler, so that the failed attempt's tensors have been freed.
        return self._run_batch(clips, batch[: len(batch) // 2]) + self._run_batch(clips, batch[len(batch) // 2 :])
