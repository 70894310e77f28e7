import codecs
import datetime as dt
import gzip
import hashlib
import io
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from smotecls_core.errors import InputError
from smotecls_core.tables import limits
from smotecls_core.tables.files.options import LARGEST_SHEET, Reading
from smotecls_core.tables.files.reading import find_column, read_table
from tests.tables.pipeline import features_of, written

ROWS = [
    ["city", "größe", "label"],
    ["Zürich", "1.5", "no"],
    ["Köln", "2.25", "yes"],
    ["München", "30", "no"],
    ["Zürich", "4.5", "no"],
    ["Köln", "7", "no"],
]
LINES = [",".join(row) for row in ROWS]
CLEAN = "\n".join(LINES) + "\n"

SAVED_AS = {
    "semicolons": CLEAN.replace(",", ";").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "bars": CLEAN.replace(",", "|").encode(),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "doubled cr": CLEAN.replace("\n", "\r\r\n").encode(),
    "no last line end": CLEAN.rstrip().encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "windows": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": ("Survey, spring\n\n" + CLEAN).encode(),
    "padded title": ("Survey,,\nBy,Ann,\n,,\n" + CLEAN).encode(),
    "separator hint": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "empty rows": (CLEAN.replace("yes\n", "yes\n\n,,\n  \n") + "\n,,\n").encode(),
    "rows end in a separator": "\n".join([LINES[0], *(f"{line}," for line in LINES[1:])]).encode(),
    "joined files": "\n".join([*LINES[:3], LINES[0], *LINES[3:]]).encode(),
    "totals": (CLEAN + "Total,45.25,\n").encode(),
    "spaces": CLEAN.replace(",", " ").encode(),
    "lined up": "".join(f"{a:>9} {b:>7}  {c:<6}\n" for a, b, c in ROWS).encode(),
    "a note below": (CLEAN + "\n(5 rows affected)\n").encode(),
    "arff": (
        "% made by hand\n@RELATION r\n@attribute city string\n@attribute 'größe' numeric\n"
        "@attribute label {no,yes}\n@data\n'Zürich',1.5,no\n{0 'Köln', 1 2.25, 2 yes}\n% more\n"
        + "\n".join(LINES[3:])
    ).encode(),
    "keel": (
        "@relation r\n@attribute city {Zürich, Köln, München}\n@attribute größe real [1.5, 30]\n"
        "@attribute label{no, yes}\n@inputs city, größe\n@outputs label\n@data\n"
        + "\n".join(LINES[1:]).replace(",", ", ")
    ).encode(),
    "arff as weka forgives it": (
        "@attribute city string\n@attribute größe real % cm\n@attribute label {no,yes}\n@data\n"
        "Zürich,1.5,no % checked\n'Köln' 2.25\tyes\nMünchen,30,no,\n" + "\n".join(LINES[4:])
    ).encode(),
    "numpy": ("# " + CLEAN.replace(",", " ")).encode(),
    "json lines": pd.DataFrame(ROWS[1:], columns=ROWS[0])
    .to_json(orient="records", lines=True)
    .encode(),
    "quotes after spaces": "\n".join(", ".join(f'"{c}"' for c in row) for row in ROWS).encode(),
}


@pytest.mark.parametrize("variant", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(variant):
    data = SAVED_AS[variant]
    table = read_table(data, "survey.csv")
    assert [list(table.cells.columns), *table.cells.to_numpy().tolist()] == ROWS
    assert table.digest == hashlib.sha256(data).hexdigest()
    assert table.cells.index.equals(pd.RangeIndex(5))


def test_semicolons_win_over_decimal_commas():
    table = read_table(b"a;b;y\n1,5;2,5;x\n3,5;4,5;z\n", "t.csv")
    assert table.cells["b"].tolist() == ["2,5", "4,5"]


@pytest.mark.parametrize("units", [b"cm,kg,", b"-,,-"])
def test_a_row_of_units_is_not_data(units):
    table = read_table(b"a,b,y\n" + units + b"\n1,2,x\n3,4,z\n5,6,x\n", "t.csv")
    assert table.cells["a"].tolist() == ["1", "3", "5"]


def test_a_first_row_of_gaps_is_data():
    table = read_table(b"a,b,y\nNA,NA,rare\n1,2,x\n3,4,x\n5,6,x\n", "t.csv")
    assert table.cells["y"].tolist() == ["rare", "x", "x", "x"]


def test_names_become_unique_and_not_empty():
    table = read_table(b",a, a ,y\n0,1,2,x\n1,3,4,z\n2,5,6,x\n", "t.csv")
    assert list(table.cells.columns) == ["column 1", "a", "a (2)", "y"]


@pytest.mark.parametrize(
    "names", ["0,1,2,3", "2024-01,2024-02,2024-03,y", "2023,2022,2021,label", "100,250,900,label"]
)
def test_numbers_may_be_a_header(names):
    rows = "".join(f"0.{n},{n},{n + 2},{'ab'[n % 2]}\n" for n in range(9))
    table = read_table(f"{names}\n{rows}".encode(), "t.csv")
    assert list(table.cells.columns) == names.split(",")
    assert "taken as column names" in table.notes[0]
    assert len(read_table(f"{names}\n{rows}".encode(), "t", Reading(header=False)).cells) == 10


@pytest.mark.parametrize(
    "data",
    [
        b"5.1,3.5,rare\n4.9,3.0,x\n6.2,2.9,x\n",
        b"inf,-0.2,1\n4.9,3.0,0\n6.2,2.9,1\n",
        b"5.1,,,,x\n4.9,3,1,2,x\n6.2,2,1,1,z\n6.2,2,1,1,z\n",
        b"5.1,,,,\n4.9,3,1,2,x\n6.2,2,1,1,z\n6.2,2,1,1,z\n",
        b"".join(b"1.%d,2.%d,3,4,5,6.%d,%d\n" % (n, n, n, 7 + n) for n in range(9)),
        b"low,blue,good\nhigh,red,bad\n" * 6,
    ],
)
def test_a_file_without_a_header_loses_no_row_and_gets_none(data):
    table = read_table(data, "t.data")
    assert table.cells.columns[1] == "column 2" and "taken as data" in table.notes[0]
    assert written(table, ".csv") == data


def test_years_are_names_even_over_figures_that_look_like_years():
    rows = "".join(f"C{n},{1950 + 9 * n},{2040 - 7 * n},{'ab'[n % 2]}\n" for n in range(9))
    assert "2019" in read_table(f"country,2019,2020,y\n{rows}".encode(), "t").cells


def test_a_note_under_spaced_text_is_not_data():
    assert len(read_table(b"a b c y\n1 2 3 x\n4 5 6 z\n(2 rows affected)\n", "t").cells) == 2


def test_a_header_that_little_speaks_for_is_in_doubt():
    data = b"spam,Win now\n" + b"".join(b"ham,See you at %d\n" % n for n in range(9))
    assert "say that the table has no header" in read_table(data, "t").notes[0]


def test_the_twins_of_a_first_row_stay_when_it_is_called_a_header():
    table = read_table(b"low,good\nhigh,bad\n" * 6, "t.data", Reading(header=True))
    assert list(table.cells.columns) == ["low", "good"] and len(table.cells) == 11


def test_row_names_from_r_are_an_unnamed_column():
    table = read_table(b'"a" "y"\n"Fiat 128" 1.5 "no"\n"Volvo" 2 "yes"\n"Saab" 3 "no"\n', "t.txt")
    assert list(table.cells.columns) == ["column 1", "a", "y"]
    assert table.cells.iloc[0].tolist() == ["Fiat 128", "1.5", "no"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b\n", "no rows"),
        (bytes(range(256)) * 8, "binary"),
        (b"a\n1\n2\n", "one column"),
        (CLEAN.encode()[:-10] + "ö".encode()[:1], "middle of a character"),
        (CLEAN.encode("utf-16")[:-3], "middle of a character"),
        (b'[{"a": 1, "y": 0},\n {"a": 2, "y": 1}]', "is a JSON document"),
        (b'{\n  "version": 1,\n  "target": "y"\n}', "is a smotecls recipe"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b'{"a": 1}\n{"a": 2}\n[3]', "Line 3 is not a JSON object"),
        (b'# log\n{"a": 1, "y": 0}\n{"a": 2, "y": 1}', "Line 1 .* no comments"),
        (b'{"a": 1, "y": 0}\n// log\n{"a": 2, "y": 1}', "Line 2 .* no comments"),
        (b'[1, 2, "x"]\n[3, 4, "z"]\n[5, 6, "z"]', "is a JSON document"),
        (b"+1 1:0.5 2:1 7:3\n-1 1:2 3:1 4:1\n", "is a LIBSVM file"),
        (b'a b y\n1 "big x\n2 ok z\n3 5" x\n4 ok x\n', "Line 2 opens a quote"),
        (("a,y\n" + "1,é\n" * 60).encode()[:-2], "middle of a character"),
        (b"a,y\n1,2\n3,5\xa3", "line 3 that are not utf-8"),
        (b"@relation r\n@attribute a real\n@attribute y real\n@data\n1,2\n3\n", "Line 6"),
        (b"a,b,y\n1,2,x\n3,4,z\n5,6", "Line 4 has 2"),
        (b'a,b,y\n1,"two\nlines",x\n\n3,4\n5,6,z\n', "Line 5 has 2"),
        (b"a,b,y\n1,2,x\n3,4,z,9\n5,6,z\n", "Line 3 has 4"),
        (b'a,b,y\n1,2,x\n3,4,"z\n5,6,z\n', "Line 3 opens a quote"),
        (gzip.compress(CLEAN.encode())[:-12], "damaged gzip"),
        (b"PK\x03\x04 cut short", "workbook"),
        (b"PAR1\0 cut short", "Parquet"),
    ],
)
def test_bad_files_are_refused_with_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data, "t.csv")


def test_a_bad_cell_is_located_past_titles_blank_lines_and_quoted_newlines():
    data = b'Title\nnote,x,y\n"two\nlines",1.5,a\n\nb,2.5,b\nb,inf,a\n'
    with pytest.raises(InputError, match="'x' has 'inf' in line 7"):
        features_of(data)


def test_limits_count_bytes_after_decompression(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="uncompressed"):
        read_table(gzip.compress(b"a,b\n" + b"1,2\n" * 10_000), "t.csv.gz")


def test_a_csv_over_the_limit_is_refused_before_it_is_held(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 1_000)
    assert len(read_table(b"a,b\n" + b'1,"x\ny"\n' * 500, "t.csv").cells) == 500
    monkeypatch.delattr("pyarrow.csv.read_csv")
    with pytest.raises(InputError, match="1,000 cells"):
        read_table(b"a,b\n" + b"1,2\n" * 600, "t.csv")


def test_too_many_columns_are_refused():
    with pytest.raises(InputError, match="20,000 columns"):
        read_table(b"a," * 30_000 + b"y\n" + b"1," * 30_000 + b"x\n", "t.csv")


def test_the_promised_sizes_fit_and_larger_output_does_not():
    for rows, columns in ((2_000_000, 30), (40_000, 5_000)):
        limits.check_input_size(rows // 2, columns)
        limits.check_output_size(rows, columns)
    with pytest.raises(InputError, match="ratio"):
        limits.check_output_size(10**9, 2)


def workbook_bytes(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def test_a_workbook_gives_typed_cells_from_its_main_sheet():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in (
        ["Report"],
        [],
        ["n", "day", "size", "y"],
        [1, dt.date(2024, 1, 31), 1.5, "a"],
        [None, dt.date(2024, 2, 1), "N/A", "b"],
    ):
        sheet.append(row)
    table = read_table(workbook_bytes(book), "book.xlsx")
    assert table.suffix == ".xlsx"
    assert table.cells["n"].tolist() == [1, pd.NA]
    assert table.cells["day"].tolist() == [pd.Timestamp("2024-01-31"), pd.Timestamp("2024-02-01")]
    assert table.cells["size"].tolist() == [1.5, "N/A"]
    assert table.place(1) == "row 5"


def test_a_workbook_opens_on_its_first_table_unless_told_otherwise():
    book = openpyxl.Workbook()
    book.active.append(["Author", "Ann"])
    for title, rows in (("Loans", 12), ("Archive", 30)):
        sheet = book.create_sheet(title)
        for row in [["a", "y"], *([n, n % 2] for n in range(rows))]:
            sheet.append(row)
    data = workbook_bytes(book)
    assert "'Loans'" in read_table(data, "t.xlsx").describe()
    for sheet, rows in ((None, 12), ("archive", 30), (LARGEST_SHEET, 30)):
        assert len(read_table(data, "t.xlsx", Reading(sheet=sheet)).cells) == rows
    with pytest.raises(InputError, match="Choose one of 'Sheet', 'Loans', 'Archive'"):
        read_table(data, "t.xlsx", Reading(sheet="Old"))


def test_numbers_typed_as_text_in_a_sheet_share_a_decimal_mark():
    book = openpyxl.Workbook()
    for row in (["size", "visits", "y"], ["1,5", "1.200", "a"], [2, 30, "b"]):
        book.active.append(row)
    assert features_of(workbook_bytes(book)).values("visits").tolist() == [1200, 30]


def test_a_sheet_with_a_stray_cell_far_away_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"], book.active["Z20"] = "a", "b"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("smotecls_core.tables.files.workbooks.MAX_CELLS", 100)
        with pytest.raises(InputError, match="20 rows and 26 columns"):
            read_table(workbook_bytes(book), "book.xlsx")


def test_columns_are_found_whatever_their_case_or_padding():
    table = read_table(CLEAN.encode(), "t.csv")
    assert find_column(table, " LABEL ") == "label"
    with pytest.raises(InputError, match="Did you mean 'label'"):
        find_column(table, "lable")


def test_reading_a_table_loads_no_heavy_library():
    script = (
        "import sys\n"
        "from smotecls_core.tables import limits\nfrom smotecls_core.tables.columns import roles\n"
        "assert 'numpy' not in sys.modules\n"
        "from smotecls_core.tables.files import reading, writing\n"
        "from smotecls_core.tables.datasets import containers, encoding\n"
        "print(sorted({'torch', 'sklearn', 'imblearn', 'streamlit'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("title", ["# exported 2024-01-01, by Ann, v2", "Size,Size,Outcome"])
def test_a_title_as_wide_as_the_table_is_not_the_header(title):
    table = read_table(f"{title}\na,b,y\n1,2,x\n3,4,z\n5,6,x\n".encode(), "t.csv")
    assert list(table.cells.columns) == ["a", "b", "y"] and len(table.cells) == 3


@pytest.mark.parametrize(
    "data",
    [
        b"loss,a,y\nTotal,1,x\nPartial,2,x\nPartial,3,z\nTotal,,z\n",
        b"place,a,b,y\nAisne,7,1,0\nOise,9,2,1\nNord,8,3,0\nSomme,10,,1\n",
        b"name,a,y\nAnn,1,x\nBo,2,x\nCy,3,x\nSum,,rare\n",
        b"a,b,y\n<0.5,<18,w\n1,2,x\n3,4,z\n5,6,x\n",
    ],
)
def test_rows_that_only_look_like_totals_or_units_stay(data):
    assert len(read_table(data, "t.csv").cells) == 4


def test_notes_under_the_table_are_not_data():
    table = read_table(b"a,b,y\n1,2,x\n3,4,z\nTotal,6,\n\nSource: a survey,,\n", "t.csv")
    assert table.cells["a"].tolist() == ["1", "3"]
    assert "'Total, 6'" in table.notes[0] and "'Source: a survey'" in table.notes[0]


@pytest.mark.parametrize(
    ("separator", "notes"),
    [("\t", ['"Great', "ok", 'screen is 5"']), (",", ['"Best" ever', "ok", '5" pipe'])],
)
def test_quotes_in_a_file_that_never_quotes_are_text(separator, notes):
    rows = [["a", "y", "note"], *(["1", "x", note] for note in [*notes, "ok", "ok"])]
    data = "".join(separator.join(row) + "\n" for row in rows).encode()
    table = read_table(data, "t.txt")
    assert table.cells["note"].tolist()[:3] == notes
    assert written(table, table.suffix) == data


def test_two_stray_quotes_in_a_csv_are_named_instead_of_swallowing_rows():
    with pytest.raises(InputError, match="Line 3 opens a quote"):
        read_table(b'a,y,note\n0,x,ok\n1,x,"Great\n2,z,ok\n3,x,is 5"\n4,x,ok\n', "t.csv")


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["£597", "£665"]),
        ("cp1252", ["daño", "naïve"]),
        ("cp1251", ["Москва", "Казань"]),
        ("cp932", ["東京", "大阪", "はい"]),
        ("gb18030", ["北京", "上海", "是"]),
        ("utf-8", ["да", "нет"]),
        ("utf-8", ["é"] * 6),
        ("utf-8", ["charset=windows-1252", "café"]),
        ("utf-16", ["東京" * 200]),
    ],
)
def test_a_few_words_tell_the_encoding(encoding, words):
    text = "a,y,word\n" + "".join(f"{n},x,{word}\n" for n, word in enumerate(words * 10))
    assert set(read_table(text.encode(encoding), "t.csv").cells["word"]) == set(words)


def test_any_other_encoding_can_be_named():
    data = "a,y\n1,Łódź\n2,Plzeň\n".encode("cp1250")
    table = read_table(data, "t.csv", Reading(encoding="Windows-1250"))
    assert table.cells["y"].tolist() == ["Łódź", "Plzeň"] and "cp1250" in table.describe()
    assert written(table, ".csv") == data
    for encoding, message in (("utf-8", "line 2"), ("klingon", "no encoding"), ("hex", "no enc")):
        with pytest.raises(InputError, match=message):
            read_table(data, "t.csv", Reading(encoding=encoding))


def test_json_lines_lose_no_digit():
    table = read_table(b'{"a": 0.12345678901234567890123, "y": 0}\r{"a": 1.5, "y": 1}', "t")
    assert written(table, ".csv") == b"a,y\n0.12345678901234567890123,0\n1.5,1\n"


def test_json_lines_may_differ_in_keys_nest_and_cut_a_character():
    table = read_table(rb'{"a": [1], "y": "\ud83d"}' + b'\n{"y": "p", "n": %d}' % 2**60, "t")
    assert written(table, ".csv") == b"a,y,n\n[1],\\ud83d,\n,p,%d\n" % 2**60
