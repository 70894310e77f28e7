"""What `SMOTECLS` and `LatentNoiseFilter` share: inspecting, selecting and reporting."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError

from smotecls_core.errors import InputError
from smotecls_core.filtering.settings import Ablation, Classifier, Share
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.base import TableSampler
from smotecls_core.samplers.inspected import Inspected
from smotecls_core.samplers.parameters import parameters
from smotecls_core.views.figure import latent_figure

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Shares = Share | Mapping[Any, Share]


@parameters
class FilteringSampler(TableSampler):
    method = "guided"

    variant: str = "guided"
    keep_easy: Shares = "auto"
    keep_hard: Shares = "auto"
    n_neighbors: int = 5
    beta: float | None = None
    latent_size: int | None = None
    classifier: Classifier = "auto"
    prior: Any = "default"
    ablation: Ablation | None = None

    @property
    def inspection_(self) -> pd.DataFrame:
        return self._inspected.frame

    @property
    def inspections_(self) -> dict[Any, pd.DataFrame]:
        return self._by_label(self._inspected.by_class)

    @property
    def loss_curves_(self) -> dict[Any, np.ndarray]:
        return self._by_label({code: i.losses for code, i in self._inspected.inspections.items()})

    def plot(self, label: Any = None, axes: Sequence[int] = (0, 1)) -> "Figure":
        """The latent plot of that class, or of the rarest, with its contours and thresholds."""
        if not hasattr(self, "_inspected"):
            raise NotFittedError("There is nothing to plot yet. Call fit_resample first.")
        inspected = self._inspected
        inspections = self._by_label(inspected.inspections)
        if label is None and inspections:
            label = self.classes_.tolist()[next(iter(inspected.inspections))]
        if label not in inspections:
            raise InputError(f"Only a smaller class has a plot: {list(inspections) or 'none'}.")
        shares = self.shares_.get(label, (1.0, 1.0))
        return latent_figure(inspections[label], shares, numbers=inspected.positions, axes=axes)

    def _record(
        self, learned: Filtered, settings: Settings, kept: np.ndarray, index: pd.Index
    ) -> None:
        dataset = learned.dataset
        targeted = self._by_code(self.sampling_strategy_, "sampling_strategy")
        trusted = learned.select(settings, classes=targeted).trusted
        self.shares_ = self._by_label(learned.shares(settings, targeted))
        self._inspected = Inspected(
            learned.inspections,
            dataset.codes,
            trusted,
            dataset.positions,
            index,
        )
