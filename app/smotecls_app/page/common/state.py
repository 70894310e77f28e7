"""What one visitor has open. The recipe is the only record of the choices that shape the output.

Streamlit's own state goes with the tab, so whatever should survive a reload is kept here.
"""

import gc
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID, uuid4

import numpy as np
import streamlit as st

from smotecls_app.footprint import footprint
from smotecls_app.jobs import TRAINING, Job, Lane
from smotecls_app.private import this_tab
from smotecls_app.training import Trained, train, training_key
from smotecls_app.visits import VISITS, Visit
from smotecls_core.pipeline.recipe import PinnedRows, Recipe
from smotecls_core.progress import Progress
from smotecls_core.tables.columns.labels import guess_target
from smotecls_core.tables.files.reading import Table, find_column

Value = TypeVar("Value")

TRAIN = "train"
KEY_PARAMETER = "work"  # in the page's address


@dataclass
class State:
    visit: Visit = field(default_factory=Visit)
    lost: bool = False  # the tab came with the key of work that is gone
    table: Table | None = None
    recipe: Recipe = field(default_factory=lambda: Recipe(target=""))
    true_noise: np.ndarray | None = None  # known only for the simulation
    trained: Trained | None = None
    error: str | None = None
    unconfirmed: Recipe | None = None  # would move the test rows
    shown_class: int | None = None
    selected: list[int] = field(default_factory=list)  # row numbers
    earlier_pins: list[PinnedRows | None] = field(default_factory=list)
    suffix: str = ".csv"
    choices: dict[str, Any] = field(default_factory=dict)  # of widgets that only change the view
    _screens: dict[type, Any] = field(default_factory=dict)
    _thresholds: dict[str, dict[str, Any]] = field(default_factory=dict)  # of the other methods
    _events: deque[str] = field(default_factory=lambda: deque(maxlen=1000))
    _nbytes: int | None = None  # while no tab has it open
    # Widgets are made anew with each file or recipe. A message already on its way from the
    # browser holds their old values, which would otherwise count as the user's changes.
    widgets: UUID = field(default_factory=uuid4)
    jobs: dict[str, Job] = field(default_factory=dict)
    _memos: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @classmethod
    def current(cls) -> "State":
        """The work of this tab, or else the one that its address names."""
        key = st.session_state.get("key") or st.query_params.get(KEY_PARAMETER)
        visit = VISITS.find(key) or VISITS.new()
        if not isinstance(visit.work, cls):
            visit.work = cls(visit, lost=key is not None)
        st.session_state["key"] = visit.key
        visit.attend(this_tab())
        visit.work._nbytes = None
        return visit.work

    def put_away(self) -> int:
        if self._nbytes is None or any(not job.outcome.done() for job in list(self.jobs.values())):
            self._memos = {}
            self._nbytes = footprint([self.table, self.trained, self.jobs, self._screens])
        return self._nbytes

    def close(self) -> None:
        """Back to the start, with nothing left running."""
        for job in self.jobs.values():
            job.cancel()
        vars(self).update(vars(State(self.visit, _events=self._events)))
        gc.collect()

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

    def open(self, table: Table, true_noise: np.ndarray | None = None) -> None:
        self.recipe = Recipe(target=guess_target(table.cells))
        self.table, self.true_noise, self.suffix = table, true_noise, table.suffix

    def change(self, **changes: Any) -> None:
        recipe = self.recipe.replace(**changes)
        if recipe.target != self.recipe.target:
            roles = {name: role for name, role in recipe.roles.items() if name != recipe.target}
            recipe = recipe.replace(roles=roles, pins=None)
            self.earlier_pins = []
            recipe = recipe.replace(keep_easy="auto", keep_hard="auto")
        elif recipe.method != self.recipe.method:
            names = ("keep_easy", "keep_hard")
            self._thresholds[self.recipe.method] = self.recipe.model_dump(include={*names})
            shares = self._thresholds.get(recipe.method, dict.fromkeys(names, "auto"))
            recipe = recipe.replace(**shares | changes)
        if _test_rows(recipe) != _test_rows(self.recipe) and (self.trained or recipe.pins):
            self.unconfirmed = recipe.replace(pins=None)
        else:
            self.adopt(recipe)

    def confirm(self) -> None:
        """Move the test rows after all, and start again without what was seen of them."""
        if self.unconfirmed is not None:
            self.adopt(self.unconfirmed)
            self.unconfirmed, self.earlier_pins = None, []
            self.start_training()

    def load(self, recipe: Recipe) -> None:
        assert self.table is not None
        table = self.table
        roles = {find_column(table, name): role for name, role in recipe.roles.items()}
        group = recipe.group and find_column(table, recipe.group)
        recipe = recipe.replace(target=find_column(table, recipe.target), roles=roles, group=group)
        self.earlier_pins, self.widgets, self._screens = [], uuid4(), {}
        self.adopt(recipe)
        if self.trained is None:
            self.start_training()

    def adopt(self, recipe: Recipe) -> None:
        if recipe.training_key() != self.recipe.training_key():
            for name, job in list(self.jobs.items()):
                if job.outcome.done():
                    del self.jobs[name]
                job.cancel("Cancelled, because the settings changed.")
            self.trained, self.selected = None, []
        if recipe.target != self.recipe.target:
            self.shown_class, self._screens, self._thresholds = None, {}, {}
        self.recipe = recipe

    def pin(self, fate: str | None, numbers: Iterable[int]) -> None:
        """Fix these rows' fate as "keep" or "drop", or with None leave it to the thresholds."""
        assert self.table is not None
        pins, numbers = self.pins, set(numbers)
        lists = {name: set(getattr(pins, name)) - numbers for name in ("keep", "drop")}
        if fate:
            lists[fate] |= numbers
        self.earlier_pins.append(self.recipe.pins)
        pins = pins.replace(**{name: sorted(rows) for name, rows in lists.items()})
        self.change(pins=pins if pins.keep or pins.drop else None)

    def undo_pin(self) -> None:
        if self.earlier_pins:
            self.change(pins=self.earlier_pins.pop())

    @property
    def pins(self) -> PinnedRows:
        """The pins that apply to the open file."""
        assert self.table is not None
        pins = self.recipe.pins
        if pins and pins.file_sha256 == self.table.digest:
            return pins
        return PinnedRows(file_sha256=self.table.digest)

    def start_training(self) -> None:
        table, recipe = self.table, self.recipe
        assert table is not None
        key = training_key(table, recipe)
        self.start(TRAIN, TRAINING, key, lambda progress: train(table, recipe, progress))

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

    def memo(self, name: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The last value under this name, computed again only when `key` changes."""
        assert self.table is not None
        # A run that was overtaken by an upload may still finish and store its value.
        key = (self.widgets, key)
        known = self._memos.get(name)
        if known is None or known[0] != key:
            known = self._memos[name] = (key, compute())
        return known[1]


def _test_rows(recipe: Recipe) -> Hashable:
    if recipe.test_share:
        return recipe.test_share, recipe.target, recipe.group, recipe.seed
    return None
