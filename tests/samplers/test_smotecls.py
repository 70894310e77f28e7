import pickle
import random

import numpy as np
import pandas as pd
import pytest
import torch
from imblearn.over_sampling import SMOTE, BorderlineSMOTE
from imblearn.pipeline import make_pipeline
from imblearn.utils.estimator_checks import parametrize_with_checks
from scipy.stats import gaussian_kde, kstest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import scale

from smotecls_core import SMOTECLS, SPVL, InputError, LatentNoiseFilter
from tests.data import four_classes, patients, planted

VARIANTS = ["guided", "paper"]


def quick(variant="guided", **options):
    return SMOTECLS(**{"variant": variant, "steps": 30, "random_state": 0, **options})


@parametrize_with_checks(
    [
        SMOTECLS(steps=3, random_state=0),
        SMOTECLS(variant="paper", steps=3, random_state=0),
        LatentNoiseFilter(steps=3, random_state=0),
    ]
)
def test_imbalanced_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", [SMOTECLS, LatentNoiseFilter, SPVL])
def test_bad_parameters_are_named(kind):
    X, y, _ = planted(100)
    named = {"variant": "method", "random_state": "seed"}
    for name in kind().get_params():
        with pytest.raises(InputError, match=named.get(name, name)):
            kind(**{name: 1j}).fit_resample(X, y)


def test_the_largest_class_takes_no_threshold():
    with pytest.raises(InputError, match="'0', which is not a smaller class"):
        quick(keep_hard={0: 0.5}).fit_resample(*planted(200)[:2])


@pytest.mark.parametrize("variant", VARIANTS)
def test_output_is_the_kept_rows_then_blends_of_kept_neighbours(variant):
    X, y, _ = planted(800)
    sampler = quick(variant, keep_easy=0.9, keep_hard=0.5, k_neighbors=5, oversampler="smote")
    X_out, y_out = sampler.fit_resample(X, y)
    kept, origin = np.flatnonzero(sampler.inspection_["kept"]), sampler.provenance_
    assert (X_out[: len(kept)] == X[kept]).all()
    assert origin["parent_a"][: len(kept)].tolist() == kept.tolist()
    assert np.bincount(y_out).tolist() == [(y == 0).sum()] * 2

    a, b, weight = (origin[name][len(kept) :].to_numpy() for name in origin.columns[1:])
    assert X_out[len(kept) :] == pytest.approx(X[a] + weight[:, None] * (X[b] - X[a]))
    assert kstest(weight, "uniform").pvalue > 0.001
    parents = kept[y[kept] == 1]
    near = parents[NearestNeighbors(n_neighbors=5).fit(scale(X)[parents]).kneighbors()[1]]
    assert (near[np.searchsorted(parents, a)] == b[:, None]).any(axis=1).all()


def test_unfiltered_paper_rows_are_distributed_like_imbalanced_learns():
    X, y, _ = planted(6000, weights=[0.98])
    X = scale(X)
    ours = quick("paper", keep_easy=1, keep_hard=1).fit_resample(X, y)[0][len(X) :]
    theirs = SMOTE(random_state=0).fit_resample(X, y)[0][len(X) :]
    assert ours.mean(axis=0) == pytest.approx(theirs.mean(axis=0), abs=0.05)
    assert np.cov(ours.T) == pytest.approx(np.cov(theirs.T), abs=0.08)


def test_the_paper_variant_keeps_the_densest_90_and_60_percent():
    X, y, _ = planted(800)
    sampler = SMOTECLS(variant="paper", random_state=0)
    sampler.fit_resample(X, y)
    for group, share, centre in (("easy_minority", 0.9, (1, -1)), ("hard_minority", 0.6, (-1, -1))):
        rows = sampler.inspection_[sampler.inspection_["group"] == group]
        points = rows[["z1", "z2"]].to_numpy().T
        assert rows["density"].to_numpy() == pytest.approx(gaussian_kde(points)(points), rel=1e-4)
        assert rows["kept"].sum() == np.ceil(share * len(rows))
        assert rows["density"][rows["kept"]].min() > rows["density"][~rows["kept"]].max()
        assert points.mean(axis=1) == pytest.approx(centre, abs=0.6)


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_seed_fixes_the_rows_and_global_random_state_is_left_alone(variant):
    X, y, _ = planted(400)

    def states():
        numpy_state = np.random.get_state()  # noqa: NPY002
        return pickle.dumps(numpy_state), random.getstate(), torch.get_rng_state().tolist()

    before, threads = states(), torch.get_num_threads()
    first, again, other = (
        quick(variant, random_state=seed).fit_resample(X, y)[0] for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert states() == before and torch.get_num_threads() == threads


@pytest.mark.parametrize("variant", VARIANTS)
def test_units_do_not_matter(variant):
    X, y, _ = planted(500)
    plain, scaled = quick(variant), quick(variant)
    plain.fit_resample(X, y)
    scaled.fit_resample(X * 2.0 ** np.arange(-18, 18, 3), y)
    assert plain.provenance_.equals(scaled.provenance_)


def awkward_tables():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 3)), (np.arange(60) < 12).astype(int)
    return {
        "no hard rows": (X + 50 * y[:, None], y),
        "constant column": (np.c_[X, np.ones(60)], y),
        "identical rare rows": (np.where(y[:, None], 0.5, X), y),
        "few distinct rows": (rng.integers(2, size=(60, 2)) + 0.5, y),
        "one column": (X[:, :1], y),
        "two rare rows": (X, (np.arange(60) < 2).astype(int)),
        "five rare rows": (X, (np.arange(60) < 5).astype(int)),
        "five rows in all": (X[:5], np.array([0, 0, 0, 1, 1])),
        "wide": (rng.normal(size=(60, 120)), y),
    }


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", awkward_tables())
def test_awkward_tables_are_balanced(name, variant):
    X, y = awkward_tables()[name]
    sampler = quick(variant)
    X_out, y_out = sampler.fit_resample(X, y)
    assert (y_out == 1).sum() == (y == 0).sum() and np.isfinite(X_out).all()
    assert np.isfinite(sampler.inspection_[["z1", "z2", "density"]]).all(axis=None)
    assert sampler.inspection_["noise_score"].between(0, 1).all()


def test_identical_rows_share_their_fate():
    X, y, _ = planted(300)
    sampler = quick("paper", keep_easy=0.55, keep_hard=0.55)
    sampler.fit_resample(np.vstack([X, X]), np.tile(y, 2))
    first, second = sampler.inspection_["kept"].to_numpy().reshape(2, -1)
    assert (first == second).all() and not first.all()


def test_too_few_rows_get_a_message_naming_the_class():
    table = patients()
    X, y = table.drop(columns="outcome"), table["outcome"]
    with pytest.raises(InputError, match=r"'relapse' keeps 0 of"):
        quick(keep_easy=0, keep_hard=0).fit_resample(X, y)
    with pytest.raises(InputError, match="'lone' has only one row"):
        quick().fit_resample(X, y.mask(y.index == 3, "lone"))


def test_filtered_rows_can_stay_without_being_parents():
    X, y, _ = planted(500)
    sampler = quick(keep_hard=0.2, keep_filtered=True)
    X_out, y_out = sampler.fit_resample(X, y)
    assert (X_out[: len(X)] == X).all() and y_out.mean() == 0.5
    filtered = np.flatnonzero(~sampler.inspection_["kept"])
    parents = sampler.provenance_.query("synthetic")[["parent_a", "parent_b"]]
    assert len(filtered) and not np.isin(parents, filtered).any()


def test_focus_prefers_parents_of_little_doubt():
    X, y, _ = planted(800, rate=0, class_sep=0.7)
    doubts = []
    for sampler in (quick(oversampler="smote", focus=0), quick(oversampler="smote")):
        sampler.fit_resample(X, y)
        parents = sampler.provenance_.query("synthetic")["parent_a"]
        doubts.append(sampler.inspection_["noise_score"][parents].mean())
    assert doubts[1] < 0.7 * doubts[0]


def test_borderline_parents_are_imbalanced_learns_danger_rows():
    X, y, _ = planted(1500, rate=0, class_sep=0.8)
    X = scale(X)
    sampler = quick(oversampler="borderline", keep_easy=1, keep_hard=1)
    sampler.fit_resample(X, y)
    reference = BorderlineSMOTE(random_state=0)
    reference.fit_resample(X, y)
    danger = set(reference.in_danger_indices[1])
    assert set(sampler.provenance_.query("synthetic")["parent_a"]) == danger


def test_adasyn_draws_in_proportion_to_foreign_neighbours():
    X, y, _ = planted(4000, rate=0, class_sep=0.8, weights=[0.98])
    sampler = quick(oversampler="adasyn", keep_easy=1, keep_hard=1)
    sampler.fit_resample(X, y)
    foreign = (y[NearestNeighbors().fit(scale(X)).kneighbors()[1]] == 0).sum(axis=1)[y == 1]
    draws = np.bincount(sampler.provenance_.query("synthetic")["parent_a"], minlength=len(y))
    assert np.corrcoef(draws[y == 1], foreign)[0, 1] > 0.9


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("ablation", ["no_disentanglement", "no_difficulty", "no_group_filter"])
def test_ablations_filter_the_whole_minority_at_one_threshold(ablation, variant):
    X, y, _ = planted(400)
    sampler = quick(variant, ablation=ablation, keep_hard=0.6)
    sampler.fit_resample(X, y)
    rare = sampler.inspection_[y == 1]
    assert rare["kept"].sum() == np.ceil(0.6 * len(rare))
    assert rare["density"][rare["kept"]].min() > rare["density"][~rare["kept"]].max()


def test_custom_centres_move_the_clouds():
    X, y, _ = planted(400, rate=0)
    sampler = quick(prior=np.array([[5, 5], [5, -5], [-5, -5], [-5, 5]]), latent_size=3)
    sampler.fit_resample(X, y)
    common = sampler.inspection_.query("group == 'easy_majority'")[["z1", "z2", "z3"]]
    assert common.median().tolist() == pytest.approx([5, 5, 0], abs=0.5)


class TestSeveralClasses:
    table = four_classes()
    X, y = table.drop(columns="label"), table["label"]

    def test_each_class_has_thresholds_of_its_own(self):
        sampler = quick(keep_easy={"mid": 0.5, "tiny": 0}, keep_hard=1, sampling_strategy=0.2)
        sizes = sampler.fit_resample(self.X, self.y)[1].value_counts()
        removed = (~sampler.inspection_["kept"]).groupby(self.y).sum()
        assert removed["mid"] > 20 and removed["big"] == removed["tiny"] == 0
        assert sizes.to_dict() == {
            "big": 300, "mid": max(60, 90 - removed["mid"]), "small": 60, "tiny": 60
        }  # fmt: skip
        assert set(sampler.inspections_) == {"mid", "small", "tiny"}
        for label, shown_as in {"mid": "mid", "small": "small", "big": "tiny"}.items():
            own = self.y == label
            assert sampler.inspection_[own].equals(sampler.inspections_[shown_as][own])

    @pytest.mark.parametrize("strategy", [{"small": 100}, lambda y: {"small": 100}])
    def test_only_targeted_classes_are_filtered(self, strategy):
        sampler = quick(keep_easy=0.5, sampling_strategy=strategy)
        sizes = sampler.fit_resample(self.X, self.y)[1].value_counts()
        assert sizes.to_dict() == {"big": 300, "mid": 90, "small": 100, "tiny": 4}

    def test_an_unknown_class_is_refused(self):
        with pytest.raises(InputError, match="'huge'"):
            quick(keep_hard={"huge": 0.5}).fit_resample(self.X, self.y)


def test_unlabelled_rows_pass_through():
    table = patients()
    y = table["outcome"].mask(table.index < 5)
    sampler = quick()
    X_out, y_out = sampler.fit_resample(table.drop(columns="outcome"), y)
    pd.testing.assert_frame_equal(X_out[:5], table.drop(columns="outcome")[:5])
    assert y_out.isna().sum() == sampler.inspection_["group"].isna().sum() == 5
    assert (y[sampler.provenance_.query("synthetic")["parent_b"]] == "relapse").all()


def test_pipelines_and_grid_search():
    X, y, _ = planted(500, rate=0)
    for steps, name in (
        ([quick()], "smotecls"),
        ([LatentNoiseFilter(steps=30, random_state=0), SMOTE(random_state=0)], "latentnoisefilter"),
    ):
        pipeline = make_pipeline(*steps, LogisticRegression())
        grid = {f"{name}__keep_hard": [0.5, "auto"]}
        search = GridSearchCV(pipeline, grid, scoring="roc_auc", cv=2, error_score="raise")
        assert search.fit(X, y).best_score_ > 0.85


def test_repeated_column_names_come_back():
    X, y, _ = planted(300)
    frame = pd.DataFrame(X[:, :3], columns=["a", "a", "b"])
    X_out, _ = SMOTECLS(keep_easy=1, keep_hard=1, steps=3).fit_resample(frame, y)
    pd.testing.assert_frame_equal(X_out[: len(frame)], frame)
