"""Greedy search of a token-and-duration transducer, for many rows at once.

It is ours because transformers' `generate` ignores `max_symbols_per_step` for these models, so that one frame can give
thousands of tokens. Masks stand in for branches, so that a step never waits for the device.
"""

from typing import Any

import torch

from werflow.recognition.hub.internals.parakeet import Predictor
from werflow.recognition.hub.replay import Replayer

STEPS_BETWEEN_WAITS = 16


class TransducerSearch:
    def __init__(self, model: Any, frames: torch.Tensor, starts: torch.Tensor, ends: torch.Tensor):
        """The frames of all rows lie end to end. With the longest rows first, the steps shrink as rows finish."""
        self.config, self.predictor = model.config, Predictor(model)
        self.frames, self.position, self.ends = frames, starts.clone(), ends
        self.durations = torch.tensor(self.config.durations, device=frames.device)
        self.symbols_here = torch.zeros_like(starts)
        self.said = torch.full_like(starts, self.config.blank_token_id)
        self.state = self.predictor.after(self.said)

    def tokens(self, replayer: Replayer) -> list[list[int]]:
        replayer.forget()
        blank, steps = self.config.blank_token_id, []
        while len(going := (self.position < self.ends).nonzero()):
            rows = replayer.bucket(int(going[-1]) + 1, len(self.said))
            self.said[rows:] = blank
            for _ in range(STEPS_BETWEEN_WAITS if replayer.coarse else 1):
                replayer.run(self._step, rows)
                steps.append(self.said.clone())
        return [row[row != blank].tolist() for row in torch.stack(steps, 1).cpu().numpy()]

    def _step(self, rows: int) -> None:
        config = self.config
        position, ends, symbols_here = self.position[:rows], self.ends[:rows], self.symbols_here[:rows]
        state = [part[:rows] for part in self.state]
        logits = self.predictor.logits(state, self.frames[torch.minimum(position, ends - 1)])
        label = logits[:, : config.vocab_size].argmax(-1).masked_fill_(position >= ends, config.blank_token_id)
        skip = self.durations[logits[:, config.vocab_size :].argmax(-1)]
        spoke = label != config.blank_token_id
        symbols_here += spoke
        moves = (skip > 0) | ~spoke | (symbols_here >= config.max_symbols_per_step)
        position += moves * skip.clamp(min=1)
        symbols_here *= ~moves
        self.said[:rows] = label
        for old, new in zip(state, self.predictor.after(label, state), strict=True):
            torch.where(spoke[:, None], new, old, out=old)
