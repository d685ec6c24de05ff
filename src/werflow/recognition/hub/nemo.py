"""Models that only NVIDIA's NeMo loads. Batching, devices and precision are those of every hub model."""

import json
import logging
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar

import soxr

from werflow.core.errors import InputError, WerflowError, listed
from werflow.core.span import SAMPLE_RATE
from werflow.recognition.base import Need, Recognition
from werflow.recognition.hub import checkpoint as checkpoints
from werflow.recognition.hub import extras
from werflow.recognition.hub.base import HubRecognizer, Samples
from werflow.recognition.hub.generative import GenerativeRecognizer


class NemoModel(HubRecognizer):
    def needs(self) -> list[Need]:
        return super().needs() + extras.lacking("nemo")

    def identity(self) -> dict[str, Any]:
        return super().identity() | {"nemo": version("nemo_toolkit")}

    def check(self) -> None:
        self.load()

    def load(self) -> None:
        for need in extras.lacking("nemo"):
            raise InputError(f"'{self.checkpoint}' needs {need.what}. {need.remedy}")
        from nemo.utils import logging as nemo_logging

        nemo_logging.set_verbosity(logging.ERROR)
        logging.getLogger("nv_one_logger").setLevel(logging.ERROR)
        super().load()

    def placed(self, model: Any) -> Any:
        import torch

        return model.to(self.torch_device, getattr(torch, self.torch_precision)).eval().requires_grad_(False)


class NemoRecognizer(NemoModel):
    """A CTC or transducer model in a `.nemo` file, decoded as its own config says."""

    weights: ClassVar[tuple[str, ...]] = (f"*{checkpoints.NEMO_SUFFIX}",)

    auto_bfloat16: bool = False

    @property
    def archive(self) -> Path:
        archives = [self.folder] if self.folder.is_file() else sorted(self.folder.glob(self.weights[0]))
        if len(archives) != 1:
            found = listed(path.name for path in archives) or "none"
            raise InputError(f"'{self.checkpoint}' must have one .nemo file, but has {found}. Name the file itself.")
        return archives[0]

    def input_files(self) -> list[Path]:
        return [self.archive] if checkpoints.is_local(self.checkpoint) else []

    @cached_property
    def processor(self) -> Any:
        return self.model.preprocessor

    def load_model(self, folder: Path) -> Any:
        from nemo.collections.asr.models import ASRModel, EncDecCTCModel, EncDecRNNTModel

        model = ASRModel.restore_from(str(self.archive), map_location="cpu")
        # Left to its default prompt, such a model would translate or garble all languages but English.
        if not isinstance(model, EncDecCTCModel | EncDecRNNTModel) or "Prompt" in type(model).__name__:
            raise WerflowError(f"it is NeMo's {type(model).__name__}, not a CTC or transducer model without a prompt")
        return self.placed(model)

    def decode(self, batch: list[Samples]) -> list[Recognition]:
        # NeMo takes arrays to be at the model's own rate.
        rate = self.model.cfg.preprocessor.sample_rate
        clips = batch if rate == SAMPLE_RATE else [soxr.resample(clip, SAMPLE_RATE, rate) for clip in batch]
        hypotheses = self.model.transcribe(clips, batch_size=len(clips), num_workers=0, verbose=False)
        return [Recognition(hypothesis.text.strip()) for hypothesis in hypotheses]


class NemoLlmRecognizer(NemoModel, GenerativeRecognizer):
    """NeMo's speech-augmented language model, as for Canary-Qwen."""

    request: None = None
    prompt: str = "Transcribe the following: "
    """What the user says before the audio."""

    @cached_property
    def config(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "config.json").read_bytes()))

    @property
    def backbone(self) -> str:
        """The language model whose config and tokenizer the checkpoint builds on. Its weights are not needed."""
        own = self.folder / "llm_backbone"
        return str(own if own.is_dir() else self.config["pretrained_llm"])

    def is_fetched(self) -> bool:
        return super().is_fetched() and checkpoints.is_here(self.backbone, None, weights=())

    def fetch(self) -> None:
        super().fetch()
        checkpoints.download(self.backbone, None, weights=())

    @cached_property
    def processor(self) -> Any:
        return self.model.tokenizer.tokenizer

    @property
    def stop_tokens(self) -> set[int]:
        return {self.model.text_eos_id}

    def load_model(self, folder: Path) -> Any:
        """`SALM.from_pretrained` would ask the hub for the backbone, and leave missing weights random."""
        from nemo.collections.speechlm2.models import SALM
        from safetensors.torch import load_model

        backbone = checkpoints.locate(self.backbone, None, weights=())
        tokenizer = folder if (folder / "tokenizer_config.json").exists() else backbone
        local = {"pretrained_llm": str(backbone), "tokenizer_path": str(tokenizer), "pretrained_weights": False}
        model = SALM(self.config | local | {"trust_remote_code": self.trust_remote_code})
        missing, _ = load_model(model, folder / "model.safetensors", strict=False)
        if learned := set(missing).intersection(dict(model.named_parameters())):
            raise WerflowError(f"it has no weights for {min(learned)}")
        self.refuse_wordless(model.tokenizer.tokenizer, model.llm.config)
        return self.placed(model)

    def inputs(self, batch: list[Samples]) -> Any:
        import torch
        from torch.nn.utils.rnn import pad_sequence

        audios = pad_sequence(list(map(torch.tensor, batch)), batch_first=True)
        return {"audios": audios, "audio_lens": torch.tensor(list(map(len, batch)))}

    def generate(self, inputs: Any, max_new_tokens: int) -> list[list[int]]:
        from transformers import GenerationConfig

        ends = {"eos_token_id": self.model.text_eos_id, "pad_token_id": self.model.text_pad_id}
        turn = {"role": "user", "content": self.prompt + self.model.audio_locator_tag}
        rows: list[list[int]] = self.model.generate(
            prompts=[[turn]] * len(inputs["audios"]),
            **{name: value.to(self.torch_device) for name, value in inputs.items()},
            generation_config=GenerationConfig(
                max_new_tokens=max_new_tokens, num_beams=self.num_beams, do_sample=False, **ends
            ),
        ).tolist()
        return rows
