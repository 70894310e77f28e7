import time

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from imblearn.metrics import geometric_mean_score
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from smotecls_core import SMOTECLS, InputError, compare, threshold_map, verdict
from smotecls_core.errors import Cancelled
from smotecls_core.evaluation import thresholds
from smotecls_core.evaluation.metrics import score
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.evaluation.verdict import summary
from smotecls_core.progress import Progress
from tests.data import four_classes, planted

QUICK = {"folds": 3, "n_jobs": 1}
SAMPLER = SMOTECLS(steps=20)


def means(scores, metric):
    return scores.groupby("method")[metric].mean()


def test_metrics_are_the_libraries_own():
    rng = np.random.default_rng(0)
    truth, chance = (rng.random(300) < 0.2).astype(int), rng.random(300)
    predicted = (chance > 0.6).astype(int)
    assert score(truth, np.c_[1 - chance, chance], predicted, [1]) == pytest.approx(
        {
            "auprc": metrics.average_precision_score(truth, chance),
            "auc": metrics.roc_auc_score(truth, chance),
            "f1": metrics.f1_score(truth, predicted),
            "gmean": geometric_mean_score(truth, predicted),
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
            "brier": metrics.brier_score_loss(truth, chance),
        }
    )


def test_no_resampling_scores_as_scikit_learn_does_and_oversampling_spoils_calibration():
    X, y, _ = planted(900, rate=0, class_sep=0.6)
    scores = compare(X, y, SAMPLER, classifiers=["logistic"], **QUICK)
    expected = cross_val_score(
        make_pipeline(StandardScaler(), LogisticRegression()), X, y,
        cv=StratifiedKFold(3, shuffle=True, random_state=0), scoring="average_precision",
    )  # fmt: skip
    assert scores.query("method == 'none'")["auprc"].tolist() == pytest.approx(expected, abs=2e-3)
    assert scores["method"].unique().tolist() == [
        "current",
        "none",
        "threshold",
        "weights",
        "smote",
    ]
    assert means(scores, "f1")["threshold"] > means(scores, "f1")["none"]
    assert means(scores, "brier")["smote"] > 1.5 * means(scores, "brier")["none"]


def test_chance_labels_score_near_one_half():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1200, 8)), rng.random(1200) < 0.15
    auc = means(compare(X, y, SAMPLER, classifiers=["xgboost"], **QUICK), "auc")
    assert auc.between(0.42, 0.58).all()


def test_a_group_column_stops_the_leak_through_related_rows():
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(200), 4)
    X = rng.normal(size=(200, 5))[person] + rng.normal(0, 0.01, (800, 5))
    y = (rng.random(200) < 0.25)[person]
    leaky, honest = (
        means(compare(X, y, SAMPLER, classifiers=["xgboost"], groups=groups, **QUICK), "auc")
        for groups in (None, person)
    )
    assert leaky.min() > 0.9 and honest.max() < 0.65


def test_a_failing_method_becomes_a_row_with_its_reason():
    table = four_classes()
    X, y = table.drop(columns="label"), table["label"]
    X = X + 100 * pd.get_dummies(y).to_numpy()
    scores = compare(X, y, SAMPLER, extra=["adasyn"], classifiers=["forest"], **QUICK)
    assert scores.query("method == 'adasyn'")["error"].str.contains("ADASYN").all()
    assert (scores.query("method != 'adasyn'")["auprc"] > 0.9).all()
    assert summary(scores)["Failed because"].astype(bool).tolist() == [False] * 5 + [True]


def test_every_extra_method_runs():
    X, y, _ = planted(200, rate=0, weights=[0.8])
    extra = ["borderline", "adasyn", "smote-enn", "kmeans-smote", "paper", "cvae"]
    scores = compare(X, y, SAMPLER, extra=extra, classifiers=["logistic"], folds=2, n_jobs=1)
    assert scores["error"].isna().all() and (means(scores, "auc") > 0.75).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"extra": ["magic"]}, "no method 'magic'"), ({"folds": 5}, "'tiny' has 4 rows")],
)
def test_what_cannot_be_compared_is_refused(options, message):
    table = four_classes()
    with pytest.raises(InputError, match=message):
        compare(table.drop(columns="label"), table["label"], **{**QUICK, **options})


@pytest.mark.parametrize(
    ("gains", "opening"),
    [
        ([0.05, 0.06, 0.04, 0.05, 0.06], "It helps"),
        ([0.05, -0.04, 0.09, -0.02, 0.03], "No clear gain"),
        ([0.001] * 5, "No clear gain"),
        ([-0.05, -0.06, -0.04, -0.05, -0.06], "Better not to oversample"),
        ([np.nan, 0.1, 0.1, 0.1, 0.1], "No verdict"),
    ],
)
def test_the_verdict_rests_on_paired_differences(gains, opening):
    base = np.array([0.2, 0.8, 0.5, 0.3, 0.7])
    scores = pd.concat(
        pd.DataFrame({"method": name, "classifier": "forest", "fold": range(5), "auprc": auprc})
        for name, auprc in {"none": base, "current": base + gains}.items()
    )
    assert verdict(scores)["forest"].startswith(opening)


def test_the_threshold_map_learns_once_per_fold_and_matches_the_comparison(monkeypatch):
    X, y, _ = planted(500)
    fits, learn = [], thresholds.learn
    monkeypatch.setattr(thresholds, "learn", lambda *args: fits.append(1) or learn(*args))
    cells = threshold_map(X, y, SAMPLER, classifier="logistic", **QUICK)
    assert len(fits) == 3 and len(cells) == 3 * 20
    sampler = SMOTECLS(steps=20, keep_easy=0.9, keep_hard=0.4)
    scores = compare(X, y, sampler, classifiers=["logistic"], **QUICK).query("method == 'current'")
    cell = cells.query("keep_easy == 0.9 and keep_hard == 0.4")
    assert cell["auprc"].tolist() == scores["auprc"].tolist()


def test_a_cell_that_wins_by_luck_promises_no_gain():
    cells = pd.DataFrame(
        [
            (1.0, hard, fold, 0.9 if hard == fold / 5 else 0.5)
            for fold in range(4)
            for hard in (0, 0.2, 0.4, 0.6, 1)
        ],
        columns=["keep_easy", "keep_hard", "fold", "auprc"],
    )
    assert "+0.000" in thresholds.expected_gain(cells)


def test_a_dask_cluster_and_local_workers_give_the_same_scores():
    X, y, _ = planted(300)
    options = {"classifiers": ["xgboost", "logistic"], "folds": 2}
    local = compare(X, y, SAMPLER, **options)
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = compare(X, y, SAMPLER, scheduler=cluster.scheduler_address, **options)
        assert cluster.scheduler.n_tasks > 0
    assert local["error"].isna().all()
    pd.testing.assert_frame_equal(local, remote, check_exact=True)


def test_cancelling_ends_workers_in_mid_task(tmp_path):
    pulse = tmp_path / "pulse"

    def beating():
        for _ in range(600):
            with pulse.open("a") as out:
                out.write(".")
            time.sleep(0.02)

    def listen(done, step):
        if pulse.exists():
            raise Cancelled

    with pytest.raises(Cancelled):
        run_tasks([beating] * 4, 2, None, Progress(listen))
    time.sleep(1)
    beats = pulse.stat().st_size
    time.sleep(0.5)
    assert pulse.stat().st_size == beats < 600
