"""Cut a job into blocks of rows, and run them on threads or on a Dask cluster."""

import operator
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import islice, starmap
from typing import Any, TypeVar

import numba
import numpy as np

from .checks import check_count
from .progress import with_progress

Result = TypeVar("Result")

# A step is about a nanosecond. A block must be worth a thread, and short enough for the stop button.
FEWEST_STEPS, MOST_STEPS = 1_000_000, 100_000_000
FEWEST_ROWS, PIECE_CELLS = 10_000, 200_000
CORES = numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]

_workers: ContextVar[Any] = ContextVar("workers", default=CORES)


@contextmanager
def run_on(workers: Any) -> Iterator[None]:
    """Within a `with` block, use this many threads, or this Dask client. The default is a thread a core."""
    if not hasattr(workers, "nthreads"):
        check_count("workers (if not a Dask client)", workers)
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)


def run_blocks(
    work: Callable[[slice], Result], steps: np.ndarray, label: str
) -> Iterator[tuple[slice, Result]]:
    """Yield each block of rows, in order, with `work(block)`. `steps` is the rough cost of each row."""
    workers = _workers.get()
    on_cluster = hasattr(workers, "nthreads")
    hands = max(sum(workers.nthreads().values()), 1) if on_cluster else workers
    size = np.clip(steps.sum() / (4 * hands), FEWEST_STEPS, MOST_STEPS)
    starts = np.flatnonzero(np.diff((np.cumsum(steps, dtype=float) - steps) // size, prepend=-1)).tolist()
    blocks = list(map(slice, starts, [*starts[1:], len(steps)]))
    if len(blocks) <= 1 or workers == 1:
        for block in with_progress(blocks, label) if len(blocks) > 1 else blocks:
            yield block, work(block)
        return
    if on_cluster:  # `work` holds the matrix: each worker gets it once, and then only block numbers
        import cloudpickle  # comes with Dask

        with warnings.catch_warnings(action="ignore", category=UserWarning):  # Dask's "large graph"
            # Unlike scattered data, a task can be run again when the workers that held it are lost.
            shared = workers.submit(cloudpickle.loads, cloudpickle.dumps(work), pure=False)
        futures = (workers.submit(operator.call, shared, block, pure=False) for block in blocks)
    else:
        futures = (_threads(hands, os.getpid()).submit(work, block) for block in blocks)
    running = deque(islice(futures, 2 * hands))  # only a few at once, so results never pile up in memory
    try:
        for block in with_progress(blocks, label):
            result = running.popleft().result()
            running.extend(islice(futures, 1))
            yield block, result
    finally:
        for future in running:
            future.cancel()


def side_by_side(work: Callable[..., Result], jobs: Sequence[tuple[Any, ...]], rows: int) -> list[Result]:
    """`work(*job)` for each job, on this process's threads if they have enough rows to be worth it."""
    hands = CORES if hasattr(_workers.get(), "nthreads") else _workers.get()
    if rows < FEWEST_ROWS or hands == 1:
        return list(starmap(work, jobs))
    return list(_threads(hands, os.getpid()).map(work, *zip(*jobs, strict=True)))


def in_pieces(work: Callable[[slice], Result], height: int, width: int) -> list[Result]:
    """`work` on each piece of a table's rows, side by side. A piece is small enough to stay in the cache."""
    size = max(1, PIECE_CELLS // max(1, width))
    pieces = [(slice(start, min(start + size, height)),) for start in range(0, max(1, height), size)]
    return side_by_side(work, pieces, FEWEST_ROWS * (len(pieces) > 1))


@cache
def _threads(count: int, process: int) -> ThreadPoolExecutor:
    """Kept, since starting threads takes as long as a small job. A forked process needs its own."""
    return ThreadPoolExecutor(count)
