"""Giving each job on a machine with several GPUs one of its own. Snakemake counts GPUs, but does not assign them."""

import hashlib
import logging
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

VISIBLE = "CUDA_VISIBLE_DEVICES"
POLL_SECONDS = 0.5

logger = logging.getLogger(__name__)


@contextmanager
def own_gpus(count: int) -> Iterator[None]:
    """Hide all GPUs but `count` that no other job holds. Enter it before anything has started CUDA."""
    gpus = visible_gpus() if count else []
    with ExitStack() as locks:
        # With none to spare there is no choice to make, as when Slurm has made it.
        if len(gpus) > count:
            if not (held := _take(gpus, count, locks)):
                logger.info("Waiting for a free GPU.")
            while not held:
                time.sleep(POLL_SECONDS)
                held = _take(gpus, count, locks)
            os.environ[VISIBLE] = ",".join(held)
        yield


def visible_gpus() -> list[str]:
    if VISIBLE in os.environ:
        return os.environ[VISIBLE].replace(",", " ").split()
    if not shutil.which("nvidia-smi"):
        return []
    # CUDA and nvidia-smi may number the GPUs differently, but they agree on UUIDs.
    listing = subprocess.run(
        ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"], capture_output=True, text=True
    )
    return listing.stdout.split() if listing.returncode == 0 else []


def _take(gpus: list[str], count: int, locks: ExitStack) -> list[str]:
    """Lock `count` GPUs or none. The operating system frees a lock however its job ends."""
    held = []
    for gpu in gpus:
        name = f"werflow-{os.getuid()}-gpu-{hashlib.sha256(gpu.encode()).hexdigest()[:16]}.lock"
        with suppress(Timeout):
            locks.enter_context(FileLock(Path(tempfile.gettempdir(), name), blocking=False))
            held.append(gpu)
        if len(held) == count:
            return held
    locks.close()
    return []
