"""Slow work, off the page's thread: queued, bounded and cancellable."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from smotecls_core.errors import Cancelled, InputError
from smotecls_core.progress import Progress

MAX_WAITING = 8
# How long work goes on with no tab open for it: while others wait for their turn, and at most.
CONTESTED_SECONDS = 30
UNATTENDED_SECONDS = 600


def explain(error: BaseException) -> str:
    """Whatever goes wrong, the user reads a sentence."""
    if isinstance(error, InputError | Cancelled):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table. Try fewer rows or columns."
    logging.getLogger("smotecls").error("Unexpected fault", exc_info=error)
    return (
        "Something went wrong inside smotecls. Try other settings, or reload the page; "
        "the terminal that started it has the details."
    )


@dataclass(eq=False)
class Job:
    """`key` says what is being computed, and `idle_seconds` how long its visitor has been away."""

    key: Hashable
    work: Callable[[Progress], Any] | None
    idle_seconds: Callable[[], float] = float
    outcome: Future[Any] = field(default_factory=Future)
    done: float = 0.0
    step: str = "Waiting for other work to finish"
    cancelled: str = ""  # why, in a sentence

    def cancel(self, why: str = "Cancelled.") -> None:
        self.cancelled = self.cancelled or why

    def run(self, contested: Callable[[], bool] = bool) -> None:
        def report(done: float, step: str) -> None:
            if self.idle_seconds() > (CONTESTED_SECONDS if contested() else UNATTENDED_SECONDS):
                self.cancel("Cancelled, because this page was closed or cut off for too long.")
            if self.cancelled:
                raise Cancelled
            self.done, self.step = done, step

        work, self.work = self.work, None
        assert work is not None
        try:
            report(0, "Starting")
            self.outcome.set_result(work(Progress(report)))
        except (Cancelled, InputError) as error:
            # A fresh one: the raised one's traceback holds on to all the work's arrays.
            fresh = Cancelled(self.cancelled) if self.cancelled else InputError(str(error))
            self.outcome.set_exception(fresh)
        except Exception as error:
            self.outcome.set_exception(InputError(explain(error)))


class Lane:
    """Runs one job at a time, so that each has the cores to itself."""

    def __init__(self) -> None:
        self._waiting: deque[Job] = deque()
        self._running: Job | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Job) -> Job:
        with self._changed:
            self._waiting = deque(other for other in self._waiting if not other.cancelled)
            if len(self._waiting) >= MAX_WAITING:
                raise InputError("The server is busy with other tables. Try again in a minute.")
            self._waiting.append(job)
            self._changed.notify()
        return job

    def clear(self) -> None:
        """Cancel everything, and return once the running job has ended."""
        with self._changed:
            self._waiting.clear()
            running = self._running
        if running:
            running.cancel()
            running.outcome.exception()

    def _is_contested(self) -> bool:
        with self._changed:
            return any(not job.cancelled for job in self._waiting)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                self._running = self._waiting.popleft()
            self._running.run(self._is_contested)
            self._running = None


# A long comparison must not hold up anyone's training.
TRAINING, ANALYSIS = Lane(), Lane()
