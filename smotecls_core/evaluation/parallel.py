"""Runs fold tasks through joblib, here or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from joblib.externals.loky import get_reusable_executor
from threadpoolctl import threadpool_limits

from smotecls_core.errors import InputError
from smotecls_core.progress import Progress

Result = TypeVar("Result")

_POLL_SECONDS = 0.2
_IDLE_WORKER_SECONDS = 30


def run_tasks(
    tasks: Sequence[Callable[[], Result]],
    n_jobs: int,
    scheduler: str | None,
    progress: Progress,
    step: str = "Cross-validating",
) -> list[Result]:
    """Results in task order. Cancelling stops local workers at once, even in mid-task."""
    results: list[Result] = []
    stopped = False

    def collect() -> None:
        with _backend(scheduler):
            parallel = Parallel(n_jobs=n_jobs, batch_size=1, return_as="generator")
            for result in parallel(delayed(_on_one_thread)(task) for task in tasks):
                results.append(result)
                if stopped:
                    break

    # joblib blocks until a task ends, so it gets a thread and this one stays free to listen.
    with ThreadPoolExecutor(1) as background:
        collecting = background.submit(collect)
        try:
            while wait([collecting], _POLL_SECONDS).not_done:
                progress(len(results) / len(tasks), step)
        except BaseException:
            stopped = True
            if scheduler is None and n_jobs != 1:
                get_reusable_executor(reuse=True).shutdown(wait=False, kill_workers=True)
            raise
        collecting.result()
    return results


def _on_one_thread(task: Callable[[], Result]) -> Result:
    # Sums then run in one order on every machine, and tasks do not fight over cores.
    with threadpool_limits(1):
        return task()


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        with parallel_config("loky", idle_worker_timeout=_IDLE_WORKER_SECONDS):
            yield
    else:
        with connect(scheduler), parallel_config("dask"):
            yield


def connect(scheduler: str) -> Any:
    try:
        from distributed import Client

        return Client(scheduler, timeout=10)
    except ImportError:
        raise InputError('A scheduler needs Dask. Install it with: pip install ".[dask]"') from None
    except (OSError, ValueError):
        raise InputError(
            f"No Dask scheduler answers at {scheduler!r}. Start one, or check the address."
        ) from None
