"""The latent space shows which rows are alike, and which are doubtful."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.layout import lay_out
from smotecls_core.filtering.prior import Prior
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT
from tests.data import dataset_of, planted


def inspection_of(dataset, **options):
    (inspection,) = learn(dataset, Settings.of_parameters(**options)).inspections.values()
    return inspection


@pytest.fixture(scope="module")
def clusters():
    """Eight subgroups in both classes, which no plane keeps apart."""
    X, y, _ = planted(1500, weights=[0.8], class_sep=0.8)
    return dataset_of(np.c_[X[:, :6], np.eye(8)[np.arange(1500) % 8] * 9 + X[:, 4:]], y)


def test_training_keeps_neighbours_better_than_pca(clusters):
    def leads(**options):
        inspection = inspection_of(clusters, **options)
        for group in Group:
            rows = np.flatnonzero(inspection.groups == group)[:500]
            real = clusters.matrix[rows]
            ours, pca = inspection.latent[rows], PCA(2).fit_transform(real)
            yield trustworthiness(real, ours) - trustworthiness(real, pca)

    trained, untrained = np.array(list(leads())), np.array(list(leads(steps=1)))
    assert (trained > [0.03, 0.03, -0.02, -0.02]).all()
    assert (trained > untrained + 0.03).all()


@pytest.mark.parametrize("latent_size", [2, 4])
def test_density_falls_as_doubt_rises_and_is_the_kdes_own(clusters, latent_size):
    inspection = inspection_of(clusters, latent_size=latent_size, steps=10)
    for group, pool in zip(list(Group)[2:], inspection.pools, strict=True):
        assert (np.diff(inspection.noise_score[pool.rows]) >= 0).all()
        assert (np.diff(pool.density) < 0).all()
        drawn = inspection.estimates[group].at(inspection.latent[pool.rows])
        assert drawn == pytest.approx(pool.density, rel=1e-3)
    distances = np.linalg.norm(inspection.latent[:, None] - inspection.centres, axis=2)
    assert (distances.argmin(axis=1) == inspection.groups).all()


@pytest.mark.parametrize("sizes", [(229, 1, 29, 1), (50, 2, 1, 0), (1, 0, 0, 3)])
@pytest.mark.parametrize("identical", [False, True])
def test_tiny_groups_have_a_place(sizes, identical):
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(4), sizes)
    rows = rng.normal(size=(len(groups), 2)).astype("f4")
    rows, doubt = rows[groups if identical else slice(None)], rng.random(len(groups))
    prior = Prior.of(ModelSettings(), 2)
    picture = lay_out(rows, groups, doubt, prior, ModelSettings(steps=40), 0, SILENT)
    assert np.abs(picture.latent - prior.centres[groups]).max() < 1 and picture.density.min() > 0


def test_the_papers_picture_of_categories_is_neither_dots_nor_lines():
    X, y, _ = planted(600, weights=[0.75], rate=0.2)
    levels = pd.DataFrame(X).apply(pd.qcut, q=5, labels=list("abcde"))
    inspection = inspection_of(dataset_of(levels, y), method="paper", steps=400)
    for pool in inspection.pools:
        cells = np.unique((inspection.latent[pool.rows] // 0.05), axis=0)
        assert len(cells) > 0.6 * len(pool.rows)


def test_resampling_alone_needs_no_network():
    script = (
        "import sys; from smotecls_core import SMOTECLS, samples; t = samples.simulation()[0]\n"
        "SMOTECLS().fit_resample(t[['x', 'y']], t['label']); print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"
