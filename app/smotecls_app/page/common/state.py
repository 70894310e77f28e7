"""What one visitor has open. The recipe is the only record of their choices."""

import gc
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from uuid import UUID, uuid4

import numpy as np
import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from smotecls_app.jobs import TRAINING, Job, Lane
from smotecls_app.training import Trained, train, training_key
from smotecls_core.pipeline.recipe import PinnedRows, Recipe
from smotecls_core.progress import Progress
from smotecls_core.tables.columns.labels import guess_target
from smotecls_core.tables.files.reading import Table, find_column

Value = TypeVar("Value")

TRAIN = "train"


@dataclass
class State:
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
    slider_event: str = ""  # the last one that the recipe has taken in
    # Widgets are made anew with each file or recipe. A message already on its way from the
    # browser holds their old values, which would otherwise count as the user's changes.
    widgets: UUID = field(default_factory=uuid4)
    jobs: dict[str, Job] = field(default_factory=dict)
    _memos: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)

    @classmethod
    def current(cls) -> "State":
        if "state" not in st.session_state:
            st.session_state["state"] = cls()
        return st.session_state["state"]

    def close(self) -> None:
        """Back to the start, with nothing left running."""
        self._cancel_jobs()
        vars(self).update(vars(State(slider_event=self.slider_event)))
        gc.collect()

    def open(self, table: Table, true_noise: np.ndarray | None = None) -> None:
        self.recipe = Recipe(target=guess_target(table.cells))
        self.table, self.true_noise, self.suffix = table, true_noise, table.suffix

    def change(self, **changes: Any) -> None:
        recipe = self.recipe.replace(**changes)
        if recipe.target != self.recipe.target:
            roles = {name: role for name, role in recipe.roles.items() if name != recipe.target}
            recipe = recipe.replace(roles=roles, pins=None)
            self.earlier_pins = []
        if (recipe.target, recipe.method) != (self.recipe.target, self.recipe.method):
            recipe = recipe.replace(keep_easy="auto", keep_hard="auto")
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
        self.earlier_pins, self.widgets = [], uuid4()
        self.adopt(recipe)
        if self.trained is None:
            self.start_training()

    def adopt(self, recipe: Recipe) -> None:
        if recipe.training_key() != self.recipe.training_key():
            self._cancel_jobs()
            self.trained, self.shown_class, self.selected = None, None, []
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
        """Start a job in place of the last one of that name. It ends if the tab is closed."""
        self.cancel(name)
        context, server = get_script_run_ctx(), runtime.get_instance()
        assert context is not None
        visitor = context.session_id
        self.jobs[name] = lane.submit(Job(key, work, lambda: server.is_active_session(visitor)))

    def cancel(self, name: str) -> None:
        if job := self.jobs.pop(name, None):
            job.cancel()

    def memo(self, name: str, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The last value under this name, computed again only when `key` changes."""
        assert self.table is not None
        # A run that was overtaken by an upload may still finish and store its value.
        key = (self.table.digest, key)
        known = self._memos.get(name)
        if known is None or known[0] != key:
            known = self._memos[name] = (key, compute())
        return known[1]

    def _cancel_jobs(self) -> None:
        for name in list(self.jobs):
            self.cancel(name)


def _test_rows(recipe: Recipe) -> Hashable:
    if recipe.test_share:
        return recipe.test_share, recipe.target, recipe.group, recipe.seed
    return None
