"""The steps in which the variants of SMOTE-CLS differ."""

from typing import ClassVar, Protocol

import numpy as np

from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.prior import Prior
from smotecls_core.numerics.density import Density


class Variant(Protocol):
    """A variant, once it has grouped and weighted one table's rows."""

    learning_rate: ClassVar[float]
    groups: np.ndarray
    prior: Prior
    weights: np.ndarray  # rows × prior components

    def beta(self, columns: int) -> float:
        """The KL term's usual weight."""

    def batches(self, steps: int | None, rng: np.random.Generator) -> np.ndarray:
        """Steps × row numbers."""

    def positions(self, means: np.ndarray) -> np.ndarray:
        """Each row's latent point, from its mean under each component."""

    def density(self, points: np.ndarray, rows: np.ndarray) -> Density:
        """The KDE of these rows, which lie at `points`."""

    def noise_scores(self, density: np.ndarray) -> np.ndarray: ...

    def suggested_share(self, group: Group, rows: np.ndarray) -> float:
        """What "auto" keeps of these rows."""

    def advice(self) -> str:
        """One sentence on why it keeps that much."""
