"""Planted noise guards the ranking and the automatic thresholds."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from smotecls_core import LatentNoiseFilter
from smotecls_core.filtering import confidence
from smotecls_core.filtering.noise import estimate_noise
from smotecls_core.numerics import density, neighbours
from smotecls_core.samples import simulation
from tests.data import planted


def inspected(X, y, seed=0, **options):
    sampler = LatentNoiseFilter(random_state=seed, **options)
    sampler.fit_resample(X, y)
    return sampler.inspection_


@pytest.mark.parametrize("rate", [0.2, 0.5])
def test_planted_rows_rank_first_and_are_removed(rate):
    X, y, wrong = planted(3000, rate)
    rows = inspected(X, y)
    hard = rows["group"] == "hard_minority"
    assert roc_auc_score(wrong[y == 1], rows["noise_score"][y == 1]) > 0.95
    assert roc_auc_score(wrong[hard], -rows["density"][hard]) > 0.88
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
        shares.append(
            inspected(table[["x", "y"]], table["label"], seed)["kept"].groupby(truth).mean()
        )
    kept = sum(shares) / len(shares)
    assert kept["noise"] <= 0.2 and kept["large"] >= 0.95 and kept["small"] >= 0.8


@pytest.mark.parametrize("separation", [0.01, 0.4, 0.8, 2.0])
def test_clean_labels_stay_however_much_the_classes_overlap(separation):
    X, y, _ = planted(rate=0, class_sep=separation, weights=[0.75])
    assert inspected(X, y)["kept"][y == 1].mean() >= 0.97


def test_chance_labels_stay():
    rng = np.random.default_rng(0)
    assert inspected(rng.normal(size=(800, 6)), rng.random(800) < 0.15)["kept"].all()


@pytest.mark.parametrize("noisy", [0, 100, 300])
def test_the_estimate_finds_the_size_of_a_known_mixture(noisy):
    rng = np.random.default_rng(0)
    scores = np.concatenate([rng.normal(size=3000 + noisy), rng.normal(3.5, 1, 600)])
    minority = np.arange(len(scores)) >= 3000
    suspects = estimate_noise(scores, minority, np.arange(len(scores))).suspect.sum()
    assert suspects == pytest.approx(noisy, rel=0.12, abs=3)


def test_groups_form_round_clouds_and_doubtful_rows_drift():
    X, y, wrong = planted(3000)
    rows = inspected(X, y)
    for group, centre in {"easy_majority": (-1, 1), "easy_minority": (1, -1)}.items():
        points = rows.loc[rows["group"] == group, ["z1", "z2"]]
        assert points.median().to_numpy() == pytest.approx(centre, abs=0.3)
        assert np.linalg.eigvalsh(points.cov()).min() > 0.1**2
    hard = rows["group"] == "hard_minority"
    assert rows["z2"][hard & wrong].mean() > rows["z2"][hard & ~wrong].mean() + 0.4


@pytest.mark.parametrize(
    ("module", "exact", "approximate"),
    [
        (neighbours, {"_EXACT_PAIRS": 10**12}, {"_EXACT_PAIRS": 0, "_PROBED_CELLS": 12}),
        (density, {"_EXACT_PAIRS": 10**8}, {"_EXACT_PAIRS": 1000}),
        (confidence, {"_MIN_MAJORITY_ROWS": 10**6}, {"_MAX_KERNEL_ROWS": 2000}),
    ],
)
def test_each_approximation_keeps_groups_and_fates(monkeypatch, module, exact, approximate):
    X, y, _ = planted(12_000, rate=0.25, weights=[0.95])
    results = []
    for constants in (exact, approximate):
        with monkeypatch.context() as patch:
            for name, value in constants.items():
                patch.setattr(module, name, value)
            results.append(inspected(X, y)[y == 1])
    assert not results[0].equals(results[1])
    for column in ("group", "kept"):
        assert (results[0][column] == results[1][column]).mean() >= 0.95
