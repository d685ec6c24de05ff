"""Choosing Whisper's next token for many rows at once, each at its own place in its own window."""

from typing import Any, NamedTuple

import torch


class NextToken(NamedTuple):
    """What one row may say next. The rules are worked out on the host, and applied on the device as masks."""

    first: bool = False
    temperature: float = 0
    draw: float = 0
    text_from: int = 0
    timestamps_from: int = 0
    timestamps_until: int = 0


class Chooser:
    def __init__(self, model: Any, *, timestamps: bool, sampling: bool):
        """With `sampling`, the temperature counts, and a choice's score is its log probability."""
        self.config, self.timestamps, self.sampling = model.generation_config, timestamps, sampling
        self.ids = torch.arange(model.config.vocab_size, device=model.device)
        self.first_timestamp: int = self.config.no_timestamps_token_id + 1
        never = [*(self.config.suppress_tokens or ()), *([self.first_timestamp - 1] if timestamps else ())]
        if sampling:  # As openai-whisper: the start, and the five tags of tasks and prompts.
            never += [self.config.decoder_start_token_id, *range(self.first_timestamp - 6, self.first_timestamp - 1)]
        self.never = self.ids.new_tensor(never)
        self.never_first = self.ids.new_tensor(self.config.begin_suppress_tokens or ())
        self.languages = self.ids.new_tensor(list(getattr(self.config, "lang_to_id", {"": 0}).values()))

    def turn(self, tokens: list[int], temperature: float, draw: float) -> NextToken:
        """A window starts with a timestamp. Later ones come in pairs, unless the text ends, and never go back."""
        if not self.timestamps:
            return NextToken(not tokens)
        zero, end = self.first_timestamp, len(self.ids)
        if not tokens:
            latest = getattr(self.config, "max_initial_timestamp_index", None)
            return NextToken(True, temperature, draw, zero, zero, end if latest is None else zero + latest + 1)
        if tokens[-1] < zero:
            last = next(token for token in reversed(tokens) if token >= zero)
            return NextToken(False, temperature, draw, 0, last + 1, end)
        if len(tokens) == 1 or tokens[-2] >= zero:
            return NextToken(False, temperature, draw, 0, end, end)
        return NextToken(False, temperature, draw, self.config.eos_token_id, tokens[-1], end)

    def opening(self, logits: torch.Tensor) -> torch.Tensor:
        """From the logits that follow the start token, each row's language and the probability that nobody speaks."""
        no_speech = logits.softmax(-1)[:, self.config.no_timestamps_token_id - 1]
        return torch.stack([self.languages[logits[:, self.languages].argmax(-1)], no_speech], 1)

    def choose(self, logits: torch.Tensor, turns: torch.Tensor) -> torch.Tensor:
        """Each row's token and its score. `turns` has a `NextToken` in each row."""
        first, temperature, draw, text_from, timestamps_from, timestamps_until = turns.split(1, dim=1)
        logits.index_fill_(1, self.never, -torch.inf)
        logits[:, self.never_first] = logits[:, self.never_first].masked_fill(first > 0, -torch.inf)
        if self.timestamps:
            zero = self.first_timestamp
            text, times, ids = logits[:, :zero], logits[:, zero:], self.ids[zero:]
            times.masked_fill_((ids < timestamps_from) | (ids >= timestamps_until), -torch.inf)
            text.masked_fill_(self.ids[:zero] < text_from, -torch.inf)
            text.masked_fill_(times.logsumexp(-1, keepdim=True) > text.amax(-1, keepdim=True), -torch.inf)
        score, token = logits.max(-1, keepdim=True)
        if self.sampling:
            shares = (logits / temperature.masked_fill(temperature == 0, 1)).softmax(-1).cumsum(-1, dtype=torch.float64)
            drawn = torch.searchsorted(shares, draw * shares[:, -1:], right=True).clamp_(max=len(self.ids) - 1)
            token = drawn.where(temperature > 0, token)
            score = logits.log_softmax(-1).gather(1, token)
        return torch.cat([token, score], 1)
