"""Scores of predicted probabilities. AUPRC, AUC, F1 and recall are rare-class means."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from smotecls_core.synthesis.sizes import smaller_classes


def rare_classes(sizes: np.ndarray) -> list[int]:
    """The classes that scores are about. Among equal classes, all but the first."""
    return smaller_classes(sizes) or list(range(1, len(sizes)))


def score(
    truth: np.ndarray, probabilities: np.ndarray, predicted: np.ndarray, rare: Sequence[int]
) -> dict[str, float]:
    """Classes that the test rows lack are left out."""
    classes, present = probabilities.shape[1], np.unique(truth)
    rare = [code for code in rare if code in present] or present.tolist()
    recalls = {code: np.mean(predicted[truth == code] == code) for code in present}
    against_rest = [(truth == code, probabilities[:, code]) for code in rare]
    return {
        "auprc": float(np.mean([average_precision_score(*pair) for pair in against_rest])),
        "auc": float(np.mean([roc_auc_score(*pair) for pair in against_rest])),
        "f1": f1(truth, predicted, rare),
        "gmean": float(np.prod([*recalls.values()]) ** (1 / len(present))),
        "balanced_accuracy": float(np.mean([*recalls.values()])),
        # Halved, so that with two classes it is the usual score of the rare one.
        "brier": float(np.square(probabilities - np.eye(classes)[truth]).sum(axis=1).mean() / 2),
        "recall": float(np.mean([recalls[code] for code in rare])),
    }


def f1(truth: np.ndarray, predicted: np.ndarray, rare: Sequence[int]) -> float:
    pairs = [(truth == code, predicted == code) for code in rare]
    return float(np.mean([2 * (a & b).sum() / max(1, a.sum() + b.sum()) for a, b in pairs]))
