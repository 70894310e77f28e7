"""How much each row looks like the minority, judged by models that did not see its label."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from smotecls_core.numerics.neighbours import squared_distances
from smotecls_core.numerics.threads import each, in_batches
from smotecls_core.progress import SILENT, Progress

_TREES = (48, 144)  # the more for small tables, where they cost little
_ROWS_TIMES_TREES = 200_000
_LEAF_ROWS = 8
_TREE_SHARE = 0.55  # of the fitted rows, for each tree; the others are out of its bag
_MAX_TREE_ROWS = 12_000
_MAX_KERNEL_ROWS = 30_000
_MIN_MAJORITY_ROWS = 1_500
_MAJORITY_PER_MINORITY = 3
_LANDMARKS = 256
_SHARPNESSES = (0.5, 2.0, 8.0, 32.0, 128.0)  # of the RBF kernel, per mean squared distance
_BATCH_ROWS = 2_048
_STEP = "Scoring the labels"


class Resemblance(NamedTuple):
    """A score per row, higher for rows that look like the minority."""

    scores: np.ndarray
    fitted: np.ndarray  # the rows that both models scored: all minority rows, some of the others


def resemblance(
    matrix: np.ndarray, minority: np.ndarray, rng: np.random.Generator, progress: Progress = SILENT
) -> Resemblance:
    """Average extra trees' out-of-bag score and a kernel ridge's leave-one-out score.

    The trees find the columns that matter, and the kernel, stretched along those columns, draws
    the smooth boundary that a few dozen rare rows cannot teach a tree.
    """
    rare, common = np.flatnonzero(minority), np.flatnonzero(~minority)
    wanted = max(_MIN_MAJORITY_ROWS, _MAJORITY_PER_MINORITY * len(rare))
    common = rng.permutation(common)
    fitted = np.concatenate([rare, common[:wanted]])
    rows, target = matrix[fitted], minority[fitted].astype(float)

    by_trees, importance = _out_of_bag(rows, target, rng, progress.part(0, 0.6))
    stretch = importance / importance.mean() if importance.any() else np.ones_like(importance)
    taught = rng.permutation(len(fitted))[:_MAX_KERNEL_ROWS]
    ridge, left_out = _KernelRidge.fit(
        rows[taught], target[taught], stretch, rng, progress.part(0.6, 0.8)
    )

    scores = np.empty(len(matrix))
    scores[fitted[taught]] = left_out
    rest = np.delete(np.arange(len(matrix)), fitted[taught])
    scores[rest] = in_batches(
        lambda batch: ridge.predict(matrix[batch]), rest, _BATCH_ROWS, progress.part(0.8, 1), _STEP
    )
    # No decision rests on the other majority rows, so the cheaper model is enough for them.
    scores[fitted] = (scores[fitted] + by_trees) / 2
    return Resemblance(scores, fitted)


def _out_of_bag(
    rows: np.ndarray, target: np.ndarray, rng: np.random.Generator, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Out-of-bag scores and column importances.

    ExtraTreesRegressor spends more on setting up each tree than these small trees take to grow.
    """
    share = min(_TREE_SHARE, _MAX_TREE_ROWS / len(rows))
    tried_columns = min(rows.shape[1], 2 * int(rows.shape[1] ** 0.5))
    leaf_rows = int(np.clip(target.sum() // 3, 1, _LEAF_ROWS))

    def grow(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        bag = np.random.default_rng(seed).random(len(rows)) < share
        bag[seed % len(rows)] = True
        tree = ExtraTreeRegressor(
            min_samples_leaf=leaf_rows, max_features=tried_columns, random_state=seed
        )
        with config_context(skip_parameter_validation=True):
            grown = tree.fit(rows[bag], target[bag], check_input=False).tree_
        return ~bag, grown.predict(rows).ravel(), grown.compute_feature_importances()

    total, votes, importance = np.zeros(len(rows)), np.zeros(len(rows)), np.zeros(rows.shape[1])
    seeds = rng.integers(2**31, size=np.clip(_ROWS_TIMES_TREES // len(rows), *_TREES)).tolist()
    for unseen, predicted, gains in each(grow, seeds, progress, _STEP):
        total += predicted * unseen
        votes += unseen
        importance += gains
    return total / np.maximum(votes, 1), importance


@dataclass(frozen=True, eq=False)
class _KernelRidge:
    """Ridge regression on RBF similarities to landmark rows (the Nyström method)."""

    stretch: np.ndarray
    landmarks: np.ndarray
    gamma: float
    coefficients: np.ndarray
    intercept: float

    @classmethod
    def fit(
        cls,
        rows: np.ndarray,
        target: np.ndarray,
        stretch: np.ndarray,
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple["_KernelRidge", np.ndarray]:
        """The model of least leave-one-out error, and its leave-one-out scores."""
        stretch = stretch.astype(np.float32)
        rows = rows * stretch
        rare = rng.permutation(np.flatnonzero(target))[: _LANDMARKS // 2]
        common = rng.permutation(np.flatnonzero(target == 0))[: _LANDMARKS - len(rare)]
        chosen = np.concatenate([rare, common])
        distances = squared_distances(rows, rows[chosen])
        scale = float(distances.mean()) or 1.0
        centred = target - target.mean()

        best, best_error = None, np.inf
        for index, sharpness in enumerate(_SHARPNESSES):
            progress(index / len(_SHARPNESSES), _STEP)
            gamma = sharpness / scale
            similarity = _rbf(distances, gamma).astype(float)
            gram = similarity.T @ similarity + min(1.0, sharpness) * similarity[chosen]
            # Duplicate landmarks and float32 distances leave the matrix short of definite.
            gram[np.diag_indices_from(gram)] += 1e-3
            whitener = linalg.lapack.dtrtri(linalg.cholesky(gram, check_finite=False))[0]
            basis = linalg.blas.dtrmm(1.0, whitener, similarity.T, trans_a=1, overwrite_b=1)
            weights = basis @ centred
            leverage = np.einsum("ij,ij->j", basis, basis)
            misses = (centred - weights @ basis) / (1 - leverage)
            error = misses @ misses
            if error >= best_error:
                break
            coefficients = (whitener @ weights).astype(np.float32)
            model = cls(stretch, rows[chosen], gamma, coefficients, float(target.mean()))
            best, best_error = (model, target - misses), error
        assert best is not None
        return best

    def predict(self, rows: np.ndarray) -> np.ndarray:
        distances = squared_distances(rows * self.stretch, self.landmarks)
        return _rbf(distances, self.gamma) @ self.coefficients + self.intercept


def _rbf(distances: np.ndarray, gamma: float) -> np.ndarray:
    # The floor keeps subnormal numbers, which are slow, out of the matrix products.
    exponent = np.maximum(distances * np.float32(-gamma), -30)
    return np.exp(exponent, out=exponent)
