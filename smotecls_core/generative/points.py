"""Rows with their latent positions: what new rows are drawn from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# Returns the given number of new points or rows, all of one class.
Draw = Callable[[int], np.ndarray]

_MOST_PER_CLASS = 4000
_MOST_IN_ALL = 40_000


@dataclass(frozen=True, eq=False)
class Points:
    """Latent positions, and the class code of each."""

    latent: np.ndarray
    codes: np.ndarray

    def of_class(self, code: int) -> np.ndarray:
        return self.latent[self.codes == code]


def representatives(codes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Every row of the small classes and a random part of the large ones, to bound the cost."""
    members = [np.flatnonzero(codes == code) for code in np.unique(codes)]
    most = min(_MOST_PER_CLASS, _MOST_IN_ALL // len(members))
    return np.concatenate([rng.permutation(rows)[:most] for rows in members])
