"""The screen's slow work. A result knows what produced it, and says when that no longer holds."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from smotecls_app.jobs import ANALYSIS
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import follow, guarded, running, show_text
from smotecls_core.evaluation.gains import Choosers
from smotecls_core.evaluation.study import Study
from smotecls_core.progress import Progress

Value = TypeVar("Value")

_NOT_SCORED = {"decisions", "format", "columns", "provenance"}


@dataclass(frozen=True, eq=False)
class Result(Generic[Value]):
    value: Value
    produced_by: str
    choosers: Choosers


@dataclass(frozen=True, eq=False)
class Analysis(Generic[Value]):
    view: View
    name: str
    work: Callable[[Study, Progress], Value]
    choices: Hashable  # on this screen, that the result depends on
    about: str  # what the result names besides its folds
    repeats: int = 1
    varied: Collection[str] = ()  # the settings that the work sets itself

    @property
    def key(self) -> Hashable:
        recipe = self.view.recipe.model_dump_json(exclude={*_NOT_SCORED, *self.varied})
        return recipe, self.choices, self.repeats

    @property
    def current(self) -> bool:
        return self.view.state.jobs[self.name].key == self.key

    def button(self, label: str, first: Callable[[], object] = lambda: None) -> None:
        state, prepared, recipe = self.view.state, self.view.trained.prepared, self.view.recipe

        def run(progress: Progress) -> Result[Value]:
            study = Study.of(prepared, recipe, repeats=self.repeats)
            value = self.work(study, progress)
            return Result(value, f"{study.description} {self.about}", study.choosers)

        def start() -> None:
            first()
            state.start(self.name, ANALYSIS, self.key, run)

        st.button(label, on_click=guarded(state, start), disabled=running(state, self.name))

    def result(self) -> Result[Value] | None:
        """Shows the progress, or else what the result came from."""
        result = follow(self.view.state, self.name)
        if result is not None:
            if not self.current:
                st.warning("Your settings have changed since this was run. Run it again to match.")
            show_text(result.produced_by)
        return result
