import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, SMOTENC
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from smotecls_core import SMOTECLS, InputError, LatentNoiseFilter, compare
from tests.data import four_classes, patients, planted

FOLDS = RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0)


def auprc(scores, method):
    return scores.query("method == @method")["auprc"].tolist()


def by_scikit_learn(X, y, *steps, folds=FOLDS):
    scores = cross_val_score(make_pipeline(*steps), X, y, cv=folds, scoring="average_precision")
    return pytest.approx(scores.tolist())


@pytest.mark.parametrize(
    ("sampler", "classifier", "folds"),
    [
        (RandomUnderSampler(random_state=1), KNeighborsClassifier(), FOLDS),
        (SMOTE(random_state=1), SVC(), TimeSeriesSplit(2)),
        (LatentNoiseFilter(keep_hard=0.5, random_state=0), LogisticRegression(), FOLDS),
        (SMOTECLS(sampling_strategy={1: 70}, random_state=3), LogisticRegression(), FOLDS),
    ],
)
def test_own_parts_score_as_in_their_own_pipeline(sampler, classifier, folds):
    X, y, _ = planted(200, weights=[0.8])
    scores = compare(X, y, sampler, classifiers={"mine": classifier}, folds=folds, n_jobs=1)
    assert set(scores["classifier"]) == {"mine"}
    assert auprc(scores, "current") == by_scikit_learn(X, y, sampler, classifier, folds=folds)
    assert auprc(scores, "none") == by_scikit_learn(X, y, classifier, folds=folds)


def test_a_whole_pipeline_is_compared_with_itself_less_the_sampler():
    X, y, _ = planted(200, weights=[0.8])
    before, sampler, model = (StandardScaler(), PCA(4)), SMOTE(random_state=0), LogisticRegression()
    scores = compare(X, y, make_pipeline(*before, sampler, model), folds=FOLDS, n_jobs=1)
    assert scores["error"].isna().all()
    assert auprc(scores, "current") == by_scikit_learn(X, y, *before, sampler, model)
    assert auprc(scores, "none") == by_scikit_learn(X, y, *before, model)


@pytest.mark.parametrize(
    "sampler",
    [SMOTE(sampling_strategy={"relapse": 90}), SMOTENC(["patient_id", "ward"]), None],
)
def test_each_part_gets_the_columns_and_labels_that_it_can_take(sampler):
    X = patients(300)
    X, y = X.drop(columns="outcome"), X["outcome"]
    if isinstance(sampler, SMOTENC):
        X = X.fillna(0)
    columns = make_column_transformer(
        (OneHotEncoder(), ["ward"]), (StandardScaler(), ["age", "marker 2", "marker 3"])
    )
    classifiers = {
        "by name": make_pipeline(columns, LogisticRegression()),
        "bare": LogisticRegression(class_weight={"relapse": 2, "well": 1}),
        "built in": "logistic",
    }
    scores = compare(X, y, sampler, classifiers=classifiers, folds=2, n_jobs=1)
    assert scores["error"].dropna().tolist() == []
    assert scores.groupby(["method", "classifier"])["auc"].mean().min() > 0.6


def test_one_classifiers_failure_leaves_the_others():
    X, y, _ = planted(150, weights=[0.8])
    classifiers = {"broken": LogisticRegression(C=-1), "fine": LogisticRegression()}
    scores = compare(X, y, classifiers=classifiers, folds=2, n_jobs=1).set_index("classifier")
    assert scores.loc["broken", "error"].str.contains("'C' parameter.*-1 instead").all()
    assert scores.loc["fine", "auprc"].notna().all()


def test_a_class_that_appears_late_does_not_stop_folds_by_time():
    table = four_classes().sample(frac=1, random_state=0)
    time = np.where(table["label"] == "tiny", 1000, np.arange(len(table)))
    X, y = table.drop(columns="label"), table["label"]
    scores = compare(X, y, classifiers="xgboost", folds=2, time=time, n_jobs=1)
    assert scores["error"].isna().all() and scores["auc"].min() > 0.7


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sampler": LogisticRegression()}, "fit_resample"),
        ({"classifiers": [SMOTE()]}, "'SMOTE' is not a classifier"),
        ({"classifiers": [SVC(), SVC(C=2)]}, "one name"),
        ({"folds": 2.5}, "whole number or a splitter"),
        ({"folds": [([0], [1])]}, "only one class"),
        ({"groups": "nobody"}, "not in X"),
    ],
)
def test_a_part_of_the_wrong_kind_is_refused(options, message):
    X, y, _ = planted(100, weights=[0.8])
    with pytest.raises(InputError, match=message):
        compare(X, y, **options)
