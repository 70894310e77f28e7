"""SMOTE-CLS's filter alone."""

from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.filtering import FilteringSampler
from smotecls_core.synthesis.sizes import target_sizes
from smotecls_core.tables.datasets.dataset import Dataset


class LatentNoiseFilter(FilteringSampler):
    """Drop the rare rows that look mislabelled. Stands before any oversampler in a pipeline.

    Parameters and attributes are those of `SMOTECLS`, less the oversampling ones.
    `sampling_strategy` only picks the classes to filter, and may be a list of them.
    `sample_indices_` holds the input positions of the kept rows.
    """

    def _targets(self, y: Any, dataset: Dataset) -> dict[int, int]:
        if isinstance(self.sampling_strategy, list):
            return self._by_code(dict.fromkeys(self.sampling_strategy, 0), "sampling_strategy")
        return dict.fromkeys(target_sizes(self._strategy(y, dataset), dataset.sizes, 0), 0)

    def _record(
        self, learned: Filtered, settings: Settings, kept: np.ndarray, index: pd.Index
    ) -> None:
        super()._record(learned, settings, kept, index)
        self.sample_indices_ = kept

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags
