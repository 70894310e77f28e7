"""SMOTE's choice of two parents, in the data space or a latent one."""

from dataclasses import dataclass

import numpy as np

from smotecls_core.numerics.neighbours import nearest

_BORDER_NEIGHBOURS = {"borderline": 10, "adasyn": 5}


@dataclass(frozen=True, eq=False)
class Pairs:
    """Both arrays are rows × partners."""

    partners: np.ndarray
    chances: np.ndarray

    @classmethod
    def among(
        cls,
        rows: np.ndarray,
        neighbours: int,
        weights: np.ndarray | float = 1.0,
        appeal: np.ndarray | None = None,
    ) -> "Pairs":
        """Each row with its nearest others. `weights` favour first parents, and `appeal` both."""
        appeal = np.ones(len(rows)) if appeal is None else appeal
        partners = neighbours_of(rows, neighbours)
        first = appeal * weights
        second = appeal[partners] / appeal[partners].sum(axis=1, keepdims=True)
        return cls(partners, first[:, None] / first.sum() * second)

    def draw(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """2 × `count` row numbers."""
        times = rng.multinomial(count, self.chances.ravel())
        drawn = rng.permutation(np.repeat(np.arange(self.chances.size), times))
        return np.stack([drawn // self.partners.shape[1], self.partners.ravel()[drawn]])


def neighbours_of(rows: np.ndarray, count: int) -> np.ndarray:
    """For each row, the positions of its nearest others. A lone row has itself."""
    found = nearest(rows, rows, count + 1)
    # Among duplicates a row need not come first in its own list; the first is then its twin.
    found = np.where(found == np.arange(len(rows))[:, None], found[:, :1], found)
    return found[:, min(1, len(rows) - 1) :]


def border_weights(oversampler: str, rows: np.ndarray, own: np.ndarray) -> np.ndarray | float:
    """How much Borderline-SMOTE or ADASYN favours each of the rows in the mask `own`."""
    if oversampler not in _BORDER_NEIGHBOURS:
        return 1.0
    around = nearest(rows, rows[own], _BORDER_NEIGHBOURS[oversampler] + 1)[:, 1:]
    foreign = (~own[around]).mean(axis=1)
    weights = foreign if oversampler == "adasyn" else (foreign >= 0.5) & (foreign < 1)
    # A class that touches no other has no border, and gets plain SMOTE.
    return weights if weights.any() else 1.0
