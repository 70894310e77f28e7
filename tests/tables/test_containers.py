import copy
import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.roles import MEASURED
from smotecls_core.tables.datasets.containers import Container, features_like
from smotecls_core.tables.datasets.encoding import Encoder
from tests.tables.pipeline import oversample, rng

N = 30
COUNTS = rng().integers(100, size=N)
GAPPY = pd.Series(COUNTS, dtype="Int64").mask(np.arange(N) < 4)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(GAPPY, "D")
WORDS = ["a", "b", None] * 10

ORDERED = {
    **{kind: GAPPY.astype(kind) for kind in ("Int8", "UInt64", "int32[pyarrow]", "float64")},
    **{kind: (GAPPY / 7).astype(kind) for kind in ("Float32", "float32", "double[pyarrow]")},
    "float16": pd.Series(COUNTS / 7, dtype="float16"),
    "huge with gaps": GAPPY + 2**60,
    "object integers": GAPPY.astype(object),
    "beyond 64 bits": pd.Series([10**25 + int(count) for count in COUNTS]),
    "decimals": pd.Series([Decimal(int(count)) / 4 for count in COUNTS]),
    "arrow decimals": pd.Series(
        [Decimal(int(count)) / 4 for count in COUNTS], dtype=pd.ArrowDtype(pa.decimal128(6, 2))
    ),
    "sparse": pd.Series(COUNTS / 7, dtype=pd.SparseDtype(float, 0)),
    "sparse integers": pd.Series(COUNTS, dtype=pd.SparseDtype(int, 0)),
    "days": DAYS,
    "nanoseconds": DAYS.dt.as_unit("ns") + pd.Timedelta(1, "ns"),
    "zoned": (DAYS + pd.Timedelta("5h")).dt.tz_localize("Asia/Tokyo"),
    "arrow timestamps": DAYS.astype("timestamp[us][pyarrow]"),
    "arrow dates": DAYS.astype("date32[pyarrow]"),
    "date objects": DAYS.dt.date,
    "times": pd.Series([dt.time(8), dt.time(9)] * 15),
    "periods": DAYS.dt.to_period("M"),
    "durations": pd.to_timedelta(GAPPY, "s"),
}
UNORDERED = {
    **{kind: pd.Series(WORDS, dtype=kind) for kind in ("str", "string", "object", "category")},
    **{kind: (GAPPY > 50).astype(kind) for kind in ("boolean", "bool[pyarrow]", "object")},
    "object words": pd.Series(WORDS, dtype=object),
    "bool": pd.Series(COUNTS > 50),
    "sparse bool": pd.Series(COUNTS > 50, dtype=pd.SparseDtype(bool, False)),
    "arrow text": pd.Series(WORDS, dtype=pd.ArrowDtype(pa.string())),
    "coded": pd.Series(pd.Categorical(COUNTS % 3 * 5, categories=[10, 5, 0, 99], ordered=True)),
    "intervals": pd.Series(pd.cut(COUNTS, 3)),
    "mixed": pd.Series([1, "a", 2.5] * 10),
    "tuples": pd.Series([(1, 2), (3,)] * 15),
    "bytes": pd.Series([b"\xff", b"a"] * 15),
}


@pytest.mark.parametrize("kind", [*ORDERED, *UNORDERED])
def test_every_dtype_makes_the_round_trip(kind):
    column = (ORDERED | UNORDERED)[kind]
    X = pd.DataFrame({"x": column, "noise": rng().normal(size=N)}).set_axis(range(N, 0, -1))
    before = X.copy()
    out, a, b = oversample(X, count=60)
    pd.testing.assert_frame_equal(X, before, check_exact=True)
    pd.testing.assert_frame_equal(out[:N], X.reset_index(drop=True), check_exact=True)
    real = column.tolist()
    for value, first, second in zip(out["x"][N:].tolist(), a, b, strict=True):
        parents = [cell for cell in (real[first], real[second]) if not pd.isna(cell)]
        if pd.isna(value):
            assert len(parents) < 2
        else:
            assert value in parents
    features = Container.of(X, np.arange(N) % 2).features
    assert (features.roles["x"] in MEASURED) == (kind in ORDERED)
    encoder = Encoder.fit(features)
    assert "x" in encoder.sources
    assert features.values("x").isna().tolist() == column.isna().tolist()
    np.testing.assert_array_equal(
        encoder.transform(features_like(X, features)), encoder.transform(features)
    )


def test_odd_and_repeated_names_are_kept():
    X = pd.DataFrame(rng().normal(size=(N, 3)), columns=[0, "a", "a"]).astype({0: "float32"})
    out, *_ = oversample(X)
    assert out.columns.equals(X.columns)
    assert out.dtypes.tolist() == X.dtypes.tolist()


@pytest.mark.parametrize(
    "wrap",
    [np.ndarray.tolist, np.asfortranarray, pd.DataFrame, sparse.csc_matrix, sparse.coo_array],
)
def test_every_container_gives_the_same_rows(wrap):
    X = np.column_stack([rng().normal(size=N), COUNTS, COUNTS % 2, np.arange(N)])
    out, *_ = oversample(wrap(X))
    assert type(out) is type(wrap(X))
    np.testing.assert_array_equal(out.toarray() if sparse.issparse(out) else out, oversample(X)[0])


@pytest.mark.parametrize("dtype", ["bool", "int16", "float32", "object", "U4", "S4", "M8[D]"])
def test_arrays_keep_their_dtype_and_are_left_alone(dtype):
    X = rng().integers(5, size=(N, 2)).astype(dtype)
    before = X.copy()
    out, *_ = oversample(X, roles={0: "category"})
    assert out.dtype == X.dtype
    assert set(out.ravel()) == set(X.ravel())
    np.testing.assert_array_equal(out[:N], before)
    np.testing.assert_array_equal(X, before)


def test_a_mixed_list_keeps_each_cell_s_type():
    out, *_ = oversample(
        [[2**60 + int(count), count / 7, "ab"[count % 2]] for count in COUNTS.tolist()]
    )
    assert {tuple(map(type, row)) for row in out} == {(int, float, str)}


@pytest.mark.parametrize(
    "wrap",
    [
        list,
        lambda y: np.array(y, dtype=np.int8),
        lambda y: np.array(y).astype(str)[:, None],
        lambda y: pd.Series(y, name="goal", dtype="category"),
        lambda y: pd.DataFrame({"goal": y}),
        lambda y: np.eye(3, dtype=int)[y],
    ],
)
def test_labels_keep_their_container(wrap):
    y = wrap([0, 1, 2, 1])
    container = Container.of(rng().normal(size=(4, 2)), copy.deepcopy(y))
    new = container.features.recombine(np.array([[2, 2]]))
    _, out = container.restore(np.array([0, 1, 3]), new, np.array([2]))
    assert repr(out) == repr(wrap([0, 1, 1, 2]))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.ones((20, 2)), np.linspace(0, 1, 20), "Unknown label type:"),
        (np.eye(4), np.ones((4, 3)), "Multilabel and multioutput targets are not supported."),
        (np.eye(4), [0, 1], "inconsistent"),
        (np.ones(4), [0, 1, 0, 1], "2D"),
        ([[1, 2], [3]], [0, 1], "equal length"),
        (np.array([[1.5], [np.inf]]), [0, 1], "Column '0' has 'inf' in row 1"),
        (sparse.csr_matrix((10**5, 10**4)), np.arange(10**5) % 2, "limit"),
    ],
)
def test_bad_input_is_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        Container.of(X, y)


@pytest.mark.parametrize("library", ["polars", "arrow"])
def test_other_frames_come_back_as_they_were(library):
    X = pl.DataFrame(
        {
            "big": [2**60 + 1, None, 2**60 + 3] * 10,
            "x": pl.Series([*(COUNTS[2:] / 7), None, np.nan], dtype=pl.Float32),
            "small": pl.Series(COUNTS, dtype=pl.UInt8),
            "word": WORDS,
            "level": pl.Series(WORDS, dtype=pl.Enum(["b", "a", "unused"])),
            "kind": pl.Series(WORDS, dtype=pl.Categorical),
            "day": [dt.date(9999, 12, 31), dt.date(2024, 1, 31), None] * 10,
            "tags": [["a"], [], None] * 10,
        }
    )
    y = pl.Series("goal", ["no", "yes"] * 15, dtype=pl.Categorical)
    given = (X, y) if library == "polars" else (X.to_arrow(), pa.chunked_array([y.to_arrow()]))
    container = Container.of(*given)
    new = container.features.recombine(np.full((1, X.width), N - 1))
    out = container.restore(np.arange(1, N), new, np.array([1]))
    assert list(map(type, out)) == list(map(type, given)) and out[0].schema == given[0].schema
    rows = [*range(1, N), N - 1]
    assert pl.DataFrame(out[0]).equals(X[rows]) and pl.Series(out[1]).to_list() == y[rows].to_list()
    assert container.features.roles["day"] == "date"
