"""Planted noise guards the ranking and the automatic thresholds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score

from smotecls_core.filtering import evidence, kinship
from smotecls_core.filtering.noise import estimate_noise
from smotecls_core.numerics import boosting
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samples import simulation
from tests.data import dataset_of, planted


def inspected(X, y, related=None, **options):
    settings = Settings.of_parameters(**options)
    learned = learn(replace(dataset_of(X, y), related=related), settings)
    (inspection,) = learned.inspections.values()
    rows = pd.DataFrame({"noise_score": inspection.noise_score, "group": inspection.groups})
    rows.attrs["advice"] = inspection.advice
    return rows.assign(kept=learned.select(settings).kept)


@pytest.mark.parametrize("rate", [0.2, 0.5])
def test_planted_rows_rank_first_and_are_removed(rate):
    X, y, wrong = planted(3000, rate)
    rows = inspected(X, y)
    assert roc_auc_score(wrong[y == 1], rows["noise_score"][y == 1]) > 0.95
    assert ((rows["group"] % 2 == 1) == (rows["noise_score"] > 0.5)).all()
    assert (~rows["kept"][wrong]).mean() > 0.8
    assert rows["kept"][(y == 1) & ~wrong].mean() > 0.92
    assert rows["kept"][y == 0].all()


@pytest.mark.parametrize("classifier", ["xgboost", "forest", "mlp"])
def test_other_classifiers_can_guide(classifier):
    X, y, wrong = planted(600)
    scores = inspected(X, y, classifier=classifier)["noise_score"]
    assert roc_auc_score(wrong[y == 1], scores[y == 1]) > 0.8


def test_the_simulation_loses_its_noise_and_keeps_both_clusters():
    shares = []
    for seed in range(10):
        table, truth = simulation(seed)
        shares.append(inspected(table[["x", "y"]], table["label"])["kept"].groupby(truth).mean())
    kept = sum(shares) / len(shares)
    assert kept["noise"] <= 0.2 and kept["large"] >= 0.95 and kept["small"] >= 0.8


@pytest.mark.parametrize("separation", [0.01, 0.4, 0.8, 2.0])
def test_clean_labels_stay_however_much_the_classes_overlap(separation):
    X, y, _ = planted(rate=0, class_sep=separation, weights=[0.75])
    assert inspected(X, y)["kept"][y == 1].mean() >= 0.97


def test_a_handful_of_overlapping_rows_stays():
    for seed in range(12):
        X, y, _ = planted(400, rate=0, seed=seed, class_sep=0.9, weights=[0.97])
        assert inspected(X, y)["kept"].all()


def test_chance_labels_stay():
    rng = np.random.default_rng(0)
    assert inspected(rng.normal(size=(800, 6)), rng.random(800) < 0.15)["kept"].all()


@pytest.mark.parametrize("noisy", [0, 100, 300])
def test_the_estimate_finds_the_size_of_a_known_mixture(noisy):
    rng = np.random.default_rng(0)
    scores = np.concatenate([rng.normal(size=3000 + noisy), rng.normal(3.5, 1, 600)])
    minority = np.arange(len(scores)) >= 3000
    rare = scores[minority]
    suspects = estimate_noise(rare, scores[~minority], np.ones(len(rare))).suspect.sum()
    noise, true = noisy * norm.pdf(rare), 600 * norm.pdf(rare, 3.5)
    assert suspects == pytest.approx((noise / (noise + true) > 0.4).sum(), rel=0.08, abs=2)


def test_a_class_with_one_obvious_subgroup_is_not_taken_for_noise():
    rng = np.random.default_rng(0)
    X = np.c_[rng.random(4000) < 0.1, rng.normal(size=(4000, 3))]
    y = rng.random(4000) < 1 / (1 + np.exp(2.6 - 2.2 * X[:, 0] - 0.5 * X[:, 1]))
    rows = inspected(X, y)
    doubtful = (rows["noise_score"][y] > 0.5).sum()
    assert rows["kept"].all() and doubtful > 50
    assert rows.attrs["advice"].startswith(f"{doubtful} rare rows look doubtful. The automatic")


def test_neither_the_seed_nor_the_order_of_rows_changes_who_goes():
    X, y, _ = planted(600)
    order = np.random.default_rng(0).permutation(600)
    first, second = inspected(X, y, seed=1), inspected(X[order], y[order], seed=2)
    assert not first["kept"].all()
    assert (first["kept"].to_numpy()[order] == second["kept"]).all()


@pytest.mark.parametrize("trouble", ["copies", "related", "wild row", "no xgboost"])
def test_noise_is_found_in_spite_of(trouble, monkeypatch):
    X, y, wrong = planted(1000)
    plain, related = roc_auc_score(wrong[y == 1], inspected(X, y)["noise_score"][y == 1]), None
    if trouble in ("copies", "related"):
        X, y, wrong = np.tile(X, (3, 1)), np.tile(y, 3), np.tile(wrong, 3)
    if trouble == "related":
        X, related = np.random.default_rng(0).normal(X, 0.02), np.tile(np.arange(1000), 3)
    if trouble == "wild row":
        X[np.argmin(y)] = -3.4e38
    if trouble == "no xgboost":
        monkeypatch.setattr(boosting, "_xgboost", lambda: None)
    rows = inspected(X, y, related)
    assert roc_auc_score(wrong[y == 1], rows["noise_score"][y == 1]) > plain - 0.01
    assert rows["kept"][wrong].mean() < 0.25
    if trouble == "copies":
        assert (rows["kept"].to_numpy().reshape(3, -1) == rows["kept"][:1000].to_numpy()).all()


def test_rows_of_a_common_kind_are_evidence_about_each_other(monkeypatch):
    rng = np.random.default_rng(0)
    X = (rng.random((2000, 2)) < 0.1).astype(int)
    y = X[:, 0] != X[:, 1]
    assert inspected(X, y)["noise_score"].max() < 0.5
    monkeypatch.setattr(kinship, "_MOST_COPIES", 10_000)
    assert inspected(X, y)["noise_score"].max() > 0.5


def test_gaps_are_evidence():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(800, 3)), np.arange(800) < 120
    X[:90, 1] = np.nan
    assert roc_auc_score(np.arange(120) >= 90, inspected(X, y)["noise_score"][y]) > 0.99


@pytest.mark.parametrize("shortlist", [10, 1])
def test_rare_cases_among_the_common_rows_rank_first(monkeypatch, shortlist):
    monkeypatch.setattr(evidence, "_SHORTLIST", shortlist)
    X, y, _ = planted(8000, rate=0, weights=[0.95])
    missed = (y == 1) & (np.arange(8000) % 4 == 0)
    common = (y == 0) | missed
    doubt = inspected(X, ~common)["noise_score"]
    assert average_precision_score(missed[common], doubt[common]) > 0.8
