"""SPVLClassifier on tables."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from smotecls_core import SPVLClassifier


def gaussians(sizes, seed):
    y = np.repeat([0, 1], sizes)
    X = np.random.default_rng(seed).normal(size=(len(y), 5))
    X[:, 0] += 3 * y
    return X, y


@pytest.mark.parametrize("sizes", [(500, 25), (20_000, 25)])
def test_recall_is_near_the_best_possible_however_rare_the_class(sizes):
    model = SPVLClassifier(steps=160, random_state=0).fit(*gaussians(sizes, seed=0))
    X, y = gaussians((1000, 1000), seed=1)
    best = balanced_accuracy_score(y, X[:, 0] > 1.5)
    assert balanced_accuracy_score(y, model.predict(X)) > best - 0.06


def test_it_learns_from_text_and_accepts_gaps_and_unseen_levels():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"plan": ["basic"] * 90 + ["pro"] * 10, "spend": rng.normal(size=100)})
    model = SPVLClassifier(steps=80, random_state=0).fit(X, ["stay"] * 90 + ["leave"] * 10)
    unseen = pd.DataFrame({"plan": ["pro", "basic", "trial"], "spend": [np.nan, 0.1, 0.0]})
    assert model.predict(unseen)[:2].tolist() == ["leave", "stay"]
    np.testing.assert_allclose(model.predict_proba(unseen).sum(axis=1), 1, rtol=1e-5)


def test_a_saved_model_does_not_hold_the_training_rows():
    X, y = gaussians((20_000, 25), seed=0)
    assert len(pickle.dumps(SPVLClassifier(steps=1, random_state=0).fit(X, y))) < X.nbytes / 2


def test_a_flag_that_decides_the_class_is_learned():
    rng = np.random.default_rng(0)
    y = rng.random(600) < 0.2
    X = np.column_stack([rng.normal(size=(600, 12)), y])
    assert SPVLClassifier(random_state=0).fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.97
