"""Mixed tables go through every pair of formats, and other readers find the same cells."""

import csv
import datetime as dt
import gzip
import io
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smotecls_core.tables.files.loading import load_table
from smotecls_core.tables.files.reading import read_table
from smotecls_core.tables.files.writing import SUFFIXES
from tests.tables.pipeline import written
from tests.tables.test_properties import QUICK, WORDS, columns_of

CELLS = [
    st.integers(-(10**14), 10**14),
    st.integers(-(2**63), 2**63 - 1),
    st.floats(-1e9, 1e9).map(lambda number: float(f"{number:.15g}")),  # openpyxl cuts the rest
    st.dates(dt.date(1900, 3, 1)),
    st.sampled_from(["007", "1", "12", "+49301234567"]).map("0{}".format),
    st.sampled_from(["AA", "Aa", "aa ", "NA", "none", "1,2", "60E6"]),
    WORDS,
]
CLASSES = [[0, 1], ["none", "1", "2"], ["1.1", "1.10"], ["1", "1,000"], ["NA", "EU"], ["A", "a"]]


def as_delimited(rows, separator):
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(rows)
    return out.getvalue().encode()


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([str(c) if isinstance(c, int) and abs(c) > 1e15 else c for c in row])
    book.save(out := io.BytesIO())
    return out.getvalue()


def as_parquet(rows):
    columns = list(map(list, zip(*rows[1:], strict=True)))
    pq.write_table(pa.table(columns, rows[0]), out := io.BytesIO())
    return out.getvalue()


def as_json_lines(rows):
    records = (dict(zip(rows[0], row, strict=True)) for row in rows[1:])
    return "\n".join(json.dumps(record, default=str) for record in records).encode()


def as_arff(rows):
    lines = ["@relation r", *(f"@attribute {name} string" for name in rows[0]), "@data"]
    lines += [",".join("?" if c is None else repr(str(c)) for c in row) for row in rows[1:]]
    return "\n".join(lines).encode()


SAVERS = {
    "csv": lambda rows: as_delimited(rows, ","),
    "tsv.gz": lambda rows: gzip.compress(as_delimited(rows, "\t")),
    "xlsx": as_xlsx,
    "parquet": as_parquet,
    "jsonl": as_json_lines,
    "arff": as_arff,
}


def opened(data, suffix):
    if suffix == ".parquet":
        table = pq.read_table(io.BytesIO(data))
        return [table.column_names, *(list(row.values()) for row in table.to_pylist())]
    if suffix == ".xlsx":
        return list(openpyxl.load_workbook(io.BytesIO(data)).active.values)
    text = (gzip.decompress(data) if suffix.endswith(".gz") else data).decode()
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=",\t"["tsv" in suffix]))


def is_intact(cell, given):
    if given is None:
        return cell in (None, "")
    if isinstance(given, dt.date):
        return str(cell).removesuffix(" 00:00:00") == str(given)
    if isinstance(given, str):
        return str(cell) == given
    return Decimal(str(cell)) == Decimal(str(given))


@pytest.mark.parametrize("source", SAVERS)
@settings(QUICK, max_examples=12)
@given(st.lists(st.sampled_from(CELLS), min_size=2, max_size=5), st.data())
def test_labels_and_real_cells_survive_every_pair_of_formats(source, kinds, data):
    cells = [kind | st.none() for kind in kinds]
    columns = columns_of(data.draw, [*cells, st.sampled_from(data.draw(st.sampled_from(CLASSES)))])
    rows = [[f"c{at}" for at in range(len(columns))], *zip(*columns, strict=True)]
    table = read_table(SAVERS[source](rows), f"t.{source}")
    for suffix in SUFFIXES:
        for row, given_row in zip(opened(written(table, suffix), suffix), rows, strict=True):
            assert all(is_intact(*pair) for pair in zip(row, given_row, strict=True)), suffix
    assert len(read_table(written(table, ".xlsx"), "t").cells) == len(rows) - 1


@pytest.mark.parametrize("source", SAVERS)
def test_load_table_gives_the_classes_and_levels_that_the_file_has(source, tmp_path):
    rows = [["n", "town", "y"], [2**60 + 1, "Oslo", "none"], [None, "Oslo", "1"], [3, "oslo", "1"]]
    (tmp_path / "t").write_bytes(SAVERS[source]([*rows, [4, "Rome", " 1"], [5, "Rome", None]]))
    with pytest.warns(UserWarning, match="Merged in") as merges:
        X, y = load_table(tmp_path / "t", "y")
    assert len(merges) == 2
    assert X["town"].tolist() == ["Oslo"] * 3 + ["Rome"] * 2
    assert int(X["n"][0]) == 2**60 + 1 and pd.isna(X["n"][1])
    assert y.fillna("").tolist() == ["none", "1", "1", "1", ""]


def test_load_table_keeps_a_nominal_attribute_a_category(tmp_path):
    head = "@relation r\n@attribute ward {1,2,3}\n@attribute y {p,q}\n@data\n"
    (tmp_path / "t").write_text(head + "1,p\n3,q\n2,p\n")
    ward = load_table(tmp_path / "t")[0]["ward"]
    assert ward.dtype == "category" and ward.tolist() == [1, 3, 2]
