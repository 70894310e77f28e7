"""One run's view of a trained table: the recipe applied, for the class on screen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotecls_app.page.common.state import State
from smotecls_app.training import Trained
from smotecls_core.filtering.inspection import Inspection
from smotecls_core.filtering.selection import Pins, Selection
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import smaller_classes
from smotecls_core.tables.datasets.dataset import Dataset

_SHOWN_COLUMNS = 100


@dataclass(frozen=True, eq=False)
class View:
    state: State
    trained: Trained
    recipe: Recipe
    code: int
    pins: Pins
    selection: Selection

    @classmethod
    def of(cls, state: State, trained: Trained) -> "View":
        recipe, code = state.recipe, state.shown_class
        if code is None:
            code = smaller_classes(trained.prepared.dataset.sizes)[0]
        pins = trained.prepared.pins(recipe)
        return cls(state, trained, recipe, code, pins, trained.learned.select(recipe, pins))

    @property
    def dataset(self) -> Dataset:
        return self.trained.prepared.dataset

    @property
    def label(self) -> str:
        return self.dataset.classes[self.code]

    @property
    def inspection(self) -> Inspection:
        assert isinstance(self.trained.learned, Filtered)
        return self.trained.learned.inspections[self.code]

    @property
    def true_noise(self) -> np.ndarray | None:
        known = self.state.true_noise
        return None if known is None else known[self.dataset.positions]

    def numbers(self, rows: np.ndarray) -> np.ndarray:
        """The row numbers that users see."""
        return self.dataset.positions[rows] + 1

    def resampling(self) -> Resampling:
        learned = self.trained.learned
        return self.state.memo(
            "resampling", self.recipe.to_json(), lambda: learned.resample(self.recipe, self.pins)
        )

    def rows_table(self, rows: np.ndarray, **leading: object) -> pd.DataFrame:
        """These rows' own cells, after their number and the `leading` columns."""
        prepared = self.trained.prepared
        cells = prepared.table.cells.iloc[:, :_SHOWN_COLUMNS].iloc[self.dataset.positions[rows]]
        ours = pd.DataFrame({"Row": self.numbers(rows), **leading})
        cells = cells.drop(columns=prepared.target, errors="ignore").reset_index(drop=True)
        cells = cells.rename(columns={name: f"{name} (in the file)" for name in ours.columns})
        return pd.concat([ours, cells], axis=1)
