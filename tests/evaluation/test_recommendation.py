import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import recall_score
from sklearn.model_selection import KFold, RepeatedKFold, TimeSeriesSplit

from smotecls_core import SMOTECLS, recommend
from smotecls_core.evaluation.gains import choosers_of
from smotecls_core.evaluation.recommendation import choose_plan
from smotecls_core.pipeline.settings import Settings
from tests.data import planted


def test_chance_labels_score_near_one_half_and_promise_nothing():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(900, 6)), rng.random(900) < 0.15
    advice = recommend(X, y, folds=3, n_jobs=1)
    assert advice.held_out["fold"].tolist() == [1, 2, 3]
    assert advice.held_out["auc"].mean() == pytest.approx(0.5, abs=0.06)
    # A choice among equals may lose a little, but must not claim a gain.
    assert -0.03 < advice.gain.mean <= advice.gain.margin and "It helps" not in str(advice)


def test_the_aim_decides_and_the_stated_gain_holds_on_new_rows():
    X, y, _ = planted(6000, rate=0, class_sep=0.7)
    model, options = LogisticRegression(), {"folds": 3, "n_jobs": 1}
    honest = recommend(X[:900], y[:900], classifier=model, aim="probabilities", **options)
    assert str(honest).startswith("Leave your table as it is.")
    assert np.array_equal(SMOTECLS(**honest.parameters).fit_resample(X[:900], y[:900])[0], X[:900])

    advice = recommend(X[:900], y[:900], classifier=model, aim="recall", **options)
    followed, plain = (
        recall_score(y[900:], make_pipeline(*steps).fit(X[:900], y[:900]).predict(X[900:]))
        for steps in ([SMOTECLS(**advice.parameters, random_state=0), model], [model])
    )
    assert followed - plain == pytest.approx(advice.gain.mean, abs=0.15) and followed > plain + 0.3


def advised(**plans):
    scores = pd.concat(
        pd.DataFrame({"method": name, "fold": range(1, 6), "auprc": 0.5 + np.array(gains)})
        for name, gains in {"none": [0] * 5, "default": [-0.01] * 5, **plans}.items()
    )
    scores = scores.assign(classifier="forest", error=None).reset_index(drop=True)
    return choose_plan(scores, Settings(), "ranking", choosers_of(list(KFold(5).split(range(9)))))


def test_a_plan_that_wins_by_one_lucky_fold_is_not_advised():
    advice = advised(half=[0.2, -0.01, -0.01, -0.01, -0.01])
    assert advice.plan == "none" and advice.gain.mean == pytest.approx(-0.008)


def test_a_gain_too_noisy_to_tell_has_no_say_and_is_stated_even_if_negative():
    advice = advised(half=[0.2, -0.2, 0.15, -0.1, 0.03])
    # The folds that gained most are left alone by the others, and the rest are filled up.
    assert advice.plan == "half" and advice.gain.mean == pytest.approx((-0.2 - 0.1 + 0.03) / 5)
    assert "a best guess, and leaving the table as it is may do as well" in str(advice)


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ([0.05, 0.06, 0.04, 0.05, 0.06], "Fill up to ratio 0.5. It helps."),
        ([0.001] * 5, "Leave your table as it is. No gain."),
        ([0.2, -0.2, 0.15, -0.1, -0.06], "Leave your table as it is. Cannot tell: too few rare"),
    ],
)
def test_no_gain_is_told_from_no_evidence(gains, words):
    assert str(advised(half=gains)).startswith(words)


def test_no_fold_that_tests_the_same_or_later_rows_has_a_say():
    def choosers(splitter):
        return {k: v.tolist() for k, v in choosers_of(list(splitter.split(range(60)))).items()}

    assert choosers(TimeSeriesSplit(3)) == {2: [1], 3: [1, 2]}
    repeated = choosers(RepeatedKFold(n_splits=3, n_repeats=2, random_state=0))
    assert (repeated[1], repeated[5]) == ([2, 3], [4, 6])
