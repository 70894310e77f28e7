"""What can be compared. Only names, so that a front end can list them without the libraries."""

from smotecls_core.pipeline import methods

CURRENT, NONE, TUNED = "current", "none", "threshold"

METHODS = {
    CURRENT: "Your settings",
    NONE: "No resampling",
    TUNED: "Tuned threshold",
    "weights": "Class weights",
    "smote": "SMOTE",
    "borderline": "Borderline-SMOTE",
    "adasyn": "ADASYN",
    "smote-enn": "SMOTE-ENN",
    "kmeans-smote": "KMeans-SMOTE",
    **{name: method.title for name, method in methods.METHODS.items() if name != "guided"},
}
DEFAULT_METHODS = tuple(METHODS)[:5]
EXTRA_METHODS = tuple(METHODS)[5:]

CLASSIFIERS = {"forest": "Random forest", "xgboost": "XGBoost", "logistic": "Logistic regression"}

METRICS = {
    "auprc": "AUPRC",
    "auc": "AUC",
    "f1": "F1",
    "gmean": "G-mean",
    "balanced_accuracy": "Balanced accuracy",
    "brier": "Brier",
}
