import math
from contextlib import nullcontext
from functools import cached_property, partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import PositiveInt, model_validator

from werflow.core.errors import InputError, WerflowError
from werflow.core.span import SAMPLE_RATE
from werflow.recognition.base import Clip, Recognition
from werflow.recognition.hub.base import HubRecognizer, Samples
from werflow.recognition.hub.device import Precision
from werflow.recognition.hub.whisper_windows import Reading, WindowReader
from werflow.recognition.hub.workers import read_ahead

WINDOW_SECONDS = 30
DECODED_PER_ENCODED = 8
"""Decoding gains from larger batches than a budget for encoding would give."""
GPU_REFILLS = 12
"""A GPU's batch fills its rows so many times over, as they run nearly empty at the end of each."""
SAFE_ROWS = 96
"""They take 7.7 GB in large-v3, and so fit a card of 16 GB beside its weights."""
CLIPS_AHEAD = 32
OWN_CODES = {"jv": "jw", "nb": "no", "fil": "tl", "cmn": "zh"}
"""Where Whisper's code for a language is not the one that manifests use."""
FOLLOWED_SETTINGS = {
    *("_from_model_config", "transformers_version", "alignment_heads", "use_cache", "output_attentions"),
    *("output_hidden_states", "bos_token_id", "decoder_start_token_id", "eos_token_id", "pad_token_id"),
    *("no_timestamps_token_id", "prev_sot_token_id", "suppress_tokens", "begin_suppress_tokens", "max_length"),
    *("max_initial_timestamp_index", "is_multilingual", "lang_to_id", "task_to_id", "forced_decoder_ids"),
    *("return_timestamps", "language", "task", "num_beams", "disable_compile"),
}
"""Of a checkpoint's generation config: those that our search follows or overrides. Any other needs transformers'."""


class WhisperRecognizer(HubRecognizer):
    """One window for a clip that fits it, and Whisper's sequential long-form decoding for a longer one."""

    auto_class: ClassVar[str] = "AutoModelForSpeechSeq2Seq"
    reentrant: ClassVar[bool] = True
    float16_on_cuda: ClassVar[bool] = True
    own_gpu_route: ClassVar[bool] = True

    language: str | None = "en"
    """English gives way to a session's own language. Any other holds for all sessions, and None has it detected."""
    num_beams: PositiveInt = 1
    decoding: Literal["plain", "openai"] = "plain"
    """`openai` adds its makers' temperature fallback, no-speech threshold and conditioning on earlier text."""

    @model_validator(mode="after")
    def _no_beams_with_fallback(self) -> Self:
        if self.decoding == "openai" and self.num_beams > 1:
            raise ValueError("decoding=openai has no beam search; leave num_beams at 1")
        return self

    def identity(self) -> dict[str, Any]:
        return {key: value for key, value in super().identity().items() if (key, value) != ("decoding", "plain")}

    def for_language(self, language: str) -> Self:
        if self.language != "en":
            return self
        code = OWN_CODES.get(language, language)
        super().for_language(code)
        return self if code == "en" else self.with_settings(language=code)

    def refuse_unfit(self, model: Any) -> None:
        tokens = getattr(model.generation_config, "lang_to_id", {"<|en|>": None})
        if self.language not in (None, *(known := [token.strip("<|>") for token in tokens])):
            raise InputError(f"'{self.checkpoint}' has no language '{self.language}'. Use one of: {' '.join(known)}.")
        if self.decoding == "openai" and not hasattr(model.generation_config, "no_timestamps_token_id"):
            raise InputError(f"decoding=openai needs timestamps, which '{self.checkpoint}' has no settings for.")

    @property
    def tuned_from(self) -> Precision:
        return "float32" if self.mixed else self.torch_precision

    def tune(self, model: Any) -> None:
        from werflow.recognition.hub.internals import whisper

        whisper.store_no_cross_keys(model, gpu=self.torch_device == "cuda")
        if self.torch_device == "cuda":
            whisper.tune_for_gpu(model)
        elif self.mixed:
            whisper.tune_mixed(model)

    def _trial_words(self, model: Any, *, stock: bool, **settings: Any) -> list[str]:
        return super()._trial_words(model, stock=stock, decoding="plain")

    def fall_back(self, fault: str) -> None:
        if self.decoding == "openai":
            raise WerflowError(f"{fault} The stock route has no decoding=openai: use decoding=plain or device=cpu.")
        super().fall_back(fault)

    @property
    def _own_search(self) -> bool:
        config = self.model.generation_config
        usual = config.to_diff_dict().keys() <= FOLLOWED_SETTINGS and hasattr(config, "no_timestamps_token_id")
        return self.decoding == "openai" or (self.num_beams == 1 and usual and not self.stock)

    @cached_property
    def regroups(self) -> bool:
        return self.torch_device == "cuda" and self._own_search

    def padded_seconds(self, seconds: float) -> float:
        if self.regroups:
            return WINDOW_SECONDS / DECODED_PER_ENCODED / GPU_REFILLS * max(1, seconds / WINDOW_SECONDS)
        return max(seconds, WINDOW_SECONDS) / (DECODED_PER_ENCODED if self.torch_device == "cpu" else 1)

    def decode_clips(self, batch: list[Clip]) -> list[Recognition]:
        results: dict[int, Recognition] = {}
        for timestamps in (False, True):
            if rows := [row for row, clip in enumerate(batch) if self._needs_timestamps(clip) == timestamps]:
                decode = self._search if self._own_search else self._generate
                results.update(zip(rows, decode([batch[row] for row in rows], timestamps), strict=True))
        return [results[row] for row in range(len(batch))]

    def _needs_timestamps(self, clip: Clip) -> bool:
        return self.decoding == "openai" or clip.span.seconds > WINDOW_SECONDS

    def _search(self, batch: list[Clip], timestamps: bool) -> list[Recognition]:
        from werflow.recognition.hub.whisper_choice import Chooser
        from werflow.recognition.hub.whisper_search import WhisperSearch, rows_that_fit

        gpu, rows = self.torch_device == "cuda", len(batch)
        if gpu:
            fit = rows_that_fit(self.model) if self.graphed else SAFE_ROWS
            rows = min(rows, fit, math.ceil(self.budget * DECODED_PER_ENCODED / WINDOW_SECONDS))
        longest = max(clip.span.end - clip.span.start for clip in batch)
        begin = partial(self._reading, WindowReader(self.model, self.processor.tokenizer, self.language), longest)
        # Long clips would take much memory, and take long enough to decode.
        ahead = math.ceil(CLIPS_AHEAD * min(1, WINDOW_SECONDS * SAMPLE_RATE / longest)) if gpu else 0
        chooser = Chooser(self.model, timestamps=timestamps, sampling=self.decoding == "openai")
        results = WhisperSearch(self.model, chooser, rows, graphed=self.graphed).run(
            enumerate(read_ahead(begin, batch, ahead))
        )
        return [results[row] for row in range(len(batch))]

    def _reading(self, reader: WindowReader, longest: int, clip: Clip) -> Reading:
        samples, extractor = clip.samples(), self.processor.feature_extractor
        if self.decoding == "openai":
            return reader.openai(self._features(samples, len(samples) + extractor.n_samples))
        if not self._needs_timestamps(clip):
            return reader.plain(self._features(samples, extractor.n_samples), timestamps=False)
        # As transformers has it in a batch, where all but the longest clip are followed by silence.
        features = self._features(samples, min(longest, len(samples) + 2 * extractor.n_fft))
        return reader.plain(features[:, : math.ceil(len(samples) / extractor.hop_length)], timestamps=True)

    def _features(self, samples: Samples, length: int) -> Any:
        """Of the samples and silence up to `length`. The frames of silence are alike, so only one is computed."""
        from torch.nn.functional import pad

        extractor = self.processor.feature_extractor
        padded = np.pad(samples, (0, min(length - len(samples), 2 * extractor.n_fft)))
        options = {"sampling_rate": SAMPLE_RATE, "return_tensors": "pt", "truncation": False, "padding": "longest"}
        features = extractor(padded, **options).input_features
        features = pad(features, (0, length // extractor.hop_length - features.shape[-1]), mode="replicate")[0]
        return features.pin_memory() if self.graphed and length <= 2 * extractor.n_samples else features

    def _generate(self, batch: list[Clip], timestamps: bool) -> list[Recognition]:
        """transformers' own search."""
        inputs = self.processor(
            [clip.samples() for clip in batch],
            sampling_rate=SAMPLE_RATE,
            return_tensors="pt",
            truncation=False,
            padding="longest" if timestamps else "max_length",
            return_attention_mask=True,
            device=self.model.device.type,
        )
        config = self.model.generation_config
        task = {"language": self.language, "task": "transcribe"} if getattr(config, "is_multilingual", False) else {}
        with (
            self.model.get_output_embeddings().register_forward_hook(self.refuse_overflow)
            if self.stock
            else nullcontext()
        ):
            output = self.model.generate(
                **inputs.to(self.model.device, self.model.dtype),
                **task,
                num_beams=self.num_beams,
                return_timestamps=timestamps,
                return_segments=True,
            )
        texts = self.processor.batch_decode(output["sequences"], skip_special_tokens=True)
        return [
            Recognition(text.strip(), truncated=any(part["result"][-1] != config.eos_token_id for part in segments))
            for text, segments in zip(texts, output["segments"], strict=True)
        ]
