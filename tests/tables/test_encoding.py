import numpy as np
import pandas as pd
import pytest

from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.datasets.containers import features_like
from smotecls_core.tables.datasets.encoding import MAX_SLOTS, Encoder
from tests.tables.pipeline import rng

N = 200


def encoded(cells):
    features = read_features(cells)
    return Encoder.fit(features).transform(features)


@pytest.fixture
def mixed():
    generator = rng()
    cells = pd.DataFrame(
        {
            "id": [f"r{i}" for i in range(N)],
            "size": np.where(np.arange(N) < 20, np.nan, generator.normal(size=N)),
            "visits": generator.integers(500, size=N),
            "big": 2**60 + generator.integers(500, size=N),
            "day": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(generator.integers(99, size=N), "D"),
            "member": generator.choice(["yes", "no"], N),
            "town": generator.choice([f"t{i}" for i in range(50)], N),
        }
    )
    return cells.join(pd.get_dummies(generator.choice(list("abc"), N), prefix="kind"))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e300, 0), (1e-300, 0), (1, 1e10)])
def test_units_do_not_matter(scale, offset):
    X = rng().normal(size=(N, 2))
    matrix = encoded(pd.DataFrame(X * scale + offset))
    np.testing.assert_allclose(matrix, (X - X.mean(axis=0)) / X.std(axis=0), atol=1e-4)
    assert matrix.dtype == np.float32
    assert matrix.flags.c_contiguous


def test_gaps_become_the_mean_with_a_flag_and_constants_zero():
    matrix = encoded(pd.DataFrame({"x": [1.5, np.nan, 3.5], "same": 7.5, "flag": [0, 1, 1]}))
    assert matrix.tolist() == [[-1, 0, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0]]


@pytest.mark.parametrize("wild", [-3.4e38, 99999])
def test_a_wild_value_leaves_the_others_their_scale(wild):
    x = rng().normal(size=200)
    column = encoded(pd.DataFrame({"x": [*x, wild]}))[:, 0]
    np.testing.assert_allclose(column[:-1], (x - x.mean()) / x.std(), atol=1e-4)
    assert 8 < column[-1] * np.sign(wild) < 15


def test_thousands_of_levels_take_few_columns():
    matrix = encoded(pd.DataFrame({"town": [f"t{i % 3000}" for i in range(12_000)]}))
    assert matrix.shape[1] == MAX_SLOTS
    assert (matrix.sum(axis=1) == 1).all()


def test_sources_name_each_matrix_column(mixed):
    sources = Encoder.fit(read_features(mixed)).sources
    assert set(sources) == set(mixed.columns) - {"id"}
    assert sources.count("town") == MAX_SLOTS


def test_other_rows_are_encoded_like_the_fitted_ones(mixed):
    features = read_features(mixed)
    encoder = Encoder.fit(features)
    other = mixed.iloc[30:33].assign(town=["unseen", *mixed["town"][31:33]])
    matrix, expected = (
        encoder.transform(features_like(other, features)),
        encoder.transform(features)[30:33],
    )
    expected[0, np.array(encoder.sources) == "town"] = 0
    np.testing.assert_array_equal(matrix, expected)
