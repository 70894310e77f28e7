"""Step 2: the classifiers that can give the mixture weights."""

import sys
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier

from smotecls_core.filtering.settings import Classifier
from smotecls_core.numerics.boosting import load_xgboost
from smotecls_core.progress import Progress

_STEP = "Training the group classifier"
_ROUNDS = 100
_MLP_ROWS_SEEN = 500_000


def probabilities(
    kind: Classifier,
    rows: np.ndarray,
    labels: np.ndarray,
    queries: np.ndarray,
    classes: int,
    seed: int,
    progress: Progress,
) -> np.ndarray:
    """Queries × `classes`. A class without rows gets no probability."""
    present, codes = np.unique(labels, return_inverse=True)
    result = np.zeros((len(queries), classes), dtype=np.float32)
    if len(present) <= 1:
        result[:, present] = 1
    else:
        fit = {"forest": _forest, "mlp": _mlp}.get(kind, _xgboost)
        result[:, present] = fit(rows, codes, seed, progress).predict_proba(queries)
    return result


def out_of_fold(
    kind: Classifier, rows: np.ndarray, target: np.ndarray, folds: np.ndarray, progress: Progress
) -> np.ndarray:
    """Each row's chance of being rare, by the other folds. The first rows have a `target`."""
    scores, count = np.empty(len(rows)), folds.max() + 1
    for fold in np.unique(folds):
        seen, held = np.flatnonzero(folds[: len(target)] != fold), folds == fold
        part = progress.part(fold / count, (fold + 1) / count)
        labels = target[seen].astype(int)
        scores[held] = probabilities(kind, rows[seen], labels, rows[held], 2, 0, part)[:, 1]
    return scores


def _xgboost(rows: np.ndarray, codes: np.ndarray, seed: int, progress: Progress) -> Any:
    xgboost = load_xgboost()

    class Report(xgboost.callback.TrainingCallback):  # type: ignore[name-defined]
        def after_iteration(self, model: Any, epoch: int, evals_log: Any) -> bool:
            progress(epoch / _ROUNDS, _STEP)
            return False

    # On macOS its own OpenMP must not run threads beside torch's.
    threads = 1 if sys.platform == "darwin" else None
    model = xgboost.XGBClassifier(
        n_estimators=_ROUNDS, random_state=seed, n_jobs=threads, callbacks=[Report()]
    )
    return model.fit(rows, codes)


def _forest(rows: np.ndarray, codes: np.ndarray, seed: int, progress: Progress) -> Any:
    model = RandomForestClassifier(warm_start=True, random_state=seed, n_jobs=-1)
    for trees in range(10, _ROUNDS + 1, 10):
        progress(trees / _ROUNDS, _STEP)
        model.set_params(n_estimators=trees).fit(rows, codes)
    # Threads would add up the trees' votes in no fixed order.
    return model.set_params(n_jobs=1)


def _mlp(rows: np.ndarray, codes: np.ndarray, seed: int, progress: Progress) -> Any:
    model = MLPClassifier((64, 32), learning_rate_init=3e-3, random_state=seed)
    epochs = int(np.clip(_MLP_ROWS_SEEN // len(rows), 1, _ROUNDS))
    for epoch in range(epochs):
        progress(epoch / epochs, _STEP)
        model.partial_fit(rows, codes, classes=np.unique(codes))
    return model
