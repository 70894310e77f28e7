"""Slow work, off the page's thread: queued, bounded and cancellable."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any

from smotecls_core.errors import Cancelled, InputError
from smotecls_core.progress import Progress

MAX_WAITING = 8
_GRACE_SECONDS = 3.0  # for a browser to reconnect


class Job:
    """`key` says what is being computed, and `wanted` whether anyone is still there for it."""

    def __init__(
        self, key: Hashable, work: Callable[[Progress], Any], wanted: Callable[[], bool]
    ) -> None:
        self.key = key
        self.outcome: Future[Any] = Future()
        self.done = 0.0
        self.step = "Waiting for other work to finish"
        self._work: Callable[[Progress], Any] | None = work
        self._wanted = wanted
        self._last_wanted = time.monotonic()
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def run(self) -> None:
        work, self._work = self._work, None
        assert work is not None
        try:
            self._report(0, "Starting")
            self.outcome.set_result(work(Progress(self._report)))
        except Cancelled:
            # A fresh one: the raised one's traceback holds on to all the work's arrays.
            self.outcome.set_exception(Cancelled())
        except Exception as error:
            self.outcome.set_exception(error)

    def _report(self, done: float, step: str) -> None:
        if self._wanted():
            self._last_wanted = time.monotonic()
        if self.cancelled or time.monotonic() - self._last_wanted > _GRACE_SECONDS:
            raise Cancelled
        self.done, self.step = done, step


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

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting)
                self._running = self._waiting.popleft()
            self._running.run()
            self._running = None


# A long comparison must not hold up anyone's training.
TRAINING, ANALYSIS = Lane(), Lane()
