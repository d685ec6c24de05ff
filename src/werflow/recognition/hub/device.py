"""Choosing where a model runs, and in which precision."""

import os
import warnings
from typing import Literal

from werflow.core.errors import InputError, WerflowError

Device = Literal["cpu", "cuda"]
Precision = Literal["float32", "bfloat16", "float16"]


def choose_device(wanted: Device | Literal["auto"]) -> Device:
    if wanted == "cpu":
        return "cpu"
    import torch

    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        if torch.cuda.is_available():
            return "cuda"
    # Where CUDA cannot start, torch warns once in a process. It counts the cards without CUDA.
    faults = [f" {each.message}" for each in warned if "CUDA" in str(each.message)]
    if os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1") and (faults or torch.cuda.device_count()):
        raise InputError(
            f"There is a GPU that torch {torch.__version__} cannot use. Update the driver or install a torch that "
            "suits it, or run on the processor with the model's device=cpu or an empty CUDA_VISIBLE_DEVICES."
            + "".join(faults)
        )
    if wanted == "cuda":
        raise InputError("device is cuda, but torch finds no CUDA device here.")
    return "cpu"


def choose_precision(wanted: Precision | Literal["auto"], device: Device) -> Precision:
    """bfloat16 only where the hardware has it: emulated, it is slower than float32."""
    if wanted != "auto":
        return wanted
    import torch

    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = any(torch.cpu.get_capabilities().get(feature) for feature in ("avx512_bf16", "amx_bf16"))
    return "bfloat16" if native else "float32"


def free_gpu_bytes() -> int:
    """What this process can still have, given other programs and any limit that was set on its share."""
    import torch

    torch.cuda.empty_cache()
    free, total = torch.cuda.mem_get_info()
    return min(free, int(total * torch.cuda.get_per_process_memory_fraction()) - torch.cuda.memory_reserved())


def overflowed(precision: object) -> WerflowError:
    """Numbers that are not finite would otherwise pass as an empty or meaningless transcript."""
    return WerflowError(f"its numbers overflow in {str(precision).removeprefix('torch.')}. Use precision=float32.")
