"""Each step against an independent answer."""

import numpy as np
import pytest
import torch
from scipy.stats import gaussian_kde, multivariate_normal
from sklearn.neighbors import KNeighborsClassifier
from torch.distributions import Normal, kl_divergence

from smotecls_core.filtering import kernel
from smotecls_core.filtering.difficulty import difficulty_groups
from smotecls_core.filtering.prior import Prior
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.filtering.vae import MixtureVAE
from smotecls_core.numerics import neighbours
from smotecls_core.numerics.density import Density
from smotecls_core.numerics.networks import mlp
from smotecls_core.numerics.training import _schedule, train
from tests.data import planted


def test_hard_rows_are_those_that_a_knn_classifier_gets_wrong():
    X, y, _ = planted()
    wrong = KNeighborsClassifier(5).fit(X, y).predict(X) != y
    assert (difficulty_groups(X, y == 1, 5) == 2 * y + wrong).all()


def test_a_row_votes_for_itself_among_many_duplicates():
    minority = np.arange(20) == 19
    assert difficulty_groups(np.zeros((20, 6)), minority, 1)[19] == 2


def test_the_kl_bound_weights_each_components_kl_to_the_published_prior():
    vae = MixtureVAE(6, Prior.of(ModelSettings(), 4), seed=0)
    generator = torch.Generator().manual_seed(0)
    mean, log_variance = torch.randn(2, 50, 4, 4, generator=generator)
    weights = torch.randn(50, 4, generator=generator).softmax(dim=1)
    centres = torch.tensor([[-1, 1, 0, 0], [1, 1, 0, 0], [1, -1, 0, 0], [-1, -1, 0, 0.0]])
    each = kl_divergence(Normal(mean, (log_variance / 2).exp()), Normal(centres, 0.1**0.5))
    expected = (each.sum(dim=2) * weights).sum()
    assert vae.kl_bound(mean, log_variance, weights).item() == pytest.approx(
        expected.item(), rel=1e-5
    )


def test_the_training_loop_takes_adamws_steps():
    ours, theirs = (mlp([3, 5, 1], torch.Generator().manual_seed(0)) for _ in range(2))
    rows = torch.randn(16, 3, generator=torch.Generator().manual_seed(1))
    train(ours, lambda _: (ours(rows) - 1).square().mean(), steps=20, learning_rate=0.01)
    optimiser = torch.optim.AdamW(theirs.parameters(), weight_decay=0)
    for step in range(20):
        optimiser.param_groups[0]["lr"] = 0.01 * _schedule(step / 20)
        optimiser.zero_grad()
        (theirs(rows) - 1).square().mean().backward()
        optimiser.step()
    torch.testing.assert_close(ours(rows), theirs(rows))


@pytest.mark.parametrize(
    ("rows", "axes", "tolerance"), [(80, 2, 1e-8), (200, 4, 1e-8), (3000, 2, 0.02)]
)
def test_scotts_density_is_scipys(rows, axes, tolerance):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, axes)) @ rng.normal(size=(axes, axes))
    expected = gaussian_kde(points.T)(points.T)
    assert Density.scott(points).at(points) == pytest.approx(expected, rel=tolerance)


def test_a_marginal_density_is_scipys():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(90, 4)) @ rng.normal(size=(4, 4))
    expected = gaussian_kde(points.T).marginal([1, 3])(points[:, [1, 3]].T)
    assert Density.scott(points).on_axes([1, 3]).at(points[:, [1, 3]]) == pytest.approx(expected)


def test_a_weighted_density_is_a_mixture_of_normals():
    rng = np.random.default_rng(0)
    points, weights = rng.normal(0, 0.3, (40, 2)), rng.random(40)
    kernels = np.array([multivariate_normal(point, 0.15**2).pdf(points) for point in points])
    expected = weights @ kernels / weights.sum()
    assert Density.weighted(points, weights, 0.15).at(points) == pytest.approx(expected)


@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2]] * 5, [[0, 0], [1, 1], [2, 2], [5, 5]]])
def test_degenerate_groups_have_a_density(points):
    density = Density.scott(np.array(points, float)).at(np.array(points, float))
    assert np.isfinite(density).all() and (density > 0).all()


@pytest.mark.parametrize("copies", [1, 2])
def test_the_kernel_score_is_what_a_refit_without_the_row_predicts(monkeypatch, copies):
    monkeypatch.setattr(kernel, "_SHARPNESSES", (2.0,))
    monkeypatch.setattr(kernel, "_LANDMARKS", 240)
    X, y, _ = planted(120)
    X, y, units = np.tile(X, (copies, 1)), np.tile(y, copies), np.tile(np.arange(120), copies)
    left_out = kernel.kernel_scores(X.astype("f4"), y.astype(float), units)
    squares = ((X[:, None] - X) ** 2).sum(axis=2)
    similarity = np.exp(-2 * squares / squares.mean())
    for row in range(0, 120, 17):
        rest = np.flatnonzero(units != row)
        gram = similarity[np.ix_(rest, rest)] + np.eye(len(rest))
        expected = similarity[row, rest] @ np.linalg.solve(gram, y[rest] - y.mean())
        assert left_out[row] == pytest.approx(expected, abs=5e-3)


def test_the_index_finds_nearly_all_true_neighbours(monkeypatch):
    X = planted(12_000)[0].astype("f4")
    exact = neighbours.nearest(X, X[:500], 5)
    monkeypatch.setattr(neighbours, "_EXACT_PAIRS", 0)
    assert (neighbours.nearest(X, X[:500], 5, probes=24) == exact).mean() > 0.97
    assert (neighbours.nearest(X, X[:500], 5, probes=1) == exact).mean() < 0.9
    assert (neighbours.nearest(X, X[:9], 400, probes=1)[:, :5] == exact[:9]).all()
