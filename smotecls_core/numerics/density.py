"""Step 5: Gaussian kernel density estimates."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import map_coordinates

from smotecls_core.numerics.neighbours import squared_distances

_EXACT_PAIRS = 1_000_000
_BINS = 192
_REFERENCE_ROWS = 4_000  # above two dimensions, where there is no binning
_LONE_BANDWIDTH = 0.15
_FLOOR = 1e-300


@dataclass(frozen=True, eq=False)
class Density:
    """A weighted KDE. `whitener` maps the latent space to where the kernel is N(0, I)."""

    points: np.ndarray
    weights: np.ndarray
    whitener: np.ndarray

    @classmethod
    def scott(cls, points: np.ndarray) -> "Density":
        """Scott's rule, as in SciPy, but defined for too few, identical or collinear points."""
        count, size = points.shape
        if count <= size or not np.ptp(points, axis=0).any():
            return cls.weighted(points, np.ones(count), _LONE_BANDWIDTH)
        variances, axes = np.linalg.eigh(np.cov(points, rowvar=False))
        spreads = np.sqrt(np.maximum(variances, 1e-9 * variances.max()))
        return cls(points, np.full(count, 1 / count), axes / (spreads * count ** (-1 / (size + 4))))

    @classmethod
    def weighted(cls, points: np.ndarray, weights: np.ndarray, bandwidth: float) -> "Density":
        weights = np.maximum(weights, _FLOOR)
        return cls(points, weights / weights.sum(), np.eye(points.shape[1]) / bandwidth)

    @property
    def peak(self) -> float:
        """The kernel's height, which no density exceeds."""
        return abs(np.linalg.det(self.whitener)) / (2 * np.pi) ** (self.points.shape[1] / 2)

    def mode(self) -> np.ndarray:
        """The highest point, by mean shift from the mean."""
        point = self.weights @ self.points
        for _ in range(30):
            squared = np.square((self.points - point) @ self.whitener).sum(axis=1)
            pull = self.weights * _kernel(squared)
            point = pull @ self.points / pull.sum()
        return point

    def on_axes(self, axes: list[int]) -> "Density":
        """The marginal density on these latent axes."""
        covariance = np.linalg.inv(self.whitener @ self.whitener.T)[np.ix_(axes, axes)]
        whitener = np.linalg.inv(np.linalg.cholesky(covariance)).T
        return Density(self.points[:, axes], self.weights, whitener)

    def at(self, queries: np.ndarray) -> np.ndarray:
        origin, size = self.points[0].astype(float), self.points.shape[1]
        points, queries = (self.points - origin) @ self.whitener, (queries - origin) @ self.whitener
        if size == 2 and len(points) * len(queries) > _EXACT_PAIRS:
            sums = _binned(points, self.weights, queries)
        else:
            every = -(-len(points) // _REFERENCE_ROWS)
            weights = self.weights[::every]
            sums = _exact(points[::every], weights / weights.sum(), queries)
        return np.maximum(sums * self.peak, _FLOOR)


def _exact(points: np.ndarray, weights: np.ndarray, queries: np.ndarray) -> np.ndarray:
    parts = np.array_split(queries, 1 + len(points) * len(queries) // _EXACT_PAIRS)
    return np.concatenate([_kernel(squared_distances(part, points)) @ weights for part in parts])


def _binned(points: np.ndarray, weights: np.ndarray, queries: np.ndarray) -> np.ndarray:
    """Spread the weights over a grid, smooth it one axis at a time, and read the queries off."""
    axes = list(zip(points.T, queries.T, strict=True))
    low = np.array([min(own.min() - 5, asked.min()) for own, asked in axes])
    high = np.array([max(own.max() + 5, asked.max()) for own, asked in axes])
    cell = (high - low) / (_BINS - 1)
    fraction, corner = np.modf((points - low) / cell)
    first = (corner @ [_BINS, 1]).astype(np.intp)
    grid = np.zeros(_BINS**2)
    for across, share_x in enumerate((1 - fraction[:, 0], fraction[:, 0])):
        for up, share_y in enumerate((1 - fraction[:, 1], fraction[:, 1])):
            grid += np.bincount(first + across * _BINS + up, weights * share_x * share_y, _BINS**2)

    gaps = np.subtract.outer(np.arange(_BINS), np.arange(_BINS))
    along_x, along_y = (_kernel((gaps * width) ** 2) for width in cell)
    smooth = along_x @ grid.reshape(_BINS, _BINS) @ along_y
    # Gaussian tails are nearly straight in the logarithm, and the tails are where we cut.
    logs = np.log(np.maximum(smooth, _FLOOR))
    return np.exp(map_coordinates(logs, ((queries - low) / cell).T, order=1, mode="nearest"))


def _kernel(squared: np.ndarray) -> np.ndarray:
    # The floor keeps subnormal numbers, which are slow, out of the matrix products.
    return np.exp(np.maximum(-0.5 * squared, -200))
