"""Visitors' work. It outlives their tabs, in memory, and only its key leads to it."""

import gc
import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Protocol

from smotecls_app import private
from smotecls_app.jobs import Job

# These bound the work that no tab has open.
MAX_IDLE_SECONDS = 24 * 3600
MAX_IDLE_BYTES = 2_000_000_000
MAX_IDLE_VISITS = 100

_SWEEP_SECONDS = 10
_AWAY_SECONDS = 10  # longer than a reload takes
_EMPTY_SECONDS = 60


class Work(Protocol):
    def put_away(self) -> int:
        """Let go of what can be computed again. Returns the bytes still held."""

    def close(self) -> None: ...


@dataclass(eq=False)
class Visit:
    key: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    work: Work | None = None
    downloads: dict[str, Job] = field(default_factory=dict)  # by ticket
    # Held during a change. Streamlit starts a new run without waiting for the last one's callback.
    changing: "threading.RLock" = field(default_factory=threading.RLock)
    _tabs: frozenset[str] = frozenset()
    _seen: float = field(default_factory=time.monotonic)

    def attend(self, tab: str) -> None:
        self._tabs = frozenset({tab, *filter(private.is_connected, self._tabs)})
        self._seen = time.monotonic()

    def idle_seconds(self) -> float:
        """Since a tab last had it open."""
        if any(map(private.is_connected, self._tabs)):
            self._seen = time.monotonic()
        return time.monotonic() - self._seen

    def nbytes(self) -> int:
        files = [job.outcome for job in list(self.downloads.values()) if job.outcome.done()]
        unfetched = sum(len(file.result()) for file in files if not file.exception())
        return unfetched + (self.work.put_away() if self.work else 0)


class Visits:
    def __init__(self) -> None:
        self._visits: dict[str, Visit] = {}

    def new(self) -> Visit:
        """The key is always ours, so nobody can hand a visitor one that they know."""
        visit = Visit()
        self._visits[visit.key] = visit
        return visit

    def find(self, key: str | None) -> Visit | None:
        return self._visits.get(key or "")

    def sweep(self) -> None:
        """Forget the idle work that is past a bound, longest idle first."""
        idle = [(visit.idle_seconds(), visit) for visit in list(self._visits.values())]
        count, room, before = 0, MAX_IDLE_BYTES, len(idle)
        for seconds, visit in sorted(idle, key=lambda pair: pair[0]):
            if seconds < _AWAY_SECONDS:
                continue
            size = visit.nbytes()
            # The latest stays whatever its size: it was in memory a moment ago.
            fits = count < MAX_IDLE_VISITS and (size <= room or not count)
            if fits and seconds <= (MAX_IDLE_SECONDS if size else _EMPTY_SECONDS):
                count, room = count + bool(size), room - size
            else:
                del self._visits[visit.key]
                visit.downloads.clear()
                if visit.work:
                    visit.work.close()
        if len(self._visits) < before:
            gc.collect()

    def keep_sweeping(self) -> None:
        def sweep_for_ever() -> None:
            while True:
                time.sleep(_SWEEP_SECONDS)
                self.sweep()

        threading.Thread(target=sweep_for_ever, daemon=True).start()


VISITS = Visits()
