"""The densest part of a class, in a latent space of any size."""

import math

import numpy as np

from smotecls_core.numerics.density import Density
from smotecls_core.numerics.threads import in_batches
from smotecls_core.progress import SILENT, Progress

_MOST_KERNELS = 1000
_ROWS_AT_ONCE = 4096


def densest(
    latent: np.ndarray, share: float, rng: np.random.Generator, progress: Progress = SILENT
) -> np.ndarray:
    """The positions of that share of the points, by a Gaussian KDE with Scott's bandwidth."""
    kernels = rng.permutation(len(latent))[:_MOST_KERNELS]
    variance = float(latent.var(axis=0).mean()) * len(kernels) ** (-2 / (latent.shape[1] + 4))
    estimate = Density.weighted(latent[kernels], np.ones(len(kernels)), math.sqrt(variance) or 1.0)
    density = in_batches(estimate.at, latent, _ROWS_AT_ONCE, progress, "Estimating density")
    # A point's own kernel would favour the points that happened to be chosen as kernels.
    density[kernels] -= estimate.peak * estimate.weights
    return np.argsort(-density, kind="stable")[: math.ceil(share * len(latent))]
