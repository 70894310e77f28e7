"""Ridge regression on RBF similarities to landmark rows (the Nyström method)."""

import numpy as np
from scipy import linalg, sparse

from smotecls_core.numerics.neighbours import squared_distances
from smotecls_core.numerics.threads import each, in_batches
from smotecls_core.progress import SILENT

_MOST_ROWS = 5_000
_LANDMARKS = 192
_SHARPNESSES = (0.5, 2.0, 8.0, 32.0)  # of the kernel, per mean squared distance
_BATCH_ROWS = 2_048


def kernel_scores(rows: np.ndarray, target: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Each row's prediction without the labels of its unit.

    The first rows, in random order, have a `target`. The kernel's width is the one of least
    held-out error.
    """
    rare = np.flatnonzero(target)[: _MOST_ROWS // 2]
    taught = np.concatenate([rare, np.flatnonzero(target == 0)[: _MOST_ROWS - len(rare)]])
    centred = target[taught] - target[taught].mean()
    chosen = np.r_[: min(len(rare), _LANDMARKS // 2), len(rare) : len(taught)][:_LANDMARKS]
    landmarks = rows[taught[chosen]]
    distances = squared_distances(rows[taught], landmarks)
    scale, own = float(distances.mean()) or 1.0, units[taught]

    def fit(sharpness: float) -> tuple[float, float, np.ndarray, np.ndarray, np.ndarray]:
        similarity = _rbf(distances, sharpness / scale).astype(float)
        gram = similarity.T @ similarity + min(1.0, sharpness) * similarity[chosen]
        # Duplicate landmarks and float32 distances leave the matrix short of definite.
        gram[np.diag_indices_from(gram)] += 1e-3
        whitener = linalg.lapack.dtrtri(linalg.cholesky(gram, check_finite=False))[0]
        basis = similarity @ whitener
        scores = _held_out(basis, own, basis, own, centred)
        return np.square(scores - centred).sum(), sharpness / scale, whitener, basis, scores

    fits: list[tuple] = []
    for pair in (_SHARPNESSES[:2], _SHARPNESSES[2:]):
        fits += each(fit, pair, SILENT, "")
        best = min(fits, key=lambda result: result[0])
        if best is not fits[-1]:
            break
    _, gamma, whitener, basis, held_out = best
    coefficients = (whitener @ (centred @ basis)).astype(np.float32)
    has_kin = np.isin(units, own)

    def predict(batch: np.ndarray) -> np.ndarray:
        similarity = _rbf(squared_distances(rows[batch], landmarks), gamma)
        predicted, kin = similarity @ coefficients, has_kin[batch]
        if kin.any():
            asked = similarity[kin] @ whitener
            predicted[kin] = _held_out(asked, units[batch[kin]], basis, own, centred)
        return predicted

    scores, rest = np.empty(len(rows)), np.delete(np.arange(len(rows)), taught)
    scores[taught], scores[rest] = held_out, in_batches(predict, rest, _BATCH_ROWS)
    return scores


def _held_out(
    asked: np.ndarray, asked_units: np.ndarray, basis: np.ndarray, units: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """A prediction is a weighted sum of labels, so a unit's part can be taken out of it.

    For single rows and for copies this equals a refit without them.
    """
    known, first, unit_of, sizes = np.unique(
        units, return_index=True, return_inverse=True, return_counts=True
    )
    at = np.searchsorted(known, asked_units)
    leverage = np.einsum("ij,ij->i", asked, asked if asked is basis else basis[first[at]])
    labels, shared = leverage * y[first[at]], np.flatnonzero(sizes[at] > 1)
    wanted, place = np.unique(at[shared], return_inverse=True)
    for sums, values in ((labels, y), (leverage, np.ones(len(y)))) if len(shared) else ():
        members = sparse.csr_array((values, (unit_of, np.arange(len(y)))))[wanted]
        sums[shared] = np.einsum("ij,ij->i", asked[shared], (members @ basis)[place])
    return (asked @ (y @ basis) - labels) / np.maximum(1 - leverage, 0.02)


def _rbf(distances: np.ndarray, gamma: float) -> np.ndarray:
    # The floor keeps subnormal numbers, which are slow, out of the matrix products.
    exponent = np.maximum(distances * np.float32(-gamma), -30)
    return np.exp(exponent, out=exponent)
