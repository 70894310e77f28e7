"""The classifiers that judge a training set, and what one of them says about test rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from smotecls_core.errors import InputError
from smotecls_core.evaluation.names import CLASSIFIERS, check_names
from smotecls_core.evaluation.own_parts import OwnPart
from smotecls_core.numerics.boosting import load_xgboost

Judge = str | OwnPart  # a built-in classifier's name, or the user's own

_BINS = 32
_LARGE_CELLS = 100_000


def installed_classifiers() -> list[str]:
    """The built-in ones that can run here."""
    try:
        load_xgboost()
    except InputError:
        return [name for name in CLASSIFIERS if name != "xgboost"]
    return list(CLASSIFIERS)


def default_classifier() -> str:
    """For the map and the recommendation, which fit it many times."""
    return "xgboost" if "xgboost" in installed_classifiers() else "forest"


def check_classifiers(judges: Sequence[Judge]) -> None:
    named = [judge for judge in judges if not isinstance(judge, OwnPart)]
    if named or not judges:
        check_names(named, CLASSIFIERS, "classifier")
    if "xgboost" in named:
        load_xgboost()


class BinnedForest(RandomForestClassifier):
    """On columns cut into bins, its trees grow up to three times as fast and rank as well."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: Any = None) -> "BinnedForest":
        # Each class has an equal say in the edges, so that the rare one's tails keep their detail.
        shares, weights = np.arange(1, _BINS) / _BINS, compute_sample_weight("balanced", y)
        self.edges_ = np.quantile(X, shares, axis=0, weights=weights, method="inverted_cdf")
        return super().fit(self._binned(X), y, sample_weight)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return super().predict_proba(self._binned(X))

    def _binned(self, X: np.ndarray) -> np.ndarray:
        # A value that is an edge several times over, such as a flag's 0, gets a bin of its own.
        bins = np.zeros(X.shape, np.float32)
        for before, edge in zip([np.nan, *self.edges_], self.edges_, strict=False):
            bins += edge < X
            bins += (edge == before) & (edge <= X)
        return bins


def make_classifier(name: str, seed: int, real: tuple[int, ...], rows: int) -> Any:
    """For that many `rows`, made from a matrix of the shape `real`. It runs on one thread.

    These are the libraries' defaults, but for the bins and the size of "forest".
    The benchmarks use "default-forest", and "small-forest", which is the SMOTE-CLS paper's.
    """
    if name == "xgboost":
        return load_xgboost().XGBClassifier(max_bin=2 * _BINS, random_state=seed, n_jobs=1)
    trees = 100 if np.prod(real) <= _LARGE_CELLS else 50
    # Trees on all the oversampled rows would take most of the comparison's time.
    tree_rows = real[0] if rows > real[0] else None
    return {
        "forest": BinnedForest(trees, max_samples=tree_rows, random_state=seed),
        "default-forest": RandomForestClassifier(random_state=seed),
        "small-forest": RandomForestClassifier(10, max_depth=6, random_state=seed),
        "logistic": LogisticRegression(max_iter=1000),
    }[name]


@dataclass(frozen=True, eq=False)
class Fitted:
    """A model that answers in class codes, even if some class was not among its rows."""

    model: Any
    present: np.ndarray  # the codes that it saw,
    spelled: pd.Index  # and the label that it knows each by
    classes: int

    @classmethod
    def of(
        cls, model: Any, X: Any, codes: np.ndarray, labels: np.ndarray, weighted: bool = False
    ) -> "Fitted":
        present, ranks = np.unique(codes, return_inverse=True)
        # XGBoost takes only 0, 1, 2 and so on, with none left out.
        numbered = labels.dtype.kind in "iu" and labels.tolist() == list(range(len(labels)))
        spelled = np.arange(len(present)) if numbered else labels[present]
        model.fit(X, spelled[ranks], **(_weights(model, codes) if weighted else {}))
        return cls(model, present, pd.Index(spelled), len(labels))

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.model, "predict_proba")

    def predict(self, X: Any) -> np.ndarray:
        return self._codes(self.model.predict(X))

    def chances(self, X: Any) -> np.ndarray:
        """A column per class. From a model without probabilities, they only rank the rows."""
        if self.gives_probabilities:
            return self.spread(self.model.predict_proba(X))
        if not hasattr(self.model, "decision_function"):
            return np.eye(self.classes)[self.predict(X)]
        margins = self.model.decision_function(X)
        margins = np.c_[-margins, margins] / 2 if margins.ndim == 1 else margins
        # Wide margins would all round to 0 or 1, and lose their order.
        return self.spread(softmax(np.arcsinh(margins), axis=1))

    def spread(self, columns: np.ndarray) -> np.ndarray:
        chances = np.zeros((len(columns), self.classes))
        chances[:, self._codes(self.model.classes_)] = columns
        return chances

    def _codes(self, labels: Any) -> np.ndarray:
        return self.present[self.spelled.get_indexer(np.ravel(labels))]


def _weights(model: Any, codes: np.ndarray) -> dict[str, np.ndarray]:
    prefix = ""
    while isinstance(model, Pipeline):
        name, model = model.steps[-1]
        prefix += f"{name}__"
    # A search passes on whatever its estimator takes.
    if not has_fit_parameter(model, "sample_weight") and not hasattr(model, "cv"):
        raise InputError(f"{type(model).__name__} takes no weights.")
    return {f"{prefix}sample_weight": compute_sample_weight("balanced", codes)}
