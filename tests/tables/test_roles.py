import datetime as dt

import numpy as np
import pandas as pd
import pytest

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.features import infer_roles, read_features, read_like
from smotecls_core.tables.files.reading import read_table
from tests.tables.pipeline import csv_column, features_of, rng

N = 240


@pytest.mark.parametrize(
    ("name", "cells", "role"),
    [
        ("x", rng().normal(size=N), "continuous"),
        ("income", rng().choice(10**6, N, replace=False), "integer"),
        ("paid", rng().choice(10**6, N, replace=False), "integer"),
        ("number of visits", rng().choice(10**4, N, replace=False), "integer"),
        ("x", rng().integers(9, size=N).astype(float), "integer"),
        ("id", rng().choice(10**6, N, replace=False), "carried"),
        *(
            (name, rng().choice(10**7, N, replace=False), "carried")
            for name in ("patient_nbr", "MRN", "EmployeeNumber", "cust_num", "badge_no")
        ),
        ("SK_ID_CURR", rng().choice(10**7, N, replace=False), "carried"),
        ("DAYS_ID_PUBLISH", rng().integers(500, size=N), "integer"),
        ("x", 500 + rng().choice(2 * N, N, replace=False), "carried"),
        ("x", np.sort(rng().choice(10**6, N, replace=False)), "carried"),
        ("income", np.sort(rng().lognormal(14, size=N).astype(int)), "integer"),
        ("education_num", rng().integers(16, size=N), "integer"),
        ("icd_code", ["250.10", "008.45"] * (N // 2), "category"),
        ("x", ["1", "1,2", "2,3"] * (N // 3), "category"),
        ("x", [dt.time(8), dt.time(9, 30)] * (N // 2), "date"),
        ("customerID", [f"C-{i}" for i in range(N)], "carried"),
        ("Unnamed: 0", rng().choice(3 * N, N, replace=False), "carried"),
        ("x", np.arange(1, N + 1), "carried"),
        ("x", rng().permutation(N), "carried"),
        ("note", [f"call back on day {i // 4 * 3 + i % 3}" for i in range(N)], "carried"),
        ("x", [""] * N, "carried"),
        ("store_id", rng().integers(9, size=N), "category"),
        ("x", ["00501", "10001"] * (N // 2), "category"),
        ("x", ["NA", "DE", "FR"] * (N // 3), "category"),
        ("x", ["F", "M"] * (N // 2), "category"),
        ("x", ["0", "1", "2", "3+"] * (N // 4), "category"),
        ("x", ["10-19", "20-29", "30-39"] * (N // 3), "category"),
        ("x", ["2010-11", "2011-12", "2012-13"] * (N // 3), "category"),
        ("x", pd.Categorical([1, 2, 3] * (N // 3)), "category"),
        ("x", ["1.5", " ", "N/A", "2"] * (N // 4), "continuous"),
        ("x", ["Yes", "no ", "", "N/A"] * (N // 4), "boolean"),
        ("x", [0.0, 1.0, np.nan] * (N // 3), "boolean"),
        ("x", pd.date_range("2024-01-01", periods=N), "date"),
        ("x", [20240131, 20240229] * (N // 2), "date"),
    ],
)
def test_inferred_role(name, cells, role):
    assert infer_roles(pd.DataFrame({name: cells, "other": rng(1).random(N)}))[name] == role


@pytest.mark.parametrize(
    ("separator", "cells", "numbers"),
    [
        (",", ["1.50", "2.70", "N/A"], [1.5, 2.7, np.nan]),
        (",", ["1.0", "5.0"], [1, 5]),
        (",", ["-0.25", "0.25", "3"], [-0.25, 0.25, 3]),
        (",", [" 10 ", "20"], [10, 20]),
        (",", ["1,000", "3,000", "12"], [1000, 3000, 12]),
        (",", ["$1,000.10", "$3,000,000.30"], [1000.1, 3000000.3]),
        (",", ["(1.50)", "(2.70)", "1.00"], [-1.5, -2.7, 1]),
        (",", [" $-   ", " $3,000.50 ", " $12.25 ", " $7.00 "], [0, 3000.5, 12.25, 7]),
        (",", ["10 kg", "20 kg"], [10, 20]),
        (",", ["1 year", "2 years", "3 years"], [1, 2, 3]),
        (",", ["10%", "20%"], [10, 20]),
        (",", ["1e-05", "3e-05"], [1e-5, 3e-5]),
        (";", ["1,5", "2,7"], [1.5, 2.7]),
        (";", ["1.000,10 €", "3.000,30 €"], [1000.1, 3000.3]),
        (";", ["1\u00a0000,1", "3\u00a0000,3"], [1000.1, 3000.3]),
        (";", ["1.200", "1.400", *"12345"], [1200, 1400, 1, 2, 3, 4, 5]),
    ],
)
def test_numbers_are_read(separator, cells, numbers):
    features = features_of(csv_column(cells, separator=separator))
    np.testing.assert_array_equal(features.values("x"), numbers)


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("2024-01-30", "2024-02-05"),
        ("30.01.2024", "05.02.2024"),
        ("30/01/2024", "05/02/2024"),
        ("1/30/2024", "2/5/2024"),
        ("1/30/24 8:10", "2/5/24 8:20"),
        ("30 Jan 2024", "05 Feb 2024"),
        ("Jan 30, 2024", "Feb 5, 2024"),
        ("2024-01-30T10:00:02Z", "2024-02-05T10:00:04Z"),
        ("2024-01-30 10:00:02+02:00", "2024-02-05 10:00:04+02:00"),
        ("2024-01-30 10:00:00.002", "2024-02-05 10:00:00.004"),
        ("08:10", "10:20"),
        ("202311", "202403"),
        ("23:30", "26:30"),
    ],
)
def test_dates_are_read(first, last):
    features = features_of(csv_column([first, last, ""]))
    assert features.values("x")[0] < features.values("x")[1]
    assert features.values("x").isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("data", "message", "role", "remedy"),
    [
        (csv_column(["01/02/2024", "03/04/2024"]), "line 2.*day or the month", "date", "category"),
        (csv_column(["7", "1.234"], separator=";"), "line 3.*thousands", "continuous", "integer"),
        (csv_column([*range(50, 99), "ten"]), "'ten' in line 51", "integer", "category"),
        (
            csv_column([f"{n}{'.,'[n % 3 == 0]}5" for n in range(1, 60)]),
            "'3,5'",
            "continuous",
            "carried",
        ),
        (
            csv_column([*(f"2024-01-{n}" for n in range(10, 31)), "13/02/2024", "14/02/2024"]),
            "line 23",
            "date",
            "category",
        ),
        (csv_column(["1.5", "-inf"]), "line 3.*infinite", "continuous", "carried"),
    ],
)
def test_a_doubtful_column_is_shown_but_refused_until_corrected(data, message, role, remedy):
    table = read_table(data, "t.csv")
    assert infer_roles(table.cells, table)["x"] == role
    with pytest.raises(InputError, match=f"Column 'x'.*{message}"):
        features_of(data)
    assert features_of(data, {"x": remedy}).roles["x"] == remedy


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"nope": "integer"}, "no feature column 'nope'"),
        ({"size": "huge"}, "Choose one of continuous"),
        ({"size": "integer"}, "'size' has '1.5'.*not a whole number"),
        ({"town": "continuous"}, "'town' has 'a'.*not a number"),
        ({"town": "date"}, "'town' has 'a'.*not a date"),
        ({"town": "boolean"}, "'town'.*3 values"),
        ({"size": "carried", "town": "carried"}, "no usable feature"),
    ],
)
def test_impossible_roles_are_refused(roles, message):
    with pytest.raises(InputError, match=message):
        read_features(pd.DataFrame({"size": [1.5, 2, 3, 4], "town": list("abca")}), roles)


def test_ids_and_constants_alone_are_no_usable_feature():
    with pytest.raises(InputError, match=r"no usable feature.*'id'"):
        read_features(pd.DataFrame({"id": range(30), "same": 1.5}))


def dummies(**options):
    levels = pd.DataFrame(rng().integers(4, size=(N, 3)), columns=list("abc")).astype(str)
    return pd.get_dummies(levels, **options)


@pytest.mark.parametrize("drop_first", [False, True])
@pytest.mark.parametrize("named", [False, True])
def test_adjacent_blocks_are_told_apart(drop_first, named):
    cells = dummies(drop_first=drop_first)
    features = read_features(cells if named else pd.DataFrame(cells.to_numpy(float)))
    blocks = [list(block.columns) for block in features.schema.blocks]
    assert blocks == np.arange(cells.shape[1]).reshape(3, 4 - drop_first).tolist()
    assert read_features(features.cells, features.roles).schema.blocks == features.schema.blocks


def test_unrelated_booleans_are_no_block_even_if_they_never_meet():
    cells = pd.DataFrame(rng().random((N, 3)) < 0.4, columns=["has_car", "has_dog", "has_job"])
    cells["smokes"], cells["dives"] = np.arange(N) < 5, np.arange(N) > N - 5
    assert set(infer_roles(cells).values()) == {"boolean"}


def test_a_file_s_stray_spellings_are_merged_and_reported_and_python_s_are_not():
    cells = ["Café", "Café", " café", "Cafe\u0301", "Bar", ""]
    features = features_of(csv_column(cells))
    assert features.values("x").fillna("gap").tolist() == ["Café"] * 4 + ["Bar", "gap"]
    assert "' café' (1×) as 'Café'" in features.schema.notes[0]
    given = read_features(pd.DataFrame({"x": cells}), {"x": "category"})
    assert given.values("x").dropna().tolist() == cells[:-1] and not given.schema.notes


def test_spellings_that_are_each_common_stay_apart():
    cells = ["AA"] * 40 + ["Aa"] * 17 + ["aa"] * 3
    features = features_of(csv_column(cells))
    assert features.values("x").tolist() == cells and not features.schema.notes
    later = read_like(features.cells[-4:], features, exact=False)
    assert later.values("x").tolist() == cells[-4:]


def test_odd_content_still_gets_a_role():
    odd = {"nested": [{}, [1], [1]], "huge": [10**400, 1, 1], "broken": ["\ud800", "a", "a"]}
    assert set(infer_roles(pd.DataFrame(odd, dtype=object)).values()) == {"category"}


def test_long_columns_tell_ids_from_many_levels():
    numbers = pd.Series(rng().permutation(100_000))
    cells = pd.DataFrame({"a": "k" + numbers.astype(str), "b": "k" + (numbers // 4).astype(str)})
    assert infer_roles(cells) == {"a": "carried", "b": "category"}
