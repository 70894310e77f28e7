"""What users of pandas, scikit-learn and torch expect of any estimator."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

import smotecls_core
from smotecls_core import SMOTECLS, SPVL, InputError, LatentNoiseFilter
from smotecls_core.numerics import boosting
from smotecls_core.tables.datasets import wide
from tests.data import four_classes, planted

X, y, WRONG = planted(400)


def test_inspections_carry_the_index_of_x():
    table = four_classes().sample(frac=0.9, random_state=0).rename(index=lambda row: f"r{row // 2}")
    sampler = SMOTECLS(steps=3, random_state=0)
    sampler.fit_resample(table.drop(columns="label"), table["label"])
    assert sampler.inspection_.index.equals(table.index)
    own = sampler.inspections_["mid"][table["label"] == "mid"]
    assert len(own) > 70 and own["group"].str.endswith("minority").all()


@pytest.mark.parametrize("sampler", [SMOTECLS(), SPVL(steps=3), LatentNoiseFilter()])
def test_weights_follow_the_rows(sampler):
    weights = pd.Series(np.arange(400.0), index=np.arange(400)[::-1])
    _, y_out, out = sampler.fit_resample(X, y, sample_weight=weights)
    origin = sampler.provenance_.fillna(0)
    assert len(out) == len(y_out)
    assert out == pytest.approx(origin.eval("parent_a * (1 - weight) + parent_b * weight"))
    with pytest.raises(InputError, match="400 numbers"):
        sampler.fit_resample(X, y, sample_weight=weights[1:])


def test_no_seed_follows_numpys():
    def rows(seed):
        np.random.seed(seed)  # noqa: NPY002
        return SMOTECLS().fit_resample(X, y)[0]

    assert np.array_equal(rows(1), rows(1)) and not np.array_equal(rows(1), rows(2))


@pytest.mark.parametrize(
    "sampler",
    [
        LatentNoiseFilter(sampling_strategy=[0]),
        SMOTECLS(sampling_strategy={0: int((y == 0).sum())}),
        SMOTECLS(sampling_strategy="not minority"),
    ],
)
def test_a_strategy_for_the_largest_class_alone_is_refused(sampler):
    with pytest.raises(InputError, match="no class but the largest"):
        sampler.fit_resample(X, y)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("SMOTECLS", {}),
        ("SMOTECLS", {"variant": "paper"}),
        ("SPVL", {"image_shape": (3, 4)}),
        *((name, {}) for name in ("SPVL", "CVAE", "DeepSMOTE", "DFBS", "DDHS", "GAMO")),
    ],
)
def test_torchs_default_dtype_changes_nothing(name, options):
    def result():
        sampler = getattr(smotecls_core, name)(steps=3, random_state=0, **options)
        rows = sampler.fit_resample(X, y)[0]
        return sampler.inspection_["z1"] if name == "SMOTECLS" else rows

    usual = result()
    torch.set_default_dtype(torch.float64)
    try:
        np.testing.assert_array_equal(result(), usual)
    finally:
        torch.set_default_dtype(torch.float32)


def test_fits_that_overlap_leave_torchs_threads_as_they_were():
    def fit(steps):
        SPVL(steps=steps).fit_resample(X, y)

    def threads_of_a_new_thread():
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(torch.get_num_threads).result()

    before = torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(fit, [5, 30, 60]))
        assert torch.get_num_threads() == threads_of_a_new_thread() == 3
    finally:
        torch.set_num_threads(before)


def test_progress_shows_only_when_asked_for(capsys):
    SMOTECLS().fit_resample(X, y)
    assert capsys.readouterr() == ("", "")
    SMOTECLS(verbose=True).fit_resample(X, y)
    assert "100%" in capsys.readouterr().err


def test_a_saved_sampler_holds_its_picture_but_not_the_rows():
    rows = planted(3000)[0].repeat(20, axis=1)
    sampler = LatentNoiseFilter(steps=3, random_state=0)
    sampler.fit_resample(rows, planted(3000)[1])
    saved = pickle.dumps(sampler)
    assert len(saved) < rows.nbytes / 10
    assert pickle.loads(saved).inspection_.equals(sampler.inspection_)


def test_the_plot_shows_what_the_thresholds_did():
    sampler = SMOTECLS(keep_easy=1, keep_hard=0.5, steps=3, random_state=0)
    sampler.fit_resample(X, y)
    gone = sampler.inspection_.query("not kept")
    traces = {str(trace.name).split(" (")[0]: trace for trace in sampler.plot().data}
    assert traces["Filtered out"].x == pytest.approx(gone["z1"])
    assert [trace.type for name, trace in traces.items() if name[0] == "τ"] == ["contour"] * 2
    with pytest.raises(InputError, match="smaller class"):
        sampler.plot(0)


def test_word_counts_stay_sparse(monkeypatch):
    rng, labels = np.random.default_rng(0), (np.arange(1500) < 210).astype(int)
    words = rng.integers(200, 40_000, (1500, 30))
    words[:, :8] = rng.integers(20, size=(1500, 8)) + 100 * (np.arange(1500) < 150)[:, None]
    counts = sparse.csr_matrix(
        (np.ones(words.size, "f4"), (np.arange(1500).repeat(30), words.flat))
    )
    sampler = SMOTECLS(steps=3, random_state=0)
    out, y_out = sampler.fit_resample(counts, labels)
    assert type(out) is type(counts) and out.dtype == counts.dtype and y_out.mean() == 0.5
    assert roc_auc_score(np.arange(210) >= 150, sampler.inspection_["noise_score"][:210]) > 0.98
    origin = sampler.provenance_
    first, second = counts[origin["parent_a"].to_numpy()], counts[origin["parent_b"].to_numpy()]
    assert (out != first).multiply(out != second).nnz == 0
    changed = np.diff((out != first).indptr) > 0
    assert not changed[~origin["synthetic"]].any() and changed[origin["synthetic"]].mean() > 0.95


def test_wide_one_hot_blocks_stay_whole():
    rng = np.random.default_rng(0)
    rows = OneHotEncoder().fit_transform(rng.integers(50, size=(300, 6)))
    first, second = rng.integers(300, size=(2, 500))
    new = wide.crossed(rows, first, second, np.full(500, 0.3))
    assert (new.sum(axis=1) == 6).all()
    assert new.multiply(rows[second]).sum() / new.sum() == pytest.approx(0.31, abs=0.04)


def test_the_paper_variant_says_how_to_get_xgboost(monkeypatch):
    monkeypatch.setattr(boosting, "_xgboost", lambda: None)
    with pytest.raises(InputError, match="brew install libomp"):
        SMOTECLS(variant="paper").fit_resample(X, y)
