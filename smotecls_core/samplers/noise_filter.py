"""SMOTE-CLS's filter alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from smotecls_core.dataset import Dataset
from smotecls_core.progress import SILENT, Progress
from smotecls_core.resampling import Resampling
from smotecls_core.samplers.filtering import FilteringSampler, Shares
from smotecls_core.selection import check_parents
from smotecls_core.settings import Ablation, Classifier, Variant


class LatentNoiseFilter(FilteringSampler):
    """Drop the rare rows that look mislabelled. Stands before any oversampler in a pipeline.

    Parameters and attributes are those of `SMOTECLS`, less the oversampling ones.
    `sampling_strategy` only picks the classes to filter, and may be a list of them.
    `sample_indices_` holds the input positions of the kept rows.
    """

    _parameter_constraints = {  # noqa: RUF012
        **FilteringSampler._parameter_constraints,
        "sampling_strategy": [*FilteringSampler._parameter_constraints["sampling_strategy"], list],
    }

    def __init__(
        self,
        *,
        variant: Variant = "guided",
        keep_easy: Shares = "auto",
        keep_hard: Shares = "auto",
        sampling_strategy: Any = "auto",
        n_neighbors: int = 5,
        beta: float | None = None,
        latent_size: int | None = None,
        steps: int | None = None,
        classifier: Classifier = "auto",
        prior: Any = "default",
        ablation: Ablation | None = None,
        roles: Mapping[Any, str] | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.variant = variant
        self.keep_easy = keep_easy
        self.keep_hard = keep_hard
        self.sampling_strategy = sampling_strategy
        self.n_neighbors = n_neighbors
        self.beta = beta
        self.latent_size = latent_size
        self.steps = steps
        self.classifier = classifier
        self.prior = prior
        self.ablation = ablation
        self.roles = roles
        self.random_state = random_state

    def resample(
        self, dataset: Dataset, targets: dict[int, int], seed: int, progress: Progress = SILENT
    ) -> Resampling:
        selection = self._select(dataset, targets, seed, progress)
        check_parents(dataset, selection)
        none = np.empty(0, dtype=np.intp)
        new = dataset.features.take(none)
        return Resampling(dataset, selection.removed, new, none, none, np.empty(0))

    def _strategy(self, y: Any, dataset: Dataset) -> Any:
        if isinstance(self.sampling_strategy, list):
            return self._by_code(dict.fromkeys(self.sampling_strategy, 0), "sampling_strategy")
        return super()._strategy(y, dataset)

    def _record(self, resampling: Resampling, kept: np.ndarray, input_rows: int) -> None:
        super()._record(resampling, kept, input_rows)
        self.sample_indices_ = kept

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags
