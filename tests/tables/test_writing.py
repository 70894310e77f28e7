import codecs
import datetime as dt
import gzip
import io
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.files import xlsx
from smotecls_core.tables.files.reading import read_table
from smotecls_core.tables.files.writing import output_suffix
from tests.tables.pipeline import csv_column, writer_of, written

MIXED = b"n,size,zip,day,note,y\n1,1.5,00501,31/01/2024,=1+1,a\n2,N/A,10001,01/02/2024,<r>x</r>,b\n"


@pytest.mark.parametrize(
    "data",
    [
        b'"a";"b";"y"\n1;"x";"no"\n2;"say ""hi""";"yes"\n',
        b'"","a","y"\r\n"1",NA,"no"\r\n"2","x","yes"\r\n"3","","no"\r\n',
        b'a,a, b \n1.50, x ,"p,q"\n007,"two\nlines",=A1\n',
        "größe;y\r\n1,5;Zürich\r\n2,5;Köln\r\n".encode("cp1252"),
        b'note,y\n"she said, ""no""",1\n" ""ok"" he said",0\nx,0\n',
        "größe,y\n1,ü\n2,ö\n".encode("utf-8-sig"),
        codecs.BOM_UTF16_BE + "a\ty\n1\tü\n2\tö\n".encode("utf-16-be"),
    ],
)
def test_a_csv_comes_back_byte_for_byte(data):
    table = read_table(data, "t.txt")
    assert written(table, table.suffix) == data
    assert gzip.decompress(written(table, table.suffix + ".gz")) == data


def test_parts_follow_each_other_and_extra_columns_use_the_dialect():
    table, out = read_table(b"a;y\n1,5;p\n2,5;q\n", "t.csv"), io.BytesIO()
    parts = [
        table.cells[:1].assign(synthetic=False, weight=0.0),
        table.cells[1:].assign(synthetic=True, weight=0.25),
    ]
    writer_of(table).write(parts, ".tsv", out)
    assert out.getvalue() == b"a\ty\tsynthetic\tweight\n1,5\tp\tFalse\t0\n2,5\tq\tTrue\t0,25\n"


def test_parquet_from_a_csv_is_typed_where_nothing_is_lost():
    rows = pq.read_table(io.BytesIO(written(read_table(MIXED, "t.csv"), ".parquet"))).to_pylist()
    assert list(rows[0].values()) == [1, 1.5, "00501", pd.Timestamp("2024-01-31"), "=1+1", "a"]
    assert rows[1]["size"] is None


def test_xlsx_has_typed_cells_and_no_formulas():
    sheet = openpyxl.load_workbook(io.BytesIO(written(read_table(MIXED, "t.csv"), ".xlsx"))).active
    assert [cell.data_type for cell in sheet[2]] == ["n", "n", "s", "d", "s", "s"]
    assert [cell.value for cell in sheet["E"]] == ["note", "=1+1", "<r>x</r>"]


def test_xlsx_loses_no_digit():
    table = read_table(f"x,big\n{0.1 + 0.2},{2**60 + 1}\n1.5,{2**60}\n".encode(), "t.csv")
    sheet = openpyxl.load_workbook(io.BytesIO(written(table, ".xlsx"))).active
    assert [cell.value for cell in sheet[2]] == [0.1 + 0.2, str(2**60 + 1)]


def test_a_sheets_durations_are_hours_in_csv():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in (["a", "y"], [dt.timedelta(hours=30), "x"], [None, "z"]):
        book.active.append(row)
    book.save(out)
    assert written(read_table(out.getvalue(), "t"), ".csv") == b"a,y\n30:00:00,x\n,z\n"


def test_short_floats_gain_no_digits_in_xlsx():
    frame = pd.DataFrame({"x": np.float32([0.1, np.nan]), "y": [0, 1]})
    again = read_table(written(read_table(frame.to_parquet(), "t"), ".xlsx"), "t")
    assert again.cells["x"][0] == 0.1


def test_parquet_keeps_its_schema_with_new_rows():
    source = pa.table(
        {
            "big": pa.array([2**60, 2**60 + 2, None]),
            "small": pa.array([1, 3, 5], pa.uint8()),
            "flag": [True, True, None],
            "price": pa.array([Decimal("1.10"), Decimal("1.30"), None], pa.decimal128(9, 2)),
            "day": pa.array([0, 2, None], pa.date32()),
            "town": pa.array(["a", "a", "b"]).dictionary_encode(),
            "tags": [[1], [1], []],
            "y": ["p", "p", "q"],
        }
    )
    pq.write_table(source, out := io.BytesIO())
    table = read_table(out.getvalue(), "t.parquet")
    new = read_features(table.cells, table=table).recombine(np.ones((1, 8), int)).cells
    result = pq.read_table(io.BytesIO(written(table, ".parquet", new)))
    assert result.schema.equals(source.schema)
    assert result.to_pylist()[:3] == source.to_pylist()
    assert list(result.to_pylist()[3].values())[:4] == [2**60 + 2, 3, True, Decimal("1.30")]
    assert (
        written(table, ".csv").splitlines()[1].startswith(b"%d,1,True,1.10,1970-01-01,a," % 2**60)
    )
    assert read_table(written(table, ".xlsx"), "t.xlsx").cells["small"].tolist() == [1, 3, 5]


def test_parquet_from_pandas_keeps_its_dtypes():
    frame = pd.DataFrame({"a": [1, 2], "b": [0.5, None], "c": ["x", None], "d": [True, False]})
    frame = frame.convert_dtypes().assign(e=pd.Categorical([3, 4]), f=[0.5, None])
    frame["month"] = pd.period_range("2024-01", periods=2, freq="M")
    table = read_table(frame.set_axis([7, 3]).to_parquet(), "t.parquet")
    result = pd.read_parquet(io.BytesIO(written(table, ".parquet")))
    pd.testing.assert_frame_equal(result, pd.read_parquet(io.BytesIO(frame.to_parquet())))
    assert written(table, ".csv").endswith(b",2024-02\n")


def test_files_hold_no_timestamp():
    table = read_table(MIXED, "t.csv")
    assert written(table, ".csv.gz")[4:8] == bytes(4)
    with zipfile.ZipFile(io.BytesIO(written(table, ".xlsx"))) as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b"2000-01-01") == 2


def test_what_excel_cannot_hold_is_refused(monkeypatch):
    with pytest.raises(InputError, match=r"'note'.*32,767"):
        written(read_table(b"note,y\n" + b"x" * 40_000 + b",a\nb,b\n", "t.csv"), ".xlsx")
    monkeypatch.setattr(xlsx, "EXCEL_ROWS", 2)
    with pytest.raises(InputError, match="CSV or Parquet"):
        written(read_table(MIXED, "t.csv"), ".xlsx")


def test_output_suffix():
    assert output_suffix("My.Data.CSV.gz") == ".csv.gz"
    with pytest.raises(InputError, match="parquet"):
        output_suffix("out.json")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_bytes_are_written_in_hexadecimal(suffix):
    frame = pd.DataFrame({"key": [b"\xff\x00", None, b"\xfe\x0a"], "y": ["a", "b", "a"]})
    again = read_table(written(read_table(frame.to_parquet(), "t.parquet"), suffix), "t")
    assert again.cells["key"].fillna("").tolist() == ["ff00", "", "fe0a"]


def test_a_sheets_error_cells_come_back_and_other_sheets_are_mentioned():
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in (["a", "y"], [1.5, "x"], ["#DIV/0!", "z"], [2.5, "x"]):
        book.active.append(row)
    book.create_sheet("Notes").append(["Read me"])
    book.save(out)
    table = read_table(out.getvalue(), "t.xlsx")
    assert written(table, ".csv") == b"a,y\n1.5,x\n#DIV/0!,z\n2.5,x\n"
    assert table.notes == ["Other sheets, neither read nor written back: 'Notes'."]


@pytest.mark.parametrize(
    ("cells", "role"),
    [
        (["008.45", "250.10"], "category"),
        (["60E6", "4E1"], "carried"),
        (["+490000008965", "+490000009953"], None),
        (["0.12345678901234567890123", "1.5"], None),
        (["9007199254740993", "0.5"], None),
        ([str(2**64), "1"], None),
        (["30/01/55", "05/02/60"], None),
        (["2020-01-05", "2020-02-06", "2020-03"], None),
        (["2016-12-31 23:59:60", "2016-12-30 23:59:59"], None),
    ],
)
def test_a_value_that_no_type_holds_keeps_its_column_as_text(cells, role):
    table = read_table(csv_column(cells), "t.csv")
    data = written(table, ".parquet", roles=role and {"x": role})
    assert pd.read_parquet(io.BytesIO(data))["x"].tolist() == cells


def test_floats_printed_in_full_are_numbers():
    table = read_table(csv_column([f"{0.1:.18e}", repr(0.1 + 0.2)]), "t.csv")
    assert pd.read_parquet(io.BytesIO(written(table, ".parquet")))["x"].tolist() == [0.1, 0.1 + 0.2]


def test_every_part_of_a_table_gets_the_same_types():
    table = read_table(b"zip,n,y\n10001,1,1\n10002,2,2\n00501,2.5,none\n", "t.csv")
    writer_of(table).write([table.cells[:2]], ".parquet", out := io.BytesIO())
    assert pq.read_table(out).to_pylist()[0] == {"zip": "10001", "n": 1.0, "y": "1"}
    assert pq.read_schema(out) == pq.read_schema(io.BytesIO(written(table, ".parquet")))


LAST_DAY = dt.datetime(9999, 12, 31)
HARD_COLUMNS = {
    "nan": pa.array([float("nan"), None, 1.5]),
    "zoned": pa.array([253402300799_000000, 0, None], pa.timestamp("us", "Europe/Berlin")),
    "time": pa.array([1, 3600 * 10**9, None], pa.time64("ns")),
    "span": pa.array([-90, 138660, None], pa.duration("s")),
    "list": pa.array([["a"], None, []]),
    "struct": pa.array([{"a": 1}, None, {"a": None}]),
    "map": pa.array([[("a", 1)], None, []], pa.map_(pa.string(), pa.int8())),
    "view": pa.array(["a", None, "b"], pa.string_view()),
    "nothing": pa.nulls(3),
}


@pytest.mark.parametrize("kind", HARD_COLUMNS)
def test_parquet_s_harder_types_come_back(kind):
    pq.write_table(
        pa.table({"x": HARD_COLUMNS[kind], "n": [0.5, 2, 1], "y": [0, 1, 0]}), file := io.BytesIO()
    )
    table = read_table(file.getvalue(), "t.parquet")
    new = read_features(table.cells, table=table).recombine(np.zeros((1, 3), int)).cells
    result, source = io.BytesIO(written(table, ".parquet", new)), pq.read_table(file)
    assert str(pq.read_table(result).combine_chunks()) == str(
        pa.concat_tables([source, source[:1]]).combine_chunks()
    )
    assert kind == "time" or len(pd.read_parquet(result)) == 4  # pandas has no such times
    for suffix in (".csv", ".xlsx"):
        cells = read_table(written(table, suffix), "t").cells["x"].astype("str").fillna("")
        assert cells.nunique() == (1 if kind == "nothing" else 3)
        assert kind != "list" or cells[0] == '["a"]'


@pytest.mark.parametrize("moments", [pa.array([LAST_DAY]), pa.array([1], pa.timestamp("ns"))])
def test_int96_keeps_far_years_and_nanoseconds(moments):
    source = pa.table({"x": moments, "y": [0]})
    pq.write_table(source, file := io.BytesIO(), use_deprecated_int96_timestamps=True)
    assert (
        pq.read_table(io.BytesIO(written(read_table(file.getvalue(), "t"), ".parquet"))) == source
    )


def test_xlsx_keeps_the_first_and_last_days_and_earlier_ones_as_text():
    data = b"a,b,y\n1900-03-01,1900-01-01,p\n9999-12-31,2024-01-31,q\n"
    sheet = openpyxl.load_workbook(io.BytesIO(written(read_table(data, "t.csv"), ".xlsx"))).active
    assert list(sheet.values)[1:] == [
        (dt.datetime(1900, 3, 1), "1900-01-01", "p"),
        (LAST_DAY, "2024-01-31", "q"),
    ]
    sheet["A2"] = dt.datetime(1900, 1, 1)  # a workbook's own comes back as it was
    sheet.parent.save(file := io.BytesIO())
    again = io.BytesIO(written(read_table(file.getvalue(), "t"), ".xlsx"))
    assert openpyxl.load_workbook(again).active["A2"].value == dt.datetime(1900, 1, 1)


@pytest.mark.filterwarnings("ignore:Title is more")
def test_a_long_sheet_name_is_cut():
    frame = pd.DataFrame({"a": [1, 2], "y": ["p", "q"]})
    frame.to_excel(file := io.BytesIO(), sheet_name="x" * 40, index=False, engine="openpyxl")
    again = read_table(written(read_table(file.getvalue(), "t"), ".xlsx"), "t")
    assert again.file_format.sheet == "x" * 31


def test_text_that_was_inert_does_not_become_a_formula():
    run, inert = ["=1+1", "@SUM(A1)", "-A1", "+1+1", " =1"], ["-5", "+1.5e3", "-", "a=b", "-$5"]
    table = read_table(pd.DataFrame({"=x": run + inert, "y": -1}).to_parquet(), "t.parquet")
    cells = pd.read_csv(io.BytesIO(written(table, ".csv")))["'=x"]
    assert cells.tolist() == [f"'{cell}" for cell in run] + inert
    assert "'=x'" in writer_of(table).notes(".csv")[0] and not writer_of(table).notes(".xlsx")


def test_a_sheet_to_fill_in_has_a_drop_down_and_no_formula():
    table, options = read_table(MIXED, "t.csv"), ["keep", "a, b", "=1"]
    frame, writer = table.cells[["note", "n"]].assign(decision=""), writer_of(table)
    writer.write_sheet(frame, ".xlsx", out := io.BytesIO(), choices={"decision": options})
    sheet, hidden = openpyxl.load_workbook(out).worksheets
    assert [cell.value for cell in sheet[2][:2]] == ["=1+1", 1] and sheet.freeze_panes == "A2"
    (rule,) = sheet.data_validations.dataValidation
    assert str(rule.sqref) == "C2:C3" and hidden.title in rule.formula1
    assert [(cell.value, cell.data_type) for cell in hidden["A"]] == [(o, "s") for o in options]
    writer.write_sheet(frame, ".csv", out := io.BytesIO())
    assert out.getvalue().splitlines()[1] == b"'=1+1,1,"
