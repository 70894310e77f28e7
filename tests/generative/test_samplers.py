"""SPVL and the deep baselines on tables."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import cdist

from smotecls_core import CVAE, DDHS, DFBS, SPVL, DeepSMOTE, InputError
from smotecls_core.errors import Cancelled
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import Progress
from smotecls_core.samplers.generative import GAMO
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset

every_sampler = pytest.mark.parametrize("kind", [SPVL, CVAE, DeepSMOTE, DFBS, DDHS, GAMO])

CENTRES = np.array([[0, 0, 0, 0], [8, 8, 0, 0], [0, 8, 8, 0]])


def blobs(sizes=(200, 50, 30)):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return CENTRES[y] + np.random.default_rng(0).normal(size=(len(y), 4)), y


def dataset_of(X, y):
    container = Container.of(X, y)
    return Dataset.of(container.features, container.labels)


@every_sampler
def test_new_rows_resemble_their_class_and_name_their_nearest_real_row(kind):
    X, y = blobs()
    sampler = kind(steps=250, random_state=0)
    X_out, y_out = sampler.fit_resample(X, y)
    assert np.bincount(y_out)[1:].tolist() == [200, 200]
    is_new = sampler.provenance_.synthetic.to_numpy()
    np.testing.assert_array_equal(X_out[~is_new], X[sampler.provenance_.parent_a[~is_new]])

    new, labels, origin = X_out[is_new], y_out[is_new], sampler.provenance_[is_new]
    assert (cdist(new, CENTRES).argmin(axis=1) == labels).mean() > 0.98
    assert 0.25 < np.std(new - CENTRES[labels]) < 1.3
    distances = cdist(new / X.std(axis=0), X / X.std(axis=0))
    distances[labels[:, None] != y] = np.inf
    assert (origin.parent_a == distances.argmin(axis=1)).mean() > 0.97  # the rest were clipped
    assert origin.parent_a.equals(origin.parent_b)
    assert origin.weight.isna().all()


def test_spvl_s_rows_keep_a_correlation_that_only_the_rare_class_has():
    X, y = blobs((300, 80))
    X[y == 1, 3] = X[y == 1, 2] + 0.3 * X[y == 1, 3]
    new = SPVL(random_state=0).fit_resample(X, y)[0][len(X) :]
    assert np.corrcoef(new[:, 2], new[:, 3])[0, 1] > 0.85
    assert new[:, 2].std() == pytest.approx(X[y == 1, 2].std(), rel=0.3)


@every_sampler
def test_mixed_tables_come_back_valid(kind):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {
            "customer_id": [f"c{n:04}" for n in range(120)],
            "age": rng.integers(18, 90, 120),
            "income": np.where(rng.random(120) < 0.2, np.nan, rng.lognormal(size=120)),
            "plan": pd.Categorical(rng.choice(["basic", "plus", "pro"], 120)),
            "member": rng.random(120) < 0.5,
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, 120), "D"),
        }
    )
    y = pd.Series(["stay"] * 100 + ["leave"] * 20, name="churn")
    X_out, y_out = kind(steps=10, random_state=0).fit_resample(X, y)
    assert X_out.dtypes.equals(X.dtypes)
    assert (y_out == "leave").sum() == 100
    assert X_out.drop(columns="income").notna().all(axis=None)
    for name in ("age", "income", "joined"):
        assert X_out[name].dropna().between(X[name].min(), X[name].max()).all()


@every_sampler
def test_the_seed_alone_decides_the_rows(kind):
    X, y = blobs()
    torch_state, numpy_state = torch.get_rng_state(), np.random.get_state()  # noqa: NPY002
    first, again, other = (
        kind(steps=5, random_state=seed).fit_resample(X, y)[0] for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    assert torch.equal(torch.get_rng_state(), torch_state)
    np.testing.assert_equal(np.random.get_state(), numpy_state)  # noqa: NPY002


@every_sampler
def test_two_rows_are_enough_and_one_is_refused_by_name(kind):
    X, y = blobs((30, 2))
    assert (kind(steps=5, random_state=0).fit_resample(X, y)[1] == 1).sum() == 30
    with pytest.raises(InputError, match="'fraud' has only one row"):
        kind(steps=5).fit_resample(X[:-1], np.array(["fine", "fraud"])[y[:-1]])


@every_sampler
def test_one_model_serves_any_targets_from_several_threads(kind):
    dataset = dataset_of(*blobs())
    settings = Settings.of(method=kind.method, model={"steps": 5})
    model = learn(dataset, settings).model
    assert model.losses.shape == (5,)
    assert model.nbytes > dataset.matrix.nbytes

    direct = learn(dataset, settings).resample(settings, targets={1: 61, 2: 30})
    assert direct.new_codes.tolist() == [1] * 11
    with ThreadPoolExecutor(3) as pool:
        for resampling in pool.map(lambda _: model.resample({1: 61, 2: 30}, seed=0), range(3)):
            np.testing.assert_array_equal(resampling.new.matrix, direct.new.matrix)

    nothing = model.resample({}, seed=0)
    assert len(nothing.new) == len(nothing.removed) == 0
    assert model.embed(dataset.features).shape == (280, 4)
    assert model.embed(direct.new).shape == (11, 4)
    assert model.embed(nothing.new).shape == (0, 4)


@every_sampler
def test_progress_only_rises_and_can_cancel(kind):
    dataset, shares = dataset_of(*blobs()), []
    settings = Settings.of(method=kind.method, model={"steps": 90})
    learn(dataset, settings, Progress(lambda done, _: shares.append(done)))
    assert len(shares) > 90
    assert np.diff([0, *shares, 1]).min() > -1e-9

    def cancel(done, step):
        raise Cancelled

    with pytest.raises(Cancelled):
        learn(dataset, settings, Progress(cancel))


@pytest.mark.parametrize("name", ["smote", "adasyn", "random", "borderline", "none"])
def test_spvl_takes_other_latent_oversamplers(name):
    _, y_out = SPVL(latent_oversampler=name, steps=5, random_state=0).fit_resample(*blobs())
    assert np.bincount(y_out).tolist() == ([200, 50, 30] if name == "none" else [200] * 3)


def test_ddhs_drops_the_sparser_half_of_the_largest_class():
    X, y = blobs((200, 50))
    X_out, y_out = DDHS(sampling_strategy=0.5, steps=150, random_state=0).fit_resample(X, y)
    assert np.bincount(y_out).tolist() == [100, 100]
    assert np.square(X_out[y_out == 0]).mean() < 0.8 * np.square(X[y == 0]).mean()


def test_dfbs_takes_each_cell_from_a_rare_row():
    X, y = blobs((100, 20))
    new = DFBS(steps=5, random_state=0).fit_resample(X, y)[0][len(X) :]
    matches = np.isclose(new[:, None], X[y == 1], atol=1e-5)
    assert matches.any(axis=1).all()
    assert not matches.all(axis=2).any()


@pytest.mark.parametrize("device", ["cuda:99", "meta", "abacus"])
def test_a_device_that_is_not_there_is_refused(device):
    with pytest.raises(InputError, match=device):
        SPVL(device=device).fit_resample(*blobs())


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@every_sampler
def test_on_a_gpu(kind):
    X_out, y_out = kind(device="cuda", random_state=0).fit_resample(*blobs())
    assert (cdist(X_out, CENTRES).argmin(axis=1) == y_out).mean() > 0.98
