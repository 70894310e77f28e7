"""Threads that do not fight.

NumPy, SciPy, torch and scikit-learn each keep a pool that spins while it waits. On small arrays
that is no gain, and on a busy machine it made fits a hundred times slower. So we hold the pools to
one thread and split the work ourselves, which also makes results independent of the core count.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from typing import TypeVar

import numpy as np
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from smotecls_core.progress import SILENT, Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_MAX_WORKERS = 8
_WORKER = "smotecls-worker"
_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


@cache
def _controller() -> ThreadpoolController:
    # Their pools must be loaded to be found.
    import scipy.linalg  # noqa: F401
    import sklearn  # noqa: F401

    return ThreadpoolController()


@cache
def _workers() -> int:
    return min(_MAX_WORKERS, cpu_count())


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is process-wide, so it is lifted only when its last holder leaves."""
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def one_openmp_thread() -> AbstractContextManager[object]:
    """For the calling thread. On macOS, each library's own OpenMP crashes beside a busy other."""
    return _controller().limit(limits=1, user_api="openmp")


def each(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress, step: str
) -> Iterator[Result]:
    """`work` on every item, across the cores. Results come in order; workers start no others."""
    pool = ThreadPoolExecutor(_workers(), _WORKER)
    shared = len(items) > 1 and not threading.current_thread().name.startswith(_WORKER)

    def alone(item: Item) -> Result:
        with one_openmp_thread():
            return work(item)

    try:
        with one_blas_thread():
            for done, result in enumerate((pool.map if shared else map)(alone, items)):
                progress(done / len(items), step)
                yield result
    finally:
        pool.shutdown(cancel_futures=True)


def in_batches(
    work: Callable[[np.ndarray], np.ndarray],
    rows: np.ndarray,
    size: int,
    progress: Progress = SILENT,
    step: str = "",
) -> np.ndarray:
    """`work(rows)`, computed `size` rows at a time."""
    batches = [rows[start : start + size] for start in range(0, max(1, len(rows)), size)]
    return np.concatenate(list(each(work, batches, progress, step)))
