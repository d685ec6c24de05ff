"""Decoding many of Whisper's windows at once. A row that finishes makes room for the next window."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import torch

from werflow.recognition.base import Recognition
from werflow.recognition.hub.device import free_gpu_bytes, overflowed
from werflow.recognition.hub.internals.whisper_slots import Slots, row_bytes
from werflow.recognition.hub.replay import Replayer
from werflow.recognition.hub.whisper_choice import Chooser, NextToken
from werflow.recognition.hub.whisper_windows import WINDOW_FRAMES, AudioWindow, Reading, WindowText

ENCODED_TOGETHER = 16
ENCODER_COPIES = 32
"""Room is kept for so many copies of the output of the windows that are encoded together."""
USED_SHARE = 0.9
SHORTEST_CACHE = 32
"""Of a recorded step. Reading less would save little, and need more recordings."""


@dataclass
class Row:
    clip: int
    reading: Reading
    window: AudioWindow
    heard: WindowText

    @property
    def length(self) -> int:
        return len(self.window.prompt) + len(self.heard.tokens)


def rows_that_fit(model: Any) -> int:
    output = model.config.max_source_positions * model.config.d_model * model.dtype.itemsize
    return max(1, int(USED_SHARE * free_gpu_bytes() - ENCODER_COPIES * ENCODED_TOGETHER * output) // row_bytes(model))


class WhisperSearch:
    """The live rows are always the first ones, so that a step works on no more than those."""

    def __init__(self, model: Any, chooser: Chooser, rows: int, *, graphed: bool):
        self.model, self.chooser, self.size, self.device = model, chooser, rows, model.device
        self.slots, self.replayer = Slots(model, rows), Replayer(model.device, record=graphed)
        self.pinned = graphed
        self.end_token: int = model.generation_config.eos_token_id
        # For each row: its last token, that token's position, and a `NextToken`.
        self.asked = torch.zeros(rows, 2 + len(NextToken._fields), device=self.device)
        # For each row: the token chosen and its score, and then what `Chooser.opening` gives.
        self.answers = torch.zeros(rows, 4, device=self.device)
        self.live: list[Row] = []
        self.waiting: deque[Row] = deque()
        self.finished: dict[int, Recognition] = {}

    def run(self, readings: Iterator[tuple[int, Reading]]) -> dict[int, Recognition]:
        # Windows join in groups, since the encoder is slow on one at a time.
        enough = max(1, min(ENCODED_TOGETHER, self.size // 8))
        while True:
            stepped = len(self.live)
            if stepped:
                self._ask_next_tokens()
            while (free := min(ENCODED_TOGETHER, self.size - len(self.live))) >= enough:
                while len(self.waiting) < free and (fresh := next(readings, None)):
                    self._resume(*fresh, None)
                if not self.waiting:
                    break
                self._admit([self.waiting.popleft() for _ in range(min(free, len(self.waiting)))])
            if not self.live:
                return self.finished
            self._take_answers(stepped)

    def _resume(self, clip: int, reading: Reading, heard: Any) -> None:
        try:
            self.waiting.append(Row(clip, reading, reading.send(heard), WindowText(0, 0)))
        except StopIteration as stop:
            self.finished[clip] = stop.value

    def _turn(self, row: Row) -> NextToken:
        window = row.window
        return self.chooser.turn(row.heard.tokens, window.temperature, window.draw() if window.temperature else 0)

    def _sent(self, values: list[Any], dtype: torch.dtype) -> torch.Tensor:
        return torch.tensor(values, dtype=dtype, pin_memory=self.pinned).to(self.device, non_blocking=True)

    def _admit(self, group: list[Row]) -> None:
        """Encode the windows, read their prompts and choose their first tokens."""
        rows = slice(len(self.live), len(self.live) + len(group))
        self.live += group
        features = torch.zeros(len(group), self.model.config.num_mel_bins, WINDOW_FRAMES, device=self.device)
        for target, row in zip(features, group, strict=True):
            target[:, : row.window.features.shape[-1]].copy_(row.window.features, non_blocking=True)
        self.slots.encode(rows, features)
        prompts, start = [row.window.prompt for row in group], self.model.generation_config.decoder_start_token_id
        self.slots.reach(length := max(map(len, prompts)))
        tokens = self._sent([prompt + [self.end_token] * (length - len(prompt)) for prompt in prompts], torch.long)
        hidden = self.slots.decode(rows, tokens, torch.arange(length, device=self.device).expand_as(tokens), length)
        places = self._sent([(row, len(each) - 1, each.index(start)) for row, each in enumerate(prompts)], torch.long)
        which, last, opening = places.unbind(1)
        turns = self._sent(list(map(self._turn, group)), torch.float32)
        self.answers[rows, :2] = self.chooser.choose(self.slots.logits(hidden[which, last]), turns)
        self.answers[rows, 2:] = self.chooser.opening(self.slots.logits(hidden[which, opening]))

    def _ask_next_tokens(self) -> None:
        rows = self.replayer.bucket(len(self.live), self.size)
        length = max(SHORTEST_CACHE * self.replayer.coarse, *(row.length for row in self.live))
        self.slots.reach(length := self.replayer.bucket(length, self.model.config.max_target_positions))
        asked = [(row.heard.tokens[-1], row.length - 1, *self._turn(row)) for row in self.live]
        self.asked[:rows] = self._sent(asked + [(0, 0, *NextToken())] * (rows - len(asked)), torch.float32)
        self.replayer.run(self._step, rows, length)

    def _step(self, rows: int, length: int) -> None:
        tokens, positions = self.asked[:rows, :2].long().split(1, dim=1)
        hidden = self.slots.decode(slice(rows), tokens, positions, length)
        self.answers[:rows, :2] = self.chooser.choose(self.slots.logits(hidden[:, 0]), self.asked[:rows, 2:])

    def _take_answers(self, stepped: int) -> None:
        answers = self.answers[: len(self.live)].tolist()
        for index in reversed(range(len(self.live))):
            row, (token, score, language, no_speech) = self.live[index], answers[index]
            if not math.isfinite(score):
                raise overflowed(self.slots.frames.dtype)
            heard = row.heard
            if index >= stepped:
                heard.language, heard.no_speech = int(language), no_speech
            heard.log_probability += score
            heard.ended = token == self.end_token
            heard.tokens += [] if heard.ended else [int(token)]
            if heard.ended or len(heard.tokens) >= row.window.most_tokens:
                self._resume(row.clip, row.reading, heard)
                if (last := self.live.pop()) is not row:
                    self.slots.move(len(self.live), index, last.length)
                    self.live[index] = last
