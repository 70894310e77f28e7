"""What can be compared. Only names, so that a front end can list them without the libraries."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from smotecls_core.errors import InputError
from smotecls_core.pipeline import methods

CURRENT, NONE, CLEANED, TUNED, WEIGHTS = "current", "none", "cleaned", "threshold", "weights"

METHODS = {
    CURRENT: "Your settings",
    NONE: "No resampling",
    CLEANED: "Cleaned only",
    TUNED: "Tuned threshold",
    WEIGHTS: "Class weights",
    "smote": "SMOTE",
    "borderline": "Borderline-SMOTE",
    "adasyn": "ADASYN",
    "smote-enn": "SMOTE-ENN",
    "kmeans-smote": "KMeans-SMOTE",
    **{name: method.title for name, method in methods.METHODS.items() if name != "guided"},
}
DEFAULT_METHODS = tuple(METHODS)[:6]
EXTRA_METHODS = tuple(METHODS)[6:]

CLASSIFIERS = {"forest": "Random forest", "xgboost": "XGBoost", "logistic": "Logistic regression"}

METRICS = {
    "auprc": "AUPRC",
    "auc": "AUC",
    "f1": "F1",
    "gmean": "G-mean",
    "balanced_accuracy": "Balanced accuracy",
    "brier": "Brier",
    "recall": "Recall",
}


class Aim(NamedTuple):
    title: str
    metric: str
    sign: int = 1  # -1 where a lower score is better
    negligible: float = 0.005  # a gain that is not worth changing a table for


AIMS = {
    "ranking": Aim("Ranking", "auprc"),
    "f1": Aim("F1", "f1"),
    "recall": Aim("Recall", "recall"),
    "probabilities": Aim("Honest probabilities", "brier", sign=-1, negligible=0.0005),
}


def check_names(names: Sequence[object], known: Collection[str], kind: str) -> None:
    unknown = [name for name in names if name not in known]
    if unknown or not names:
        problem = f"There is no {kind} {unknown[0]!r}" if unknown else f"No {kind} is chosen"
        raise InputError(f"{problem}. Choose from: {', '.join(known)}.")
