"""How Whisper goes through a clip: which windows it decodes, with which prompt, and what it keeps of each.

A reading is a generator that yields windows and is sent what was heard in each, so that many run side by side.
"""

import random
import zlib
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any

from werflow.recognition.base import Recognition

WINDOW_FRAMES = 3000
FRAMES_PER_TIMESTAMP = 2
# The defaults of `transcribe` in openai-whisper.
TEMPERATURES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
TOO_REPETITIVE = 2.4
TOO_UNSURE = -1.0
LIKELY_SILENT = 0.6
TOO_HOT_TO_FOLLOW = 0.5


@dataclass(frozen=True)
class AudioWindow:
    features: Any
    """Up to `WINDOW_FRAMES` of them."""
    prompt: list[int]
    most_tokens: int
    temperature: float = 0
    draw: Callable[[], float] = float
    """Gives numbers from 0 to 1, by which tokens are sampled at a temperature above 0."""


@dataclass
class WindowText:
    language: int
    no_speech: float
    tokens: list[int] = field(default_factory=list)
    log_probability: float = 0
    ended: bool = False
    """By the model, and not by the token limit."""


Reading = Generator[AudioWindow, WindowText, Recognition]


class WindowReader:
    def __init__(self, model: Any, tokenizer: Any, language: str | None):
        self.config, self.tokenizer, self.language = model.generation_config, tokenizer, language
        self.positions: int = model.config.max_target_positions
        self.first_timestamp: int = self.config.no_timestamps_token_id + 1
        self.earlier_text: int = self.config.no_timestamps_token_id - 2

    def plain(self, features: Any, *, timestamps: bool) -> Reading:
        """As transformers' `generate`: each window once, with no earlier text."""
        prompt = yield from self._task(features)
        prompt += [] if timestamps else [self.config.no_timestamps_token_id]
        most = min(self.config.max_length or self.positions, self.positions - len(prompt))
        tokens, truncated, start = [], False, 0
        while start < features.shape[-1]:
            heard = yield AudioWindow(features[:, start : start + WINDOW_FRAMES], prompt, most)
            phrases, frames = self._finished_phrases(heard.tokens)
            tokens += [token for phrase in phrases for token in phrase]
            truncated |= not heard.ended
            start += frames
        return Recognition(self.tokenizer.decode(tokens, skip_special_tokens=True).strip(), truncated)

    def openai(self, features: Any) -> Reading:
        """As openai-whisper's `transcribe`. `features` go on for a window of silence after the clip."""
        task, end = (yield from self._task(features)), features.shape[-1] - WINDOW_FRAMES
        # Each clip has its own numbers, so that a rerun gives the same text.
        draw, half = random.Random(0).random, self.positions // 2
        tokens: list[int] = []
        truncated, start, followed_from = False, 0, 0
        while start < end:
            earlier = tokens[followed_from:][1 - half :]
            prompt = [self.earlier_text, *earlier, *task] if earlier else task
            part, most = (
                features[:, start : min(end, start + WINDOW_FRAMES)],
                min(half, self.positions + 1 - len(prompt)),
            )
            for temperature in TEMPERATURES:
                heard = yield AudioWindow(part, prompt, most, temperature, draw)
                unsure = heard.log_probability / (len(heard.tokens) + 1) < TOO_UNSURE
                if (silent := unsure and heard.no_speech > LIKELY_SILENT) or not (unsure or self._repetitive(heard)):
                    break
            phrases, frames = ([], WINDOW_FRAMES) if silent else self._finished_phrases(heard.tokens)
            tokens += [token for phrase in phrases if self._text(phrase).strip() for token in phrase]
            truncated |= not (silent or heard.ended)
            start += frames
            if temperature > TOO_HOT_TO_FOLLOW and not silent:
                followed_from = len(tokens)
        return Recognition(self._text(tokens).strip(), truncated)

    def _task(self, features: Any) -> Generator[AudioWindow, WindowText, list[int]]:
        start = [self.config.decoder_start_token_id]
        if not getattr(self.config, "is_multilingual", False):
            return start
        if self.language is None:
            language = (yield AudioWindow(features[:, :WINDOW_FRAMES], start, most_tokens=1)).language
        else:
            language = self.config.lang_to_id[f"<|{self.language}|>"]
        return [*start, language, self.config.task_to_id["transcribe"]]

    def _finished_phrases(self, tokens: list[int]) -> tuple[list[list[int]], int]:
        """The phrases, which two timestamps in a row part, and the frames to move on. An unfinished one is redone."""
        timed = [token >= self.first_timestamp for token in tokens]
        ends = [index for index in range(1, len(tokens)) if timed[index - 1] and timed[index]]
        if not ends or timed[-2:] == [False, True]:
            ends, frames = [*ends, len(tokens)], WINDOW_FRAMES
        else:
            frames = (tokens[ends[-1] - 1] - self.first_timestamp) * FRAMES_PER_TIMESTAMP or WINDOW_FRAMES
        return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)], frames

    def _repetitive(self, heard: WindowText) -> bool:
        text = self._text(heard.tokens).strip().encode()
        return len(text) / len(zlib.compress(text)) > TOO_REPETITIVE

    def _text(self, tokens: list[int]) -> str:
        words = [token for token in tokens if token < self.config.eos_token_id]
        text: str = self.tokenizer.decode(words, clean_up_tokenization_spaces=False)
        return text
