"""A small boosted model that takes gaps and level codes as they are."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from smotecls_core.errors import InputError

_ROUNDS, _RATE, _DEPTH, _BINS = 30, 0.2, 4, 32
_MOST_LEVELS = 250  # columns with more are taken as numbers, which both libraries can do


@cache
def _xgboost() -> Any:
    try:
        import xgboost
    # Without libomp, the import raises XGBoost's own error, which is a ValueError.
    except (ImportError, ValueError):
        return None
    return xgboost


def load_xgboost() -> Any:
    """The library, for work that cannot do without it."""
    if _xgboost() is None:
        raise InputError(
            "This needs XGBoost, which cannot be loaded. On macOS run: brew install libomp"
        )
    return _xgboost()


@dataclass(frozen=True, eq=False)
class Booster:
    """Runs on one thread. XGBoost is twice as fast, and scikit-learn stands in without it."""

    log_odds: Callable[[np.ndarray], np.ndarray]
    gains: np.ndarray  # by column; scikit-learn reports none

    @classmethod
    def fit(cls, rows: np.ndarray, target: np.ndarray, categorical: np.ndarray) -> "Booster":
        gains = np.zeros(rows.shape[1])
        if target.all() or not target.any():
            return cls(_even_odds, gains)
        categorical = categorical & ~(np.fmax.reduce(rows, axis=0) >= _MOST_LEVELS)
        tried_share = min(0.6, 4 / rows.shape[1] ** 0.5) if rows.shape[1] > 3 else 1.0
        if (xgboost := _xgboost()) is None:
            from sklearn.ensemble import HistGradientBoostingClassifier

            model = HistGradientBoostingClassifier(
                max_iter=_ROUNDS, learning_rate=_RATE, max_depth=_DEPTH, min_samples_leaf=5,
                l2_regularization=1, max_features=tried_share, categorical_features=categorical,
                early_stopping=False, random_state=0,
            )  # fmt: skip
            return cls(model.fit(rows, target).decision_function, gains)
        data = xgboost.QuantileDMatrix(
            rows, target, feature_types=np.where(categorical, "c", "q").tolist(),
            enable_categorical=True, max_bin=_BINS, nthread=1,
        )  # fmt: skip
        options = {
            "objective": "binary:logistic", "eta": _RATE, "max_depth": _DEPTH, "max_bin": _BINS,
            "colsample_bytree": tried_share, "max_cat_to_onehot": _MOST_LEVELS, "nthread": 1,
        }  # fmt: skip
        model = xgboost.train(options, data, _ROUNDS)
        for name, gain in model.get_score(importance_type="total_gain").items():
            gains[int(name[1:])] = gain
        return cls(partial(model.inplace_predict, predict_type="margin"), gains)


def _even_odds(rows: np.ndarray) -> np.ndarray:
    return np.zeros(len(rows), dtype=np.float32)
