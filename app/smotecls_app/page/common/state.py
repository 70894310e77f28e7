"""What one visitor has open. The recipe is the only record of the choices that shape the output.

Streamlit's own state goes with the tab, so whatever should survive a reload is kept here.
"""

import gc
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from uuid import UUID, uuid4

import numpy as np
import streamlit as st

from smotecls_app.footprint import footprint
from smotecls_app.jobs import TRAINING, Job, Lane
from smotecls_app.private import this_tab
from smotecls_app.training import Trained, drop_expired, train, training_key
from smotecls_app.visits import VISITS, Visit
from smotecls_core.errors import InputError
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import Progress
from smotecls_core.tables.table import Table

Value = TypeVar("Value")

TRAIN = "train"
KEY_PARAMETER = "work"  # in the page's address


@dataclass(frozen=True, eq=False)
class Source:
    """A file as it came, so that it can be read again with other options."""

    data: bytes
    name: str
    true_noise: np.ndarray | None = None  # known only for the simulation
    table: Table | None = None  # a folder's sample, in place of the data


@dataclass(eq=False)
class State:
    visit: Visit = field(default_factory=Visit)
    lost: str | None = None  # the tab came with the key of work that is gone; its file, if known
    waiting: Recipe | None = None  # for its table
    previous: "State | None" = None  # what another file replaced

    source: Source | None = None
    table: Table | None = None
    unreadable: str = ""  # why the source gave no table
    recipe: Recipe = field(default_factory=lambda: Recipe(target=""))
    trained: Trained | None = None
    jobs: dict[str, Job] = field(default_factory=dict)

    settings_open: bool = False  # above the results
    shown_class: int | None = None
    choices: dict[str, Any] = field(default_factory=dict)  # of widgets that only change the view
    complaints: dict[str, str] = field(default_factory=dict)  # by where to show them, once
    # Widgets are made anew with each file or recipe. A message already on its way from the
    # browser holds their old values, which would otherwise count as the user's changes.
    widgets: UUID = field(default_factory=uuid4)

    _screens: dict[type, Any] = field(default_factory=dict)
    _shelf: dict[Hashable, dict[str, Any]] = field(default_factory=dict)
    _events: deque[str] = field(default_factory=lambda: deque(maxlen=1000))
    _memos: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    _nbytes: int | None = None  # while no tab has it open

    @classmethod
    def current(cls) -> "State":
        """The work of this tab, or else the one that its address names."""
        key = st.session_state.get("key") or st.query_params.get(KEY_PARAMETER)
        visit = VISITS.find(key) or VISITS.new()
        with visit.changing:  # so that this run draws the outcome of a change under way
            if not isinstance(visit.work, cls):
                visit.work = cls(visit, lost="" if key else None)
        st.session_state["key"] = visit.key
        visit.attend(this_tab())
        visit.work._nbytes = None
        return visit.work

    @property
    def true_noise(self) -> np.ndarray | None:
        return self.source.true_noise if self.source else None

    def put_away(self) -> int:
        if self._nbytes is None:
            busy = not all(job.outcome.done() for job in list(self.jobs.values()))
            self._memos = {}
            size = footprint(self._held() + (self.previous._held() if self.previous else []))
            self._nbytes = None if busy else size
            return size
        return self._nbytes

    def _held(self) -> list[object]:
        waiting = self.waiting and self.waiting.to_json()
        return [self.source, self.table, waiting, self.trained, self.jobs, self._screens]

    def close(self) -> None:
        drop_expired()
        self._become(State())

    def start_over(self) -> None:
        """Make room for another table. Work that has come as far as training stays within reach."""
        worth_keeping = self.trained or self.recipe.decisions
        kept = replace(self, previous=None, _memos={}) if worth_keeping else self.previous
        self._become(State(previous=kept))

    def go_back(self) -> None:
        if previous := self.previous:
            self.previous = None
            self.start_over()
            self._become(replace(previous, previous=self.previous, widgets=uuid4()))

    def _become(self, other: "State") -> None:
        self._cancel_running("Cancelled, because another table was opened.")
        vars(self).update(vars(other), visit=self.visit, _events=self._events)
        gc.collect()

    def change(self, **changes: Any) -> None:
        old, new = self.recipe, self.recipe.replace(**changes)
        if new.target != old.target:
            roles = {name: role for name, role in new.roles.items() if name != new.target}
            uses = {use: None for use in ("group", "time", "id") if getattr(new, use) == new.target}
            decisions = self._swap(old.target, new.target, decisions=())
            links = {
                kind: [names for names in getattr(new, kind) if new.target not in names]
                for kind in ("links", "unlinks")
            }
            new = new.replace(roles=roles, **uses, **links, **decisions)
        if (then := (old.target, old.method)) != (now := (new.target, new.method)):
            new = new.replace(**self._swap(then, now, keep_easy="auto", keep_hard="auto") | changes)
        self.adopt(new)

    def _swap(self, old: Hashable, new: Hashable, **defaults: Any) -> dict[str, Any]:
        """Shelve these fields of the recipe under `old`, and take down what is under `new`."""
        self._shelf[old] = {name: getattr(self.recipe, name) for name in defaults}
        return self._shelf.pop(new, defaults)

    def adopt(self, recipe: Recipe, afresh: bool = False) -> None:
        """`afresh` is for a recipe from elsewhere, which the screens' own state does not fit."""
        if recipe.training_key() != self.recipe.training_key():
            self.jobs = {name: job for name, job in self.jobs.items() if not job.outcome.done()}
            self._cancel_running("Cancelled, because the settings changed.")
            self.trained = None
        if afresh or recipe.target != self.recipe.target:
            self.shown_class, self._screens = None, {}
        if afresh:
            self.widgets = uuid4()
        self.recipe = recipe

    def prepared(self) -> Prepared:
        """The table as the recipe prepares it, before any decisions."""
        table, recipe = self.table, self.recipe.model_copy(update={"decisions": ()})
        assert table is not None

        def attempt() -> Prepared | str:
            try:
                return Prepared.of(table, recipe)
            except InputError as error:
                return str(error)

        key = recipe.model_dump_json(include={*Recipe.PREPARED_WITH, "seed"})
        if isinstance(prepared := self.memo("prepared", (table, key), attempt), str):
            raise InputError(prepared)
        return prepared

    def start_training(self) -> None:
        prepared, recipe = self.prepared(), self.recipe
        key = training_key(prepared.table, recipe)
        self.start(TRAIN, TRAINING, key, lambda progress: train(prepared, recipe, progress))

    def start(self, name: str, lane: Lane, key: Hashable, work: Callable[[Progress], Any]) -> None:
        """Start a job in place of the last one of that name."""
        self.forget(name)
        self.jobs[name] = lane.submit(Job(key, work, self.visit.idle_seconds))

    def cancel(self, name: str) -> None:
        if job := self.jobs.get(name):
            job.cancel()

    def forget(self, name: str) -> None:
        """Cancel a job without a word, and drop its result."""
        self.cancel(name)
        self.jobs.pop(name, None)

    def _cancel_running(self, why: str) -> None:
        for job in list(self.jobs.values()):
            if not job.outcome.done():
                job.cancel(why)

    def own(self, kind: type[Value]) -> Value:
        """A screen's own dataclass. Another table, target or loaded recipe makes it anew."""
        if kind not in self._screens:
            self._screens[kind] = kind()
        return self._screens[kind]

    def is_new(self, event: str) -> bool:
        """True once for each event. The browser repeats its last ones with every message."""
        if event in self._events:
            return False
        self._events.append(event)
        return True

    def memo(self, name: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The last value under this name, computed again only when `key` changes.

        The key must name the table too: a run that an upload has overtaken may still get here.
        """
        known = self._memos.get(name)
        if known is None or known[0] != key:
            known = self._memos[name] = (key, compute())
        return known[1]
