"""How likely each letter is at each moment, by a CTC model."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from werflow.audio.wav import sample_count
from werflow.core.errors import InputError
from werflow.core.span import SAMPLE_RATE, Span
from werflow.recognition.base import Clip
from werflow.recognition.hub.ctc import CtcRecognizer

WINDOW_FRAMES = 750
"""15 s. The model's memory grows with its input, so a long span is heard a window at a time."""
CONTEXT_FRAMES = 40
"""Heard on each side of a window and then dropped, so that no kept frame is at the edge of the model's input."""

Scores = NDArray[np.float32]


@dataclass(frozen=True)
class Alphabet:
    """Column 0 of the scores is CTC's blank, and the others are these letters. The first, a space, parts words."""

    letters: str

    def spell(self, text: str) -> str:
        """The text in this alphabet, with é as e if it has no é."""
        known = set(self.letters)
        bare = "".join(
            letter if letter in known else unicodedata.normalize("NFKD", letter)
            for letter in unicodedata.normalize("NFC", text.lower())
        )
        kept = "".join(letter if letter in known else " " for letter in bare if not unicodedata.combining(letter))
        return " ".join(filter(None, (part.strip("'") for part in kept.split())))

    def columns(self, spelling: str) -> list[int]:
        return [self.letters.index(letter) + 1 for letter in spelling]


class AcousticModel:
    def __init__(self, recognizer: CtcRecognizer) -> None:
        recognizer.fetch()
        recognizer.load()
        self.model, self.processor = recognizer.model, recognizer.processor
        tokenizer = self.processor.tokenizer
        if getattr(tokenizer, "word_delimiter_token", None) is None or not hasattr(
            self.model.config, "inputs_to_logits_ratio"
        ):
            raise InputError(f"'{recognizer.checkpoint}' cannot align: that takes a wav2vec 2.0 model of letters.")
        self.frame_samples: int = self.model.config.inputs_to_logits_ratio
        letters = {" ": tokenizer.word_delimiter_token_id} | {
            token.lower(): index
            for token, index in sorted(tokenizer.get_vocab().items())
            if len(token) == 1 and (token.isalpha() or token == "'")
        }
        self.alphabet = Alphabet("".join(letters))
        self.outputs = [tokenizer.pad_token_id, *letters.values()]

    def scores(self, wav: Path, span: Span) -> Scores:
        """Log-probabilities, one row for each whole frame of the span."""
        hop, length = self.frame_samples, sample_count(wav)
        frames = max(0, min(span.end, length) - span.start) // hop
        scores = np.empty((frames, len(self.outputs)), np.float32)
        for first in range(0, frames, WINDOW_FRAMES):
            count = min(WINDOW_FRAMES, frames - first)
            start = span.start + first * hop
            before = min(CONTEXT_FRAMES, start // hop)
            heard = Span(start - before * hop, min(length, start + (count + CONTEXT_FRAMES) * hop))
            # The model's last frame needs samples beyond its own.
            samples = np.pad(Clip("", wav, heard).samples(), (0, 2 * hop))
            scores[first : first + count] = self._hear(samples)[before : before + count]
        return scores

    def _hear(self, samples: NDArray[np.float32]) -> Scores:
        import torch

        inputs = self.processor(samples, sampling_rate=SAMPLE_RATE, return_tensors="pt")
        with torch.inference_mode():
            logits = self.model(**inputs.to(self.model.device, self.model.dtype)).logits[0]
        scores: Scores = logits.float().log_softmax(-1)[:, self.outputs].cpu().numpy()
        return scores
