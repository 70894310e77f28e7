"""Drawing in a latent space, without any network."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from smotecls_core.generative.densest import densest
from smotecls_core.generative.imbalance import imbalance_factor
from smotecls_core.generative.mspo import mspo
from smotecls_core.generative.oversamplers import OVERSAMPLERS
from smotecls_core.generative.points import Points, representatives
from smotecls_core.generative.rejection import ATTEMPTS, with_rejection

smote, adasyn, borderline, repeat = map(
    OVERSAMPLERS.get, ["smote", "adasyn", "borderline", "random"]
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def points_of(*classes):
    codes = np.repeat(np.arange(len(classes)), [len(members) for members in classes])
    return Points(np.concatenate(classes).astype(np.float32), codes)


def test_mspo_keeps_each_class_s_mean_and_covariance(rng):
    classes = [rng.normal(size=(300, 4)) @ rng.normal(size=(4, 4)) + 60 * k for k in range(3)]
    for code, own in enumerate(classes):
        draws = mspo(points_of(*classes), code, rng)(20_000)
        covariance = np.cov(own.T)
        np.testing.assert_allclose(draws.mean(axis=0), own.mean(axis=0), atol=0.1)
        np.testing.assert_allclose(np.cov(draws.T), covariance, atol=0.04 * covariance.max())


def test_mspo_stays_out_of_a_class_inside_its_own(rng):
    angles = rng.uniform(0, 2 * np.pi, 200)
    ring = 3 * np.column_stack([np.cos(angles), np.sin(angles)])
    core = rng.uniform(-1, 1, (500, 2))
    unchecked = rng.multivariate_normal(ring.mean(axis=0), np.cov(ring.T), 2000)
    assert (np.abs(unchecked).max(axis=1) < 1).mean() > 0.1

    draws = mspo(points_of(core, ring), 1, rng)(2000)
    assert np.abs(draws).max(axis=1).min() > 1
    assert (cdist(draws, ring).min(axis=1) < cdist(draws, core).min(axis=1)).mean() > 0.999


def test_mspo_gives_the_count_when_every_draw_is_rejected(rng):
    twins = rng.normal(size=(30, 3))
    assert mspo(points_of(twins, twins), 1, rng)(77).shape == (77, 3)


@pytest.mark.parametrize("rows", [1, 2, 5])
def test_mspo_spreads_a_tiny_class_over_every_axis_but_keeps_it_close(rng, rows):
    own = rng.normal(size=(rows, 12)) + 10
    draws = mspo(points_of(rng.normal(size=(200, 12)), own), 1, rng)(500)
    assert np.linalg.eigvalsh(np.cov(draws.T)).min() > 0.01
    assert np.abs(draws - 10).max() < 8


def test_rejection_is_bounded_and_keeps_each_point_s_best_try(rng):
    tries = []

    def propose(count):
        tries.append(rng.random((count, 1)))
        return tries[-1].copy()

    draws = with_rejection(propose, lambda points: points[:, 0] + 1)(9)
    assert len(tries) == ATTEMPTS
    np.testing.assert_allclose(draws, np.min(tries, axis=0))


@pytest.mark.parametrize("oversampler", [smote, adasyn, borderline, repeat])
def test_the_other_oversamplers_stay_between_the_class_s_points(rng, oversampler):
    line = np.linspace(10, 11, 3)[:, None] * [1, 2]
    draws = oversampler(points_of(rng.normal(size=(50, 2)), line), 1, rng)(101)
    assert len(draws) == 101
    np.testing.assert_allclose(draws[:, 1], 2 * draws[:, 0], rtol=1e-5)
    assert 10 <= draws[:, 0].min() < draws[:, 0].max() <= 11
    assert (len(np.unique(draws[:, 0])) == 3) == (oversampler is repeat)


@pytest.mark.parametrize(("oversampler", "share"), [(smote, 0.5), (adasyn, 1), (borderline, 1)])
def test_adasyn_and_borderline_draw_where_the_classes_meet(rng, oversampler, share):
    own = np.concatenate([rng.normal(size=(40, 2)), rng.normal(size=(40, 2)) + 50])
    draws = oversampler(points_of(rng.normal(size=(100, 2)), own), 1, rng)(2000)
    assert (draws[:, 0] < 25).mean() == pytest.approx(share, abs=0.05)


def test_the_densest_half_of_a_gaussian_is_its_middle(rng):
    latent = rng.normal(size=(5000, 2))
    radii = np.linalg.norm(latent, axis=1)
    kept = densest(latent, 0.5, rng)
    assert len(kept) == 2500
    assert (radii[kept] < np.median(radii)).mean() > 0.9


def test_representatives_are_bounded_but_hold_every_rare_row(rng):
    codes = np.repeat([0, 1], [100_000, 30])
    assert np.bincount(codes[representatives(codes, rng)]).tolist() == [4000, 30]


@pytest.mark.parametrize(
    ("sizes", "published"),
    [
        ([700, 300], 0.40),
        ([383, 0, 307], 0.11),
        ([4000, 2000, 1000, 750, 500, 350, 200, 100, 60, 40], 0.96),
    ],
)
def test_imbalance_factors_are_the_paper_s(sizes, published):
    assert imbalance_factor(sizes) == pytest.approx(published, abs=0.005)
