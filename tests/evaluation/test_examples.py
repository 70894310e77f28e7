import re
from pathlib import Path

import pytest
from sklearn.metrics import brier_score_loss, f1_score


def example(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", text, re.S)[1], names := {})
    return names


def test_the_calibration_example_ends_in_honest_probabilities_and_a_threshold():
    made = example("pitfalls.md")
    X, y, model, honest = (made[name] for name in ("X_test", "y_test", "model", "probabilities"))
    raw = made["oversampled"].fit(made["X_train"], made["y_train"]).predict_proba(X)[:, 1]
    assert honest.mean() == pytest.approx(y.mean(), abs=0.015) and raw.mean() > 1.5 * y.mean()
    assert brier_score_loss(y, honest) < brier_score_loss(y, raw)
    assert (model.predict(X) == (honest >= model.best_threshold_)).all()
    assert f1_score(y, model.predict(X)) > f1_score(y, honest > 0.5)


def test_the_example_of_own_parts_runs(one_process):
    made = example("comparison.md")
    assert made["scores"]["error"].isna().all() and len(made["y_new"]) > len(made["y"])
