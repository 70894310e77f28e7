import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from smotecls_core import InputError
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.leaks import find_leaks
from smotecls_core.tables.datasets.splits import set_aside, split_folds
from smotecls_core.tables.datasets.ties import Ties, guess_group


def parsed(X, y, group=None, time=None):
    container = Container.of(X, y)
    ties = Ties.of(container.features, group, time)
    return Dataset.of(container.features, container.labels), ties


@st.composite
def visits(draw):
    """Twins under other IDs and labels, unequal groups spelled two ways, tied days, no labels."""
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    rows = draw(st.integers(150, 300))
    table = pd.DataFrame(rng.normal(size=(rows, 2)).round(4), columns=["a", "b"])
    table.loc[rng.random(rows) < 0.1, "b"] = np.nan
    copies = draw(st.integers(0, 30))
    table.iloc[:copies] = table.iloc[rng.integers(copies, rows, copies)].to_numpy()
    label = rng.choice(["common", "rare", "mid", ""], rows, p=[0.55, 0.2, 0.2, 0.05])
    person = (rng.random(rows) ** 1.5 * draw(st.integers(60, 200))).astype(int)
    day = rng.integers(0, draw(st.integers(10, 400)), rows)
    return table.assign(label=label, person=person, day=day)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(visits(), st.booleans(), st.booleans(), st.integers(0, 99))
def test_no_group_twin_or_later_row_crosses_a_split(table, grouped, timed, seed):
    group = pd.Series([f"P{n}" if at % 2 else f" p{n}" for at, n in enumerate(table["person"])])
    dates = (pd.Timestamp("2023-01-13") + pd.to_timedelta(table["day"], "D")).dt.strftime(
        "%d/%m/%Y"
    )
    assume(not timed or (dates.str[:2].astype(int) > 12).any())
    dataset, ties = parsed(
        table[["a", "b"]], table["label"], group if grouped else None, dates if timed else None
    )
    aside = set_aside(dataset, 0.2, ties, seed)
    rest = np.setdiff1d(table.index, [*aside.test_positions, *aside.barred_positions])
    folds = [[dataset.positions[side] for side in s] for s in split_folds(dataset, 3, ties, seed)]

    assert set(aside.train.positions) == set(rest) - set(table.query("label == ''").index)
    assert not len(aside.barred_positions) or (grouped and timed)
    for train, test in [(rest, aside.test_positions), *folds]:
        train, test = table.iloc[train], table.iloc[test]
        assert train.merge(test, on=["a", "b", "day"] if timed else ["a", "b"]).empty
        assert not grouped or set(train["person"]).isdisjoint(test["person"])
        assert not timed or train["day"].max() < test["day"].min()
    if not timed:
        assert sorted(np.concatenate([test for _, test in folds])) == sorted(dataset.positions)


@pytest.mark.parametrize("groups", [8, 50, 2000])
def test_unequal_groups_still_give_the_share_asked_for(groups):
    rng = np.random.default_rng(0)
    sizes = np.maximum(1, 600 // np.arange(1, groups + 1))
    site = pd.Series(np.repeat(np.arange(groups), sizes))
    dataset, ties = parsed(rng.normal(size=(len(site), 2)), rng.random(len(site)) < 0.15, site)
    tests = [set_aside(dataset, 0.2, ties, seed).test_positions for seed in range(5)]
    assert len({tuple(test) for test in tests}) > 1
    for test in tests:
        assert len(test) / len(site) == pytest.approx(0.2, abs=0.03)
        assert dataset.codes[test].mean() == pytest.approx(0.15, abs=0.05)


def test_the_common_patterns_of_a_coarse_table_are_not_taken_for_copies():
    rng = np.random.default_rng(0)
    dataset, ties = parsed(rng.integers(0, 2, (500, 2)), rng.random(500) < 0.2)
    assert [len(test) for _, test in split_folds(dataset, 5, ties, 0)] == [100] * 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": pd.Series(np.arange(60) // 10)}, "too few groups"),
        ({"time": pd.Series(np.arange(60), name="t")}, "too few periods"),
        ({"time": pd.Series(["soon", "later"] * 30, name="t")}, "'t' does not hold dates"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(options, message):
    with pytest.raises(InputError, match=message):
        dataset, ties = parsed(np.arange(60.0)[:, None] / 7, np.arange(60) < 10, **options)
        set_aside(dataset, 0.2, ties, 0)


@pytest.mark.parametrize(
    ("name", "values", "is_group"),
    [
        ("patient_nbr", np.arange(400) // 3, True),
        ("subject", np.arange(400) // 20, True),
        ("who", [f"P{n // 2:04}" for n in range(400)], True),
        ("loanID", np.arange(400) // 4, True),
        ("patient_id", np.arange(400), False),
        ("patient_id", ["", "NA"] * 100 + [f"{n}" for n in range(200)], False),
        ("store_id", np.arange(400) % 12, False),
        ("age", np.arange(400) % 70, False),
        ("diagnosis", [f"{'EFG'[n % 3]}{100 + n % 90}" for n in range(400)], False),
    ],
)
def test_only_an_id_that_repeats_is_guessed_as_the_group(name, values, is_group):
    assert guess_group(pd.DataFrame({name: values})) == (name if is_group else None)


def test_what_gives_the_label_away_is_named_and_a_strong_feature_is_not():
    rng = np.random.default_rng(0)
    y = rng.random(1000) < 0.1
    kind = rng.integers(0, 3, 1000)
    honest = pd.DataFrame({"strong": rng.normal(2.5 * y), "smoker": rng.random(1000) < 0.2 + y / 2})

    def named(**columns):
        return [leak.columns for leak in find_leaks(parsed(honest.assign(**columns), y)[0])]

    assert named() == []
    assert named(recovered=y * rng.normal(size=1000)) == [("recovered",)]
    assert named(closed=np.where(y, np.nan, rng.normal(size=1000))) == [("closed",)]
    assert named(status=np.where(y, "lost", np.array(["a", "b", "c"])[kind])) == [("status",)]
    assert named(**{f"f{k}": y & (kind == k) for k in range(3)}) == [("f0", "f1", "f2")]
    assert named(**{f"g{k}": ~y & (kind == k) for k in range(3)}) == [("g0", "g1", "g2")]
