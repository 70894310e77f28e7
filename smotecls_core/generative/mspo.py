"""Multi-class structure preserving oversampling (MSPO)."""

import numpy as np

from smotecls_core.generative.points import Draw, Points
from smotecls_core.generative.rejection import with_rejection
from smotecls_core.numerics.neighbours import nearest


def mspo(points: Points, code: int, rng: np.random.Generator) -> Draw:
    """Draws with the class's mean and covariance, nearer to its points than to any others."""
    own, others = points.of_class(code), points.latent[points.codes != code]
    centre = own.mean(axis=0)
    colouring = _colouring(own, points.latent)

    def propose(count: int) -> np.ndarray:
        white = rng.standard_normal((count, len(centre)))
        return (centre + white @ colouring).astype(own.dtype)

    def misfit(draws: np.ndarray) -> np.ndarray:
        return _distance(draws, own) - _distance(draws, others)

    return with_rejection(propose, misfit) if len(others) else propose


def _colouring(own: np.ndarray, everything: np.ndarray) -> np.ndarray:
    """The inverse of the paper's F: it maps standard normal vectors to the class's covariance."""
    centred = own - own.mean(axis=0, dtype=np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred / max(len(own) - 1, 1))
    # Few rows span few axes. The floor gives the others some spread, and fades as rows are added.
    typical = variances.mean() if variances.any() else 0.01 * everything.var(axis=0).mean()
    spreads = np.sqrt(np.maximum(variances, typical / len(own)))
    # The symmetric root does not depend on the signs that the solver gives the axes.
    return (axes * spreads) @ axes.T


def _distance(draws: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return np.linalg.norm(draws - reference[nearest(reference, draws, 1)[:, 0]], axis=1)
