"""The peer: cleanlab on out-of-fold boosting, then imbalanced-learn's SMOTE."""

import numpy as np
from cleanlab.filter import find_label_issues
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict


def peer_filter(X: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's doubt, and whether it is kept."""
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    model = HistGradientBoostingClassifier(random_state=seed)
    chances = cross_val_predict(model, X, y, cv=folds, method="predict_proba")
    # One job is its quickest setting at these sizes.
    return 1 - chances[np.arange(len(y)), y], ~find_label_issues(y, chances, n_jobs=1)


def peer_oversample(X: np.ndarray, y: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    neighbours = min(5, np.bincount(y).min() - 1)
    return SMOTE(k_neighbors=neighbours, random_state=seed).fit_resample(X, y)


def peer_resample(X: np.ndarray, y: np.ndarray, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    kept = peer_filter(X, y, seed)[1]
    return peer_oversample(X[kept], y[kept], seed)
