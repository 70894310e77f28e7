"""Densities on a grid over two latent axes, for drawing contours."""

from dataclasses import dataclass

import numpy as np

from smotecls_core.filtering.inspection import Pool
from smotecls_core.numerics.density import Density


@dataclass(frozen=True, eq=False)
class Surface:
    x: np.ndarray
    y: np.ndarray
    density: np.ndarray  # y × x

    @classmethod
    def of(cls, plane: Density, size: int, lowest_level: float = np.inf) -> "Surface":
        """Around a 2-D estimate's points, wide enough to close a contour at that log density."""
        bandwidths = np.sqrt(max(16, 2 * (np.log(plane.peak) - lowest_level) + 1))
        reach = bandwidths * np.linalg.norm(np.linalg.inv(plane.whitener), axis=0)
        x, y = (
            np.linspace(axis.min() - margin, axis.max() + margin, size)
            for axis, margin in zip(plane.points.T, reach, strict=True)
        )
        grid = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
        return cls(x, y, plane.at(grid).reshape(size, size))


def contour_levels(pool: Pool, plane: Density, projected: bool) -> np.ndarray:
    """For each number of rows kept, the log density that runs between them and the rest.

    In a projection no line does that, so it is the one that encloses as many rows.
    """
    density = np.sort(plane.at(plane.points))[::-1] if projected else pool.density
    logs = np.log(density)
    padded = np.concatenate([[logs[0] + 10], logs, [logs[-1] - 0.5]])
    return (padded[:-1] + padded[1:]) / 2
