"""What `SMOTECLS` and `LatentNoiseFilter` share: inspecting, selecting and reporting."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.filtering.settings import Ablation, Classifier, Share
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.base import TableSampler, parameters
from smotecls_core.samplers.inspected import Inspected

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

    def _record(
        self, learned: Filtered, settings: Settings, kept: np.ndarray, input_rows: int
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
            pd.RangeIndex(input_rows),
        )
