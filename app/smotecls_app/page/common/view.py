"""One run's view of a trained table: the recipe applied, for the class on screen."""

from dataclasses import dataclass

import numpy as np

from smotecls_app.page.common.state import State
from smotecls_app.training import Trained
from smotecls_core.filtering.inspection import Inspection
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.output import Output
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.pipeline.run import Run
from smotecls_core.synthesis.sizes import smaller_classes
from smotecls_core.tables.datasets.dataset import Dataset


@dataclass(frozen=True, eq=False)
class View:
    state: State
    trained: Trained
    run: Run
    code: int

    @classmethod
    def of(cls, state: State, trained: Trained) -> "View":
        recipe, rare = state.recipe, smaller_classes(trained.prepared.dataset.sizes)
        run = state.memo(
            "run", (trained.key, recipe), lambda: Run(trained.prepared, trained.learned, recipe)
        )
        return cls(state, trained, run, state.shown_class if state.shown_class in rare else rare[0])

    @property
    def recipe(self) -> Recipe:
        return self.run.recipe

    @property
    def dataset(self) -> Dataset:
        """The rows with the labels that training saw."""
        return self.trained.prepared.dataset

    @property
    def rare(self) -> list[int]:
        return smaller_classes(self.dataset.sizes)

    @property
    def label(self) -> str:
        return self.dataset.classes[self.code]

    @property
    def inspections(self) -> dict[int, Inspection]:
        learned = self.trained.learned
        return dict(learned.inspections) if isinstance(learned, Filtered) else {}

    @property
    def inspection(self) -> Inspection:
        return self.inspections[self.code]

    @property
    def true_noise(self) -> np.ndarray | None:
        known = self.state.true_noise
        return None if known is None else known[self.dataset.positions]

    @property
    def suffix(self) -> str:
        return self.recipe.format or self.trained.prepared.table.suffix

    def numbers(self, rows: np.ndarray) -> np.ndarray:
        """The row numbers that users see."""
        return self.trained.prepared.table.numbers[self.dataset.positions[rows]]

    def output(self) -> Output:
        return self.state.memo("output", self.run, self.run.output)
