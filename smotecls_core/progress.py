"""Progress reports, which are also the points where work can be cancelled."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """Tells `listener` the share done and the current step. The listener may raise `Cancelled`."""

    listener: Callable[[float, str], None] | None = None
    start: float = 0.0
    end: float = 1.0

    def __call__(self, done: float, step: str) -> None:
        if self.listener is not None:
            self.listener(self._overall(done), step)

    def part(self, start: float, end: float) -> "Progress":
        """Progress of a sub-task that takes this stretch of the work."""
        return Progress(self.listener, self._overall(start), self._overall(end))

    def _overall(self, done: float) -> float:
        return self.start + done * (self.end - self.start)


SILENT = Progress()
