"""Rows in the latent space, with the density of each group."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from smotecls_core.filtering.groups import Group
from smotecls_core.numerics.density import Density
from smotecls_core.numerics.threads import one_blas_thread
from smotecls_core.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Picture:
    """Arrays have a row per row of the data set."""

    latent: np.ndarray
    density: np.ndarray
    estimates: dict[Group, Density]
    losses: np.ndarray

    @classmethod
    def of(
        cls,
        latent: np.ndarray,
        pooled: np.ndarray,
        estimate: Callable[[np.ndarray], Density],
        losses: np.ndarray,
    ) -> "Picture":
        """`estimate` gives the KDE of some rows, and is asked for each group in `pooled`."""
        density, estimates = np.empty(len(latent)), {}
        for group in Group:
            if len(rows := np.flatnonzero(pooled == group)):
                estimates[group] = estimate(rows)
                # Rounding lets duplicate rows tie, whatever order their sums were taken in.
                mantissa, exponent = np.frexp(estimates[group].at(latent[rows]))
                density[rows] = np.ldexp(mantissa.round(9), exponent)
        return cls(latent, density, estimates, losses)


class Drawing:
    """A picture that is made when first asked for. Resampling alone then trains no network."""

    def __init__(self, picture: Picture | Callable[[Progress], Picture]) -> None:
        self._state = picture

    def __call__(self, progress: Progress = SILENT) -> Picture:
        if not isinstance(state := self._state, Picture):
            with one_blas_thread():
                state = self._state = state(progress)
        return state

    def __getstate__(self) -> dict[str, Picture]:
        """A saved model must not hold the rows that the picture would be drawn from."""
        return {"_state": self()}
