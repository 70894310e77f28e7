import codecs
import gzip
import io
import zipfile
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.files import workbooks
from smotecls_core.tables.files.reading import read_table
from smotecls_core.tables.files.writing import output_suffix, write_table
from tests.tables.pipeline import between, written

MIXED = b"n,size,zip,day,note,y\n1,1.5,00501,31/01/2024,=1+1,a\n2,N/A,10001,01/02/2024,<r>x</r>,b\n"


@pytest.mark.parametrize(
    "data",
    [
        b'"a";"b";"y"\n1;"x";"no"\n2;"say ""hi""";"yes"\n',
        b'"","a","y"\r\n"1",NA,"no"\r\n"2","x","yes"\r\n"3","","no"\r\n',
        b'a,a, b \n1.50, x ,"p,q"\n007,"two\nlines",=A1\n',
        "größe;y\r\n1,5;Zürich\r\n2,5;Köln\r\n".encode("cp1252"),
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
    write_table(table, parts, ".tsv", out)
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
    new = between(read_features(table.cells, table=table), 0, 1, 0.7).cells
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
    table = read_table(frame.set_axis([7, 3]).to_parquet(), "t.parquet")
    result = pd.read_parquet(io.BytesIO(written(table, ".parquet")))
    pd.testing.assert_frame_equal(result, pd.read_parquet(io.BytesIO(frame.to_parquet())))


def test_files_hold_no_timestamp():
    table = read_table(MIXED, "t.csv")
    assert written(table, ".csv.gz")[4:8] == bytes(4)
    with zipfile.ZipFile(io.BytesIO(written(table, ".xlsx"))) as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b"2000-01-01") == 2


def test_what_excel_cannot_hold_is_refused(monkeypatch):
    with pytest.raises(InputError, match=r"'note'.*32,767"):
        written(read_table(b"note,y\n" + b"x" * 40_000 + b",a\nb,b\n", "t.csv"), ".xlsx")
    monkeypatch.setattr(workbooks, "EXCEL_ROWS", 2)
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
    assert table.file_format.left_out == ("every sheet but 'Sheet'",)
