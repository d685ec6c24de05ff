"""Finding and loading a transformers model, on its device and in its precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from werflow.core.errors import InputError, WerflowError
from werflow.recognition.base import Recognizer, Resources
from werflow.recognition.hub import checkpoint as checkpoints
from werflow.recognition.hub.device import Device, Precision, choose_device, choose_precision


class HubModel(Recognizer):
    unkeyed: ClassVar[frozenset[str]] = Recognizer.unkeyed | {
        "checkpoint",
        "revision",
        "trust_remote_code",
        "auto_bfloat16",
    }
    auto_class: ClassVar[str]
    weights: ClassVar[tuple[str, ...]] = checkpoints.WEIGHTS
    float16_on_cuda: ClassVar[bool] = False
    """Set where the family's makers use float16, or it has passed the same-answers check."""
    rounding_tips_long_windows: ClassVar[bool] = False
    """Set where bfloat16 was seen to change which whole turns of a long window the model leaves out."""

    checkpoint: str
    """A hub name or a folder."""
    revision: str | None = None
    trust_remote_code: bool = False
    device: Device | Literal["auto"] = "auto"
    precision: Precision | Literal["auto"] = "auto"
    auto_bfloat16: bool = True
    """Whether the precision `auto` may be below float32."""
    resources: Resources = Resources(gpus=1, mem_mb=8000)

    def tune(self, model: Any) -> None:
        """Swap layers for ones that compute the same faster."""

    @property
    def tuned_from(self) -> Precision:
        """The precision of the model that `tune` is given."""
        return self.torch_precision

    def refuse_unfit(self, model: Any) -> None:
        """Raise an `InputError` if the settings do not suit the checkpoint."""

    def for_long_windows(self) -> Self:
        if self.precision == "auto" and self.auto_bfloat16 and self.rounding_tips_long_windows:
            return self.with_settings(auto_bfloat16=False)
        return self

    def with_settings(self, **settings: Any) -> Self:
        return self.model_validate(self.model_dump() | settings)

    @cached_property
    def torch_device(self) -> Device:
        return choose_device(self.device)

    @cached_property
    def torch_precision(self) -> Precision:
        if self.precision == "auto" and not self.auto_bfloat16:
            return "float32"
        if self.precision == "auto" and self.float16_on_cuda and self.torch_device == "cuda":
            return "float16"
        return choose_precision(self.precision, self.torch_device)

    @property
    def mixed(self) -> bool:
        """Whether this is bfloat16 on a processor, where some families keep parts of the model in float32."""
        return (self.torch_device, self.torch_precision) == ("cpu", "bfloat16")

    @cached_property
    def folder(self) -> Path:
        return checkpoints.locate(self.checkpoint, self.revision, self.weights)

    def accelerator(self) -> str | None:
        import torch

        return torch.cuda.get_device_name() if self.torch_device == "cuda" else None

    def input_files(self) -> list[Path]:
        if not checkpoints.is_local(self.checkpoint):
            return []
        return sorted(path for path in self.folder.iterdir() if path.is_file() and not path.name.startswith("."))

    def identity(self) -> dict[str, Any]:
        # A local model is known by its `input_files`, wherever they are.
        hub = {} if checkpoints.is_local(self.checkpoint) else {"hub": self.checkpoint, "revision": self.folder.name}
        return super().identity() | {
            **hub,
            "device": self.torch_device,
            "precision": self.torch_precision,
            "torch": version("torch"),
            "transformers": version("transformers"),
        }

    def fetch(self) -> None:
        checkpoints.download(self.checkpoint, self.revision, self.weights)

    def is_fetched(self) -> bool:
        return checkpoints.is_here(self.checkpoint, self.revision, self.weights)

    @cached_property
    def processor(self) -> Any:
        import transformers

        return transformers.AutoProcessor.from_pretrained(self.folder, trust_remote_code=self.trust_remote_code)

    def _pretrained(self, folder: Path, dtype: str) -> Any:
        import transformers

        model, loading = getattr(transformers, self.auto_class).from_pretrained(
            folder, dtype=dtype, trust_remote_code=self.trust_remote_code, output_loading_info=True
        )
        # transformers fills in missing weights at random. The mask embedding is used in training only.
        if missing := sorted(key for key in loading["missing_keys"] if not key.endswith("masked_spec_embed")):
            raise WerflowError(f"it has no weights for {missing[0]}, so it is not a model of this family")
        self.refuse_wordless(self.processor.tokenizer, model.config)
        self.refuse_unfit(model)
        if model.can_generate():
            # With a cache of fixed size, as Kyutai has, `generate` on CUDA would compile within the timed work.
            model.generation_config.disable_compile = True
        return model

    def refuse_wordless(self, tokenizer: Any, config: Any) -> None:
        """Without its files, transformers makes an empty tokenizer, which decodes every word to nothing."""
        tokens = getattr(config.get_text_config(decoder=True), "vocab_size", 0)
        # Many models have some spare tokens, so the two counts need not be equal.
        if not tokenizer.vocab_size or 2 * len(tokenizer) < tokens:
            raise InputError(
                f"The tokenizer of '{self.checkpoint}' knows only {len(tokenizer):,} of the model's {tokens:,} "
                "tokens. Copy in the tokenizer files of the model that it was trained from."
            )

    @cached_property
    def model(self) -> Any:
        return self.load_model(self.folder)

    def load_model(self, folder: Path) -> Any:
        self.tune(model := self._untuned(folder, self.tuned_from))
        return model

    def _untuned(self, folder: Path, precision: Precision) -> Any:
        return self._pretrained(folder, precision).to(self.torch_device).eval().requires_grad_(False)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        import torch
        import transformers

        # By default cuDNN rounds float32 to the 10 bits of TF32.
        torch.backends.cudnn.allow_tf32 = False
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            yield
        except InputError:
            raise
        except Exception as error:
            raise WerflowError(f"'{self.checkpoint}' cannot be loaded: {error}") from error

    def check(self) -> None:
        # In their own precision the weights are only mapped into memory, and none is read.
        with self._loading():
            _ = self.processor, self._pretrained(self.folder, "auto")

    def load(self) -> None:
        with self._loading():
            _ = self.processor, self.model

    def close(self) -> None:
        if self.__dict__.pop("model", None) is not None:
            import torch

            torch.cuda.empty_cache()
