"""Each fault that a plain SMOTE has with real tables, and the right value."""

import numpy as np
import pandas as pd
import pytest

from smotecls_core.synthesis.blending import blend
from smotecls_core.tables.columns.features import read_features
from tests.tables.pipeline import between, csv_column, features_of, oversample, rng

N = 60


def frame(**columns):
    return pd.DataFrame({"noise": rng().normal(size=N), **columns})


def test_floats_lie_on_the_line_between_the_parents():
    X = rng().normal(size=(N, 3))
    out, a, b, weight = oversample(X)
    np.testing.assert_allclose(out[N:], X[a] + weight[:, None] * (X[b] - X[a]), atol=1e-12)


def test_strings_and_ids_come_from_the_nearer_parent():
    X = frame(town=rng().choice(["a", "b", "c"], N), id=rng().choice(10**6, N, replace=False))
    out, a, b, weight = oversample(X)
    nearer = X.iloc[np.where(weight > 0.5, b, a)]
    assert out[["town", "id"]][N:].to_numpy().tolist() == nearer[["town", "id"]].to_numpy().tolist()


def test_one_hot_rows_have_exactly_one_set():
    out, *_ = oversample(np.eye(4)[rng().integers(4, size=N)])
    assert (np.sort(out, axis=1) == [0, 0, 0, 1]).all()


def test_gaps_appear_only_where_a_parent_has_one():
    X = rng().normal(size=(N, 2))
    X[:10, 0] = np.nan
    out, a, b, weight = oversample(X)
    np.testing.assert_array_equal(np.isnan(out[N:]), np.isnan(X[np.where(weight > 0.5, b, a)]))


def test_a_gap_is_spelled_like_the_parent_s():
    features = features_of(csv_column(["1.5", "N/A", "2.5"]))
    new = blend(features, np.array([0, 0]), np.array([1, 1]), np.array([0.9, 0.1]), rng())
    assert new.cells["x"].tolist() == ["N/A", "1.5"]


def test_half_ones_stay_half_ones():
    out, *_ = oversample(frame(flag=np.arange(N) % 2), count=5_000)
    assert set(out["flag"]) == {0, 1}
    assert out["flag"][N:].mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("values", [[3, 4], [10, 20, 50] * 5, [2**60, 2**60 + 1]])
def test_rounding_is_unbiased(values):
    features, count = read_features(pd.DataFrame({"x": values})), 4_000
    new = blend(features, np.zeros(count, int), np.ones(count, int), np.full(count, 0.3), rng())
    assert set(new.cells["x"]) == set(values[:2])
    assert (new.cells["x"] == values[1]).mean() == pytest.approx(0.3, abs=0.03)


def test_small_unsigned_integers_do_not_wrap():
    X = rng().integers(100, 120, size=(N, 3), dtype=np.uint8)
    out, a, b, _ = oversample(X)
    assert out.dtype == np.uint8
    assert ((np.minimum(X[a], X[b]) <= out[N:]) & (out[N:] <= np.maximum(X[a], X[b]))).all()


@pytest.mark.parametrize(("dtype", "start"), [("int64", 2**60), ("uint64", 2**64 - 99)])
def test_huge_integers_beside_floats_are_exact(dtype, start):
    big = [start + int(step) for step in rng().integers(99, size=N)]
    out, a, b, weight = oversample(frame(big=np.array(big, dtype=dtype)))
    assert out["big"][:N].tolist() == big
    for value, first, second, share in zip(out["big"][N:].tolist(), a, b, weight, strict=True):
        assert abs((value - big[first]) - share * (big[second] - big[first])) < 1


def test_huge_integers_in_text_are_exact():
    features = features_of(csv_column([2**60 + 1, 2**60 + 5]))
    assert between(features, 0, 1, 0.5).cells["x"][0] == str(2**60 + 3)


def test_integer_codes_get_no_unseen_value():
    out, *_ = oversample(frame(x=rng().choice([101, 205, 930], N)))
    assert set(out["x"]) == {101, 205, 930}


def test_whole_floats_stay_whole_unless_made_continuous():
    X = frame(x=rng().integers(500, size=N).astype(float))
    assert (oversample(X)[0]["x"] % 1 == 0).all()
    assert (oversample(X, roles={"x": "continuous"})[0]["x"] % 1 != 0).any()


def test_local_days_stay_midnights_across_daylight_saving():
    out, *_ = oversample(frame(day=pd.date_range("2024-03-01", periods=N, tz="Europe/Oslo")))
    assert (out["day"].dt.hour == 0).all()


def test_no_new_rows():
    X = frame(town=["a", "b"] * 30)
    pd.testing.assert_frame_equal(oversample(X, count=0)[0], X)


@pytest.mark.parametrize(
    ("cells", "halfway"),
    [
        (["202311", "202403", "202207"], "202401"),
        (["23:30", "26:30", "0:15"], "25:00"),
        (["12:00:10", "38:00:20", "01:00:01"], "25:00:15"),
        ([" $-   ", " $3,000.50 ", " $12.25 ", " $7.00 "], "$1,500.25"),
        (["3.40E+01", "1.55E+03", "2.00E-01"], "7.92E+02"),
    ],
)
def test_months_durations_accounting_zeros_and_exponents(cells, halfway):
    weight = 0.6 if len(halfway) == 6 else 0.5  # months differ in length
    assert between(features_of(csv_column(cells)), 0, 1, weight).cells["x"].tolist() == [halfway]
