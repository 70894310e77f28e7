"""SMOTE-CLS as published."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.stats import rankdata

from smotecls_core.filtering import classifiers
from smotecls_core.filtering.difficulty import difficulty_groups
from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.prior import Prior, published_latent_size
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.numerics.density import Density
from smotecls_core.progress import Progress


@dataclass
class Paper:
    learning_rate: ClassVar[float] = 3e-3
    EPOCHS: ClassVar[int] = 400
    BATCH_ROWS: ClassVar[int] = 512
    STEP_BUDGET: ClassVar[int] = 3_000

    groups: np.ndarray
    prior: Prior
    weights: np.ndarray

    @classmethod
    def weigh(
        cls,
        matrix: np.ndarray,
        minority: np.ndarray,
        settings: ModelSettings,
        rng: np.random.Generator,
        progress: Progress,
    ) -> "Paper":
        groups = difficulty_groups(
            matrix, minority, settings.n_neighbors, progress=progress.part(0, 0.2)
        )
        prior = Prior.of(settings, settings.latent_size or published_latent_size(matrix.shape[1]))
        own, components = prior.component_of[groups], len(prior.centres)
        if prior.conditional:
            return cls(groups, prior, np.eye(components)[own])
        seed, part = int(rng.integers(2**31)), progress.part(0.2, 1)
        weights = classifiers.probabilities(
            settings.classifier, matrix, own, matrix, components, seed, part
        )
        return cls(groups, prior, weights)

    def beta(self, columns: int) -> float:
        # The L1 error grows with the columns, and at a fixed 0.1 the groups run together.
        return max(0.1, columns / 30)

    def batches(self, steps: int | None, rng: np.random.Generator) -> np.ndarray:
        rows = len(self.groups)
        size = min(rows, self.BATCH_ROWS)
        steps = steps or min(self.STEP_BUDGET, self.EPOCHS * math.ceil(rows / size))
        epochs = [rng.permutation(rows) for _ in range(math.ceil(steps * size / rows))]
        return np.concatenate(epochs)[: steps * size].reshape(steps, size)

    def positions(self, means: np.ndarray) -> np.ndarray:
        return means[np.arange(len(means)), self.weights.argmax(axis=1)]

    def density(self, points: np.ndarray, rows: np.ndarray) -> Density:
        return Density.scott(points)

    def noise_scores(self, density: np.ndarray) -> np.ndarray:
        """Easy rows span 0 to ½ and hard rows ½ to 1, each from densest to sparsest."""
        scores = np.empty(len(density))
        for group in np.unique(self.groups):
            rows = self.groups == group
            scores[rows] = (group % 2 + (rankdata(-density[rows]) - 0.5) / rows.sum()) / 2
        return scores

    def suggested_share(self, group: Group, rows: np.ndarray) -> float:
        return 0.9 if group == Group.EASY_MINORITY else 0.6

    def advice(self) -> str:
        return "The paper's fixed shares: it does not estimate how many labels are wrong."
