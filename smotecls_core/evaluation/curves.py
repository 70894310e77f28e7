"""Curves of one class's out-of-fold probabilities, as (x, y)."""

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

_POINTS = 300


def precision_recall(truth: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    precision, recall, _ = precision_recall_curve(truth, chances)
    # The best precision at each recall; the curve's last point is a convention, not a result.
    _, best = np.unique(recall[-2::-1], return_index=True)
    best = best[:: 1 + len(best) // _POINTS]
    return recall[-2::-1][best], precision[-2::-1][best]


def calibration(truth: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    observed, predicted = calibration_curve(truth, chances.clip(0, 1), n_bins=8)
    return predicted, observed
