"""Runs a task for each partition on Dask: in this machine's threads, or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from operator import call
from typing import Any, TypeVar

from smotecls_core.errors import InputError
from smotecls_core.progress import Progress

Result = TypeVar("Result")

_MOST_THREADS = 8  # each holds a batch, and more than these wait for the disk


@dataclass(frozen=True)
class Workers:
    """A task must do no harm if run twice, since a lost worker's tasks are run again."""

    client: Any = None

    @classmethod
    @contextmanager
    def at(cls, scheduler: str | None) -> Iterator["Workers"]:
        if scheduler is None:
            yield cls()
            return
        from smotecls_core.evaluation.parallel import connect

        with connect(scheduler) as client:
            yield cls(client)

    def run(
        self, tasks: Sequence[Callable[[], Result]], progress: Progress, step: str
    ) -> list[Result]:
        """Results in task order."""
        done = count(1)

        def tick(*_: object) -> None:
            progress(next(done) / len(tasks), step)

        progress(0, step)
        return _here(tasks, tick) if self.client is None else _there(self.client, tasks, tick)


def _here(tasks: Sequence[Callable[[], Result]], tick: Callable[..., None]) -> list[Result]:
    """Arrow works outside the interpreter lock, so threads do, and no port is opened."""
    from dask.system import CPU_COUNT
    from dask.threaded import get

    graph = {f"partition-{at}": (task,) for at, task in enumerate(tasks)}
    # Leaving the pool waits for running tasks, so that none writes after a clean-up.
    with ThreadPoolExecutor(min(CPU_COUNT, _MOST_THREADS)) as pool:
        return list(get(graph, list(graph), pool=pool, callbacks=[(None, None, None, tick, None)]))


def _there(
    client: Any, tasks: Sequence[Callable[[], Result]], tick: Callable[..., None]
) -> list[Result]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker, as_completed

    futures = client.map(call, list(tasks), pure=False)
    results = {}
    try:
        for future in as_completed(futures, loop=client.loop):
            results[future.key] = future.result()
            tick()
    except KilledWorker as error:
        raise InputError(
            "Several workers died on one partition. Give them more memory, and see their logs."
        ) from error
    except CancelledError as error:
        raise InputError(
            "The Dask scheduler went away, or cancelled the work. Run again."
        ) from error
    except ImportError as error:
        raise InputError(
            f"The cluster lacks {error.name}. Install this release of smotecls on it."
        ) from error
    return [results[future.key] for future in futures]
