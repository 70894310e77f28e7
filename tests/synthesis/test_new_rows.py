"""New rows are made of real cells, copy no real row, and leave no part of their class out."""

import numpy as np
import pandas as pd
import pytest

from smotecls_core import DFBS, SMOTECLS, SPVL, DeepSMOTE
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.synthesis import crossover
from smotecls_core.synthesis.report import report_new_rows
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from tests.data import planted

ALL_KEPT = {"keep_easy": 1, "keep_hard": 1, "random_state": 0}


def new_rows(sampler, X, y):
    out, origin = sampler.fit_resample(X, y)[0], sampler.provenance_
    return out[origin["synthetic"].to_numpy()], origin[origin["synthetic"]]


def staff(rows=1500):
    """Young leavers are easy to tell, and older ones are not. Leavers often skip the survey."""
    rng = np.random.default_rng(0)
    left = rng.random(rows) < 0.12
    young = left & (rng.random(rows) < 0.75)
    X = pd.DataFrame(
        {
            "staff_id": [f"S{number}" for number in range(rows)],
            "age": np.where(young, rng.integers(20, 30, rows), rng.integers(28, 62, rows)),
            "pay": 500 * (rng.normal(90, 12, rows) - 20 * young).round(),
            "survey": np.where(rng.random(rows) < 0.1 + 0.3 * left, np.nan, rng.random(rows)),
            "hours": rng.normal(40, 4, rows).round(1),
            "site": rng.choice(["north", "south", "west"], rows, p=[0.7, 0.18, 0.12]),
            "children": rng.random(rows) < 0.4 - 0.33 * young,
        }
    )
    return X, left


def test_crossover_takes_each_cell_from_a_parent_and_says_how_many():
    X, y, _ = planted(800)
    new, origin = new_rows(SMOTECLS(random_state=0), X, y)
    from_a, from_b = new == X[origin["parent_a"]], new == X[origin["parent_b"]]
    assert (from_a ^ from_b).all()
    np.testing.assert_allclose(origin["weight"], from_b.mean(axis=1))
    assert origin["weight"].between(0, 1, inclusive="neither").all()


@pytest.mark.parametrize("oversampler", ["crossover", "smote"])
def test_carried_cells_are_the_nearer_parent_s(oversampler):
    X, y = staff()
    new, origin = new_rows(SMOTECLS(oversampler=oversampler, **ALL_KEPT), X, y)
    nearer = np.where(origin["weight"] > 0.5, origin["parent_b"], origin["parent_a"])
    assert new["staff_id"].tolist() == X["staff_id"][nearer].tolist()


def test_an_interpolated_cell_is_the_nearest_that_its_column_holds_as_spelled_there():
    X, y, _ = planted(300, n_redundant=0)
    X = X[:, :4].round(2)
    text = pd.DataFrame(X).map("${:.2f}".format)
    new, origin = new_rows(SMOTECLS(oversampler="smote", **ALL_KEPT), text, y)
    weight = origin[["weight"]].to_numpy()
    on_the_line = X[origin["parent_a"]] * (1 - weight) + X[origin["parent_b"]] * weight
    closest = np.abs(on_the_line[:, None] - X).argmin(axis=1)
    assert new.to_numpy().tolist() == np.take_along_axis(text.to_numpy(), closest, 0).tolist()


def shift(new, real):
    return ((new.mean(numeric_only=True) - real.mean(numeric_only=True))
            / real.std(numeric_only=True)).abs().max()  # fmt: skip


def test_focus_runs_from_all_rare_rows_to_the_clearest():
    X, y = staff()
    shifts = [shift(new_rows(SMOTECLS(focus=f, **ALL_KEPT), X, y)[0], X[y]) for f in (0, 4, 20)]
    assert shifts[0] < 0.1 < shifts[1] < shifts[2]


@pytest.mark.parametrize("most_screened", [20_000, 400])
def test_subgroups_and_gaps_keep_their_share(most_screened, monkeypatch):
    monkeypatch.setattr(crossover, "_MOST_SCREENED_ROWS", most_screened)
    X, y = staff()
    new, origin = new_rows(SMOTECLS(**ALL_KEPT), X, y)
    for segment in ("age >= 40", "pay >= 45000", "children", "site == 'south'"):
        assert new.eval(segment).mean() >= X[y].eval(segment).mean() / 2 >= 0.05
    assert new["survey"].isna().mean() == pytest.approx(X["survey"][y].isna().mean(), abs=0.03)
    assert origin["parent_a"].nunique() > 0.9 * y.sum()


@pytest.mark.parametrize("kind", [SPVL, DeepSMOTE, DFBS])
def test_decoded_rows_keep_levels_gaps_and_ends(kind):
    X, y = staff()
    new, real = new_rows(kind(steps=60, random_state=0), X, y)[0], X[y]
    for part in ("site == 'west'", "children", "survey != survey", f"age == {real.age.min()}"):
        assert new.eval(part).mean() == pytest.approx(real.eval(part).mean(), abs=0.03)
    assert shift(new, real) < 0.1


@pytest.mark.parametrize(
    "sampler",
    [
        SMOTECLS(**ALL_KEPT),
        SMOTECLS(oversampler="smote", **ALL_KEPT),
        SPVL(steps=60, random_state=0),
    ],
)
def test_a_table_of_categories_gets_no_copies(sampler):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.choice(list("abcd"), (600, 6)), columns=list("uvwxyz"))
    y = (X["u"] == "a") & (rng.random(600) < 0.5)
    new, _ = new_rows(sampler, X, y)
    assert len(new.merge(X.drop_duplicates())) < 0.01 * len(new)


def test_copies_stay_where_avoiding_them_would_bend_the_class():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"age": rng.integers(400, size=3000), "flag": rng.random(3000) < 0.1})
    y = rng.random(3000) < 0.1
    assert shift(new_rows(SMOTECLS(oversampler="smote", focus=0, **ALL_KEPT), X, y)[0], X[y]) < 0.15


def test_the_report_agrees_with_the_rows():
    X, y = staff()
    X["days"] = X["hours"] / 8
    container = Container.of(X, y)
    settings = Settings(keep_easy=1, keep_hard=1, focus=12)
    resampling = learn(Dataset.of(container.features, container.labels), settings).resample(
        settings
    )
    new, (report,) = resampling.new.cells, report_new_rows(resampling).values()
    assert report.shifts["shift"].abs().iloc[0] == pytest.approx(shift(new, X[y]))
    name, _, low, _, high = report.segments["segment"][0].split()
    shares = [rows[name].between(float(low), float(high)).mean() for rows in (X[y], new)]
    assert report.segments.loc[0, ["real", "new"]].tolist() == pytest.approx(shares)
    assert report.lines()[-1].endswith("keep 1 of 1 rules, and 0.0% are copies of a real row.")


def test_likely_wrong_rows_that_stay_count_for_less_as_parents():
    X, y, wrong = planted(3000, class_sep=0.5, n_clusters_per_class=1)

    def share_of_wrong_parents(focus):
        sampler = SMOTECLS(keep_easy=1, keep_hard=1, focus=focus, random_state=0)
        sampler.fit_resample(X, y)
        parents = sampler.provenance_.query("synthetic")[["parent_a", "parent_b"]]
        return wrong[parents.to_numpy()].mean()

    assert share_of_wrong_parents(0) == pytest.approx(1 / 3, abs=0.04)
    assert share_of_wrong_parents(None) < 0.14


def test_a_total_stays_near_its_rough_product():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(
        {"months": rng.integers(1, 72, 600), "fee": rng.uniform(20, 110, 600).round(2)}
    )
    X["total"] = (X["months"] * X["fee"] * rng.normal(1, 0.04, 600)).round(2)
    X[["a", "b"]] = rng.lognormal(size=(600, 2)).round(2)
    sampler = SMOTECLS(**ALL_KEPT)
    new = new_rows(sampler, X, (X["a"] > 2.5).to_numpy())[0]
    assert next(iter(sampler.links_)) == "total is about months × fee"
    assert new.eval("total / months / fee").between(0.85, 1.15).all()
