"""Each fault that a plain SMOTE has with real tables, and the right value."""

import numpy as np
import pandas as pd
import pytest

from smotecls_core.synthesis.blending import blend
from tests.tables.pipeline import between, csv_column, features_of, oversample, rng

N = 60


def frame(**columns):
    return pd.DataFrame({"noise": rng().normal(size=N), **columns})


def test_a_blended_cell_is_the_nearest_one_that_its_column_holds():
    X = rng().normal(size=(N, 3))
    out, a, b, weight = oversample(X)
    on_the_line = X[a] + weight[:, None] * (X[b] - X[a])
    closest = np.abs(on_the_line[:, None] - X).argmin(axis=1)
    np.testing.assert_array_equal(out[N:], np.take_along_axis(X, closest, axis=0))


@pytest.mark.parametrize(
    "cells",
    [
        ["$1,000.10", "$3,000.30", " $1,900.5"],
        ["10-FEB-23", "20-Feb-23", "14-feb-23"],
        [str(2**60 + 1), str(2**60 + 5), str(2**60 + 3)],
    ],
)
def test_a_blended_cell_keeps_its_spelling(cells):
    assert between(features_of(csv_column(cells)), 0, 1, 0.5).cells["x"].tolist() == cells[2:]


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
    new = blend(features, np.array([0, 0]), np.array([1, 1]), np.array([0.9, 0.1]))
    assert new.cells["x"].tolist() == ["N/A", "1.5"]


def test_half_ones_stay_half_ones():
    out, *_ = oversample(frame(flag=np.arange(N) % 2), count=5_000)
    assert set(out["flag"]) == {0, 1}
    assert out["flag"][N:].mean() == pytest.approx(0.5, abs=0.03)


def test_small_unsigned_integers_do_not_wrap():
    X = rng().integers(100, 120, size=(N, 3), dtype=np.uint8)
    out, a, b, _ = oversample(X)
    assert out.dtype == np.uint8
    assert ((np.minimum(X[a], X[b]) <= out[N:]) & (out[N:] <= np.maximum(X[a], X[b]))).all()


def test_no_new_rows():
    X = frame(town=["a", "b"] * 30)
    pd.testing.assert_frame_equal(oversample(X, count=0)[0], X)
