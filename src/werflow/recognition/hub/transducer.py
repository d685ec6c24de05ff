import math
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from werflow.core.span import SAMPLE_RATE
from werflow.recognition.base import SHORTEST_INPUT, Clip, Recognition
from werflow.recognition.hub.base import HubRecognizer
from werflow.recognition.hub.batching import length_sorted_batches
from werflow.recognition.hub.device import Device, Precision, overflowed
from werflow.recognition.hub.workers import READERS, read_ahead

if TYPE_CHECKING:
    from werflow.recognition.hub.replay import Replayer

SEARCHED_TOGETHER: dict[Device, int] = {"cpu": 4, "cuda": 32}
"""Batches of the encoder. A step of the search costs about the same for one row as for many."""


class TransducerRecognizer(HubRecognizer):
    """Greedy decoding of token-and-duration transducers, as for Parakeet TDT."""

    auto_class: ClassVar[str] = "AutoModelForTDT"
    reentrant: ClassVar[bool] = True
    float16_on_cuda: ClassVar[bool] = True
    own_gpu_route: ClassVar[bool] = True
    rounding_tips_long_windows: ClassVar[bool] = True

    @property
    def tuned_from(self) -> Precision:
        return "float32" if self.mixed or self.torch_device == "cuda" else self.torch_precision

    @property
    def regroups(self) -> bool:
        return True

    def tune(self, model: Any) -> None:
        import torch

        from werflow.recognition.hub.internals import parakeet, parakeet_gpu

        if self.torch_device == "cuda":
            parakeet_gpu.tune(model, getattr(torch, self.torch_precision))
        elif self.mixed:
            parakeet.tune_mixed(model)

    def padded_seconds(self, seconds: float) -> float:
        return self.budget if self.stock else seconds / SEARCHED_TOGETHER[self.torch_device]

    @cached_property
    def replayer(self) -> "Replayer":
        from werflow.recognition.hub.replay import Replayer

        return Replayer(self.model.device, record=self.graphed)

    def decode_clips(self, batch: list[Clip]) -> list[Recognition]:
        from werflow.recognition.hub.transducer_search import TransducerSearch

        if self.stock:
            return list(map(self._generate, batch))
        seconds = [max(clip.span.seconds, SHORTEST_INPUT / SAMPLE_RATE) for clip in batch]
        groups = length_sorted_batches(seconds, self.budget)
        frames, starts, ends = self._encode([[batch[row] for row in group] for group in groups])
        if not frames.isfinite().all():
            raise overflowed(self.torch_precision)
        tokens = TransducerSearch(self.model, frames, starts, ends).tokens(self.replayer)
        texts = self.processor.batch_decode(tokens, skip_special_tokens=True)
        by_row = dict(zip((row for group in groups for row in group), texts, strict=True))
        return [Recognition(by_row[row].strip()) for row in range(len(batch))]

    def _generate(self, clip: Clip) -> Recognition:
        """transformers' own search. It would stay on a frame for ever, so a frame's last symbol is made to move on."""
        config, symbols_here = self.model.config, 0

        def move_on(joint: Any, inputs: Any, logits: Any) -> None:
            nonlocal symbols_here
            self.refuse_overflow(joint, inputs, logits)
            labels, durations = logits.view(-1).split([config.vocab_size, len(config.durations)])
            stays = labels.argmax() != config.blank_token_id and durations.argmax() == 0
            symbols_here = symbols_here + 1 if stays else 0
            if symbols_here == config.max_symbols_per_step:
                durations[1], symbols_here = math.inf, 0

        inputs = self.processor(clip.samples(), sampling_rate=SAMPLE_RATE, return_tensors="pt")
        most = config.max_symbols_per_step * inputs["input_features"].shape[1]
        with self.model.joint.register_forward_hook(move_on):
            output = self.model.generate(**inputs.to(self.model.device, self.model.dtype), max_new_tokens=most)
        return Recognition(self.processor.batch_decode(output.sequences, skip_special_tokens=True)[0].strip())

    def _encode(self, groups: list[list[Clip]]) -> list[Any]:
        """The frames of all clips end to end, and where each clip's start and end. Nothing here waits for a GPU."""
        import torch

        from werflow.recognition.hub.transducer_features import Features, read_padded

        gpu, features = self.torch_device == "cuda", Features(self.processor.feature_extractor, self.model.device)
        parts, offset = [], 0
        for pcm, counts in read_ahead(partial(read_padded, pinned=self.graphed), groups, READERS if gpu else 0):
            mels, mask = features(pcm, counts)
            encoded = self.model.get_audio_features(mels.to(getattr(torch, self.tuned_from)), mask)
            rows, width, _ = encoded.pooler_output.shape
            starts = offset + width * torch.arange(rows, device=mels.device)
            parts.append((encoded.pooler_output.flatten(0, 1), starts, starts + encoded.attention_mask.sum(-1)))
            offset += rows * width
        return [torch.cat(part) for part in zip(*parts, strict=True)]
