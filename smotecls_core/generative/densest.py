"""The densest part of a class, in a latent space of any size."""

import math

import numpy as np
from scipy.special import logsumexp

from smotecls_core.latent.neighbours import squared_distances
from smotecls_core.progress import SILENT, Progress

_MOST_KERNELS = 1000
_ROWS_AT_ONCE = 4096


def densest(
    latent: np.ndarray, share: float, rng: np.random.Generator, progress: Progress = SILENT
) -> np.ndarray:
    """The positions of that share of the points, by a Gaussian KDE with Scott's bandwidth."""
    kernels = rng.permutation(len(latent))[:_MOST_KERNELS]
    variance = float(latent.var(axis=0).mean()) * len(kernels) ** (-2 / (latent.shape[1] + 4))
    scaled = (latent - latent.mean(axis=0)) / (math.sqrt(2 * variance) or 1.0)
    log_density = np.empty(len(latent))
    for start in range(0, len(latent), _ROWS_AT_ONCE):
        progress(start / len(latent), "Estimating density")
        rows = np.arange(start, min(start + _ROWS_AT_ONCE, len(latent)))
        distances = squared_distances(scaled[rows], scaled[kernels])
        # A point's own kernel would favour the points that happened to be chosen as kernels.
        distances[rows[:, None] == kernels] = np.inf
        log_density[rows] = logsumexp(-distances, axis=1)
    return np.argsort(-log_density, kind="stable")[: math.ceil(share * len(latent))]
