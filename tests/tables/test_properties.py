"""Over mixed tables, real rows come back unchanged and new rows are valid."""

import csv
import datetime as dt
import io

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.datasets.encoding import Encoder
from smotecls_core.tables.files.reading import read_table
from tests.tables.pipeline import crossed, oversample, rng, written

ROWS, NEW = 12, 20
QUICK = settings(
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
WORDS = st.text('qxz ,;"\né', max_size=4).map("w{}".format)
DAYS = st.dates(dt.date(1900, 1, 1), dt.date(2200, 1, 1))

# A dtype and its cells.
TYPED = [
    ("float64", st.floats(allow_infinity=False)),
    ("float32", st.floats(allow_infinity=False, width=32)),
    ("uint8", st.integers(0, 255)),
    ("int64", st.integers(-(2**63), 2**63 - 1)),
    ("Int16", st.none() | st.integers(-99, 99)),
    (
        "datetime64[ns]",
        st.none() | st.datetimes(dt.datetime(1700, 1, 1), dt.datetime(2200, 1, 1)),
    ),
    ("boolean", st.none() | st.booleans()),
    ("str", st.none() | WORDS),
    ("category", st.sampled_from([1, 5, 9])),
]
WRITTEN = [
    st.integers(-(2**70), 2**70).map(str) | st.just(""),
    st.decimals(-999, 999, places=2).map(str) | st.just("N/A"),
    st.floats(-1e9, 1e9).map(repr),
    DAYS.map(str) | st.just(""),
    st.sampled_from(["Yes", "No", ""]),
    WORDS,
]


def columns_of(draw, cells):
    return [draw(st.lists(cell, min_size=ROWS, max_size=ROWS)) for cell in cells]


def assert_valid(value, parents):
    present = [parent for parent in parents if not pd.isna(parent)]
    if pd.isna(value):
        assert len(present) < 2
    else:
        assert value in present


@QUICK
@given(st.lists(st.sampled_from(TYPED), min_size=1, max_size=4), st.data())
def test_typed_tables(kinds, data):
    columns = columns_of(data.draw, [cells for _, cells in kinds])
    X = pd.DataFrame({at: pd.Series(columns[at], dtype=kind[0]) for at, kind in enumerate(kinds)})
    X["noise"] = rng().normal(size=ROWS)
    out, a, b = oversample(X, NEW)
    pd.testing.assert_frame_equal(out[:ROWS], X, check_exact=True)
    for at in range(len(kinds)):
        real = X[at].tolist()
        for value, first, second in zip(out[at][ROWS:].tolist(), a, b, strict=True):
            assert_valid(value, (real[first], real[second]))

    features = read_features(X)
    encoder = Encoder.fit(features)
    matrix = encoder.transform(features)
    assert np.isfinite(matrix).all()


@QUICK
@given(
    st.lists(st.sampled_from(WRITTEN), min_size=1, max_size=4), st.sampled_from(",;\t"), st.data()
)
def test_csv_files(kinds, separator, data):
    columns = [*columns_of(data.draw, kinds), np.arange(ROWS) / 4]
    source = io.StringIO()
    header = [f"c{at}" for at in range(len(columns))]
    csv.writer(source, delimiter=separator).writerows([header, *zip(*columns, strict=True)])
    table = read_table(source.getvalue().encode(), "t.txt")
    new, a, b = crossed(read_features(table.cells, table=table), NEW)

    text = written(table, table.suffix, new.cells).decode()
    assert text.startswith(source.getvalue())
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))[1:]
    for row, first, second in zip(rows[ROWS:], a, b, strict=True):
        assert all(
            cell in parents for cell, *parents in zip(row, rows[first], rows[second], strict=True)
        )
