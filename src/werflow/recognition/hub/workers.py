"""Running batches side by side on a processor.

A few workers with a share of the cores each beat one with all of them: while one is in Python or in a small
operation the others compute, and none spins waiting for a core that another program holds.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def side_by_side(work: Callable[[T], R], tasks: Sequence[T], workers: int) -> Iterator[R]:
    """Each task's result, as it is finished."""
    import torch

    cores = torch.get_num_threads()
    if workers == 1:
        yield from map(work, tasks)
        return
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(cores // workers,))
    try:
        for finished in as_completed([pool.submit(work, task) for task in tasks]):
            yield finished.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        torch.set_num_threads(cores)
