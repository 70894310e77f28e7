"""The classifiers that judge a training set."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from smotecls_core.evaluation.metrics import f1

_PRIOR_POWERS = np.linspace(0, 1.5, 31)


def make_classifier(name: str, seed: int, tree_rows: int | None) -> Any:
    """Each library's default model, on one thread, but each tree of "forest" draws `tree_rows`.

    The benchmarks use "default-forest", and "small-forest", which is the SMOTE-CLS paper's.
    """
    if name == "xgboost":
        from xgboost import XGBClassifier

        return XGBClassifier(random_state=seed, n_jobs=1)
    return {
        "forest": RandomForestClassifier(max_samples=tree_rows, random_state=seed),
        "default-forest": RandomForestClassifier(random_state=seed),
        "small-forest": RandomForestClassifier(10, max_depth=6, random_state=seed),
        "logistic": LogisticRegression(max_iter=1000),
    }[name]


def fit_with_threshold(
    model: Any, rows: np.ndarray, codes: np.ndarray, rare: Sequence[int], seed: int
) -> np.ndarray:
    """Fit `model`, and return the factor per class that gives the best F1 on unseen training rows.

    The factors are a power of the class sizes. With two classes that is a decision threshold.
    """
    if isinstance(model, RandomForestClassifier):
        unseen = model.set_params(oob_score=True).fit(rows, codes).oob_decision_function_
    else:
        inner = StratifiedKFold(3, shuffle=True, random_state=seed)
        unseen = cross_val_predict(model, rows, codes, cv=inner, method="predict_proba")
        model.fit(rows, codes)
    factors = np.bincount(codes) ** -_PRIOR_POWERS[:, None]
    return max(factors, key=lambda factor: f1(codes, (unseen * factor).argmax(axis=1), rare))
