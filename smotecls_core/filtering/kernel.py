"""Ridge regression on RBF similarities to landmark rows (the Nyström method)."""

import numpy as np
from scipy import linalg, sparse

from smotecls_core.numerics.neighbours import squared_distances
from smotecls_core.numerics.threads import in_batches

_LANDMARKS = 256
_SHARPNESSES = (0.5, 2.0, 8.0, 32.0, 128.0)  # of the kernel, per mean squared distance
_BATCH_ROWS = 2_048


def kernel_scores(rows: np.ndarray, target: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Each row's prediction without the labels of its unit.

    The first rows, in random order, have a `target` and are learned from. The kernel's width is
    the one of least held-out error.
    """
    taught, centred = len(target), target - target.mean()
    rare = np.flatnonzero(target)[: _LANDMARKS // 2]
    chosen = np.concatenate([rare, np.flatnonzero(target == 0)[: _LANDMARKS - len(rare)]])
    distances = squared_distances(rows[:taught], rows[chosen])
    scale = float(distances.mean()) or 1.0

    best, best_error = None, np.inf
    for sharpness in _SHARPNESSES:
        similarity = _rbf(distances, sharpness / scale).astype(float)
        gram = similarity.T @ similarity + min(1.0, sharpness) * similarity[chosen]
        # Duplicate landmarks and float32 distances leave the matrix short of definite.
        gram[np.diag_indices_from(gram)] += 1e-3
        whitener = linalg.lapack.dtrtri(linalg.cholesky(gram, check_finite=False))[0]
        basis = linalg.blas.dtrmm(1.0, whitener, similarity.T, trans_a=1, overwrite_b=1).T
        scores = _held_out(basis, units[:taught], basis, units[:taught], centred)
        if (error := np.square(scores - centred).sum()) >= best_error:
            break
        best, best_error = (sharpness / scale, whitener, basis, scores), error
    assert best is not None
    gamma, whitener, basis, scores = best
    coefficients = (whitener @ (centred @ basis)).astype(np.float32)
    has_kin = np.isin(units, units[:taught])

    def predict(batch: np.ndarray) -> np.ndarray:
        similarity = _rbf(squared_distances(rows[batch], rows[chosen]), gamma)
        predicted, kin = similarity @ coefficients, has_kin[batch]
        if kin.any():
            own = similarity[kin] @ whitener
            predicted[kin] = _held_out(own, units[batch[kin]], basis, units[:taught], centred)
        return predicted

    return np.concatenate([scores, in_batches(predict, np.arange(taught, len(rows)), _BATCH_ROWS)])


def _held_out(
    asked: np.ndarray, asked_units: np.ndarray, basis: np.ndarray, units: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """A prediction is a weighted sum of labels, so a unit's part can be taken out of it.

    For single rows and for copies this equals a refit without them.
    """
    whole = asked @ (y @ basis)
    if asked is basis and len(np.unique(units)) == len(units):
        leverage = np.einsum("ij,ij->i", basis, basis)
        return (whole - leverage * y) / (1 - leverage)
    known, unit_of = np.unique(units, return_inverse=True)
    wanted, at = np.unique(np.searchsorted(known, asked_units), return_inverse=True)
    labels, leverage = (
        np.einsum("ij,ij->i", asked, (members[wanted] @ basis)[at])
        for values in (y, np.ones(len(y)))
        for members in [sparse.csr_array((values, (unit_of, np.arange(len(y)))))]
    )
    return (whole - labels) / np.maximum(1 - leverage, 0.02)


def _rbf(distances: np.ndarray, gamma: float) -> np.ndarray:
    # The floor keeps subnormal numbers, which are slow, out of the matrix products.
    exponent = np.maximum(distances * np.float32(-gamma), -30)
    return np.exp(exponent, out=exponent)
