import time

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from imblearn.metrics import geometric_mean_score
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from smotecls_core import SMOTECLS, InputError, compare, recommend, threshold_map, verdict
from smotecls_core.errors import Cancelled
from smotecls_core.evaluation import thresholds, variants
from smotecls_core.evaluation.classifiers import default_classifier
from smotecls_core.evaluation.gains import choosers_of
from smotecls_core.evaluation.metrics import score
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.evaluation.verdict import failures, summary
from smotecls_core.numerics import boosting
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
            "recall": metrics.recall_score(truth, predicted),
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
    methods = ["current", "none", "cleaned", "threshold", "weights", "smote"]
    assert scores["method"].unique().tolist() == methods
    assert (
        scores["threshold"].between(0.05, 0.5).tolist()
        == (scores["method"] == "threshold").tolist()
    )
    assert means(scores, "f1")["threshold"] > means(scores, "f1")["none"]
    assert means(scores, "brier")["smote"] > 1.5 * means(scores, "brier")["none"]


def test_chance_labels_score_near_one_half():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(1200, 8)), rng.random(1200) < 0.15
    auc = means(compare(X, y, SAMPLER, classifiers=["xgboost"], **QUICK), "auc")
    assert auc.between(0.42, 0.58).all()


@pytest.mark.filterwarnings("ignore:.*gives the label away")
def test_an_id_that_repeats_is_the_group_unless_told_otherwise():
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(150), 4)
    X = pd.DataFrame(rng.normal(size=(150, 5))[person] + rng.normal(0, 0.01, (600, 5)))
    y = (rng.random(150) < 0.25)[person]

    def auc(X, groups):
        return means(compare(X, y, classifiers=["xgboost"], groups=groups, **QUICK), "auc")

    named = X.add_prefix("x").assign(patient_nbr=person)
    assert auc(named, False).min() > 0.9
    assert auc(named, None).max() < 0.65 and auc(X, person).max() < 0.65


@pytest.mark.filterwarnings("ignore:.*gives the label away")
def test_a_failing_method_becomes_a_row_with_its_reason():
    table = four_classes()
    X, y = table.drop(columns="label"), table["label"]
    X = X + 100 * pd.get_dummies(y).to_numpy()
    scores = compare(X, y, SAMPLER, extra=["adasyn"], classifiers=["forest"], **QUICK)
    assert scores.query("method == 'adasyn'")["error"].str.contains("ADASYN").all()
    assert (scores.query("method != 'adasyn'")["auprc"] > 0.9).all()
    assert len(summary(scores)) == 6 and failures(scores)[0].startswith("No scores for ADASYN. ")


def test_a_leak_is_named():
    X, y, _ = planted(100, weights=[0.8])
    with pytest.warns(UserWarning, match="'12' gives the label away"):
        compare(np.c_[X, y], y, classifiers="logistic", folds=2, n_jobs=1)


def test_with_two_rare_rows_a_failure_names_its_cause():
    X, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) < 2
    scores = compare(X, y, extra=["adasyn"], classifiers=["logistic"], n_jobs=1)
    assert scores["error"].dropna().str.match("Too few (rare )?rows").all()
    assert set(scores.dropna(subset="auc")["method"]) == {"none", "cleaned", "weights"}


def test_gaps_are_a_signal_to_every_classifier():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 2)), rng.random(300) < 0.2
    X[rng.random(300) < np.where(y, 0.8, 0.05), 1] = np.nan
    scores = compare(X, y, folds=2, n_jobs=1).query("method == 'none'")
    assert scores["classifier"].nunique() == 3 and (scores["auc"] > 0.75).all()


def test_without_xgboost_the_defaults_run_and_asking_for_it_says_what_to_do(monkeypatch):
    monkeypatch.setattr(boosting, "_xgboost", lambda: None)
    X, y, _ = planted(100, weights=[0.8])
    scores = compare(X, y, folds=2, n_jobs=1)
    assert set(scores["classifier"]) == {"forest", "logistic"} and scores["error"].isna().all()
    assert default_classifier() == "forest"
    with pytest.raises(InputError, match="brew install libomp"):
        compare(X, y, classifiers=["xgboost"])


def test_no_seed_follows_numpys():
    X, y, _ = planted(150, weights=[0.8])

    def run(seed):
        np.random.seed(seed)  # noqa: NPY002
        return compare(X, y, classifiers="logistic", random_state=None, **QUICK)["auprc"].tolist()

    assert run(1) == run(1) != run(2)


def test_repeats_are_new_folds_and_cannot_narrow_the_interval_to_nothing():
    X, y, _ = planted(200, weights=[0.8])
    scores = compare(X, y, classifiers="logistic", repeats=2, **QUICK).query("method == 'none'")
    assert scores["fold"].tolist() == [1, 2, 3, 4, 5, 6] and scores["auprc"].is_unique
    # Nadeau and Bengio: the variance is multiplied by 1/6 + 1/2, and t(5) is 2.571.
    margin = 2.571 * scores["auprc"].std() * (1 / 6 + 1 / 2) ** 0.5
    assert summary(scores)["AUPRC"][0] == f"{scores['auprc'].mean():.3f} ± {margin:.3f}"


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
        ([0.05, -0.04, 0.09, -0.02, 0.03], "Cannot tell: too few rare rows"),
        ([0.001] * 5, "No gain"),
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
    fits, learn = [], variants.learn
    monkeypatch.setattr(variants, "learn", lambda *args: fits.append(1) or learn(*args))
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
    choosers = choosers_of(list(KFold(4).split(range(8))))
    assert "+0.000" in thresholds.expected_gain(cells.assign(fold=cells["fold"] + 1), choosers)


def test_a_dask_cluster_and_local_workers_give_the_same_scores():
    X, y, _ = planted(300)
    options = {"classifiers": ["xgboost", "logistic"], "folds": 2}
    local = compare(X, y, SAMPLER, **options)
    mine = {"classifier": LogisticRegression(), "folds": 2}
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote = compare(X, y, SAMPLER, scheduler=cluster.scheduler_address, **options)
        tasks = cluster.scheduler.n_tasks
        advice = recommend(X, y, scheduler=cluster.scheduler_address, **mine)
        assert cluster.scheduler.n_tasks > tasks > 0
    pd.testing.assert_frame_equal(advice.scores, recommend(X, y, n_jobs=1, **mine).scores)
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
