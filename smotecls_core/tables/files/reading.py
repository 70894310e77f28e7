"""From a file's bytes to its cells."""

import difflib
import gzip
import hashlib
import io
import re
import zlib
from dataclasses import replace

import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.files.arff import read_arff
from smotecls_core.tables.files.delimited import read_delimited
from smotecls_core.tables.files.encodings import as_utf8
from smotecls_core.tables.files.json_lines import read_json_lines
from smotecls_core.tables.files.options import GUESSED, Reading
from smotecls_core.tables.files.parquet import read_parquet
from smotecls_core.tables.files.workbooks import read_workbook
from smotecls_core.tables.limits import MAX_BYTES, check_bytes, check_input_size
from smotecls_core.tables.table import FileFormat, Table
from smotecls_core.tables.text import listed, shown

__all__ = ["Table", "find_column", "read_table"]

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_COMMENTS = rb"(\s*+(%|#|//)[^\r\n]*+)*+\s*"
_ARFF = re.compile(rb"%b@(relation|attribute)\b" % _COMMENTS, re.IGNORECASE)
_JSON_LINES = re.compile(rb"%b\{[^\r\n]*\},?[ \t]*[\r\n]%b\{" % (_COMMENTS, _COMMENTS))
# What else people bring, by how it starts.
_NOT_TABLES = {
    "a smotecls recipe": rb'\s*\{\s*"version": ?\d+,\s*"target"',
    "a JSON document": rb'\s*(\{\s*["}]|\[\s*[\[{]|\[[^]]*\]\r?\n\[)',
    "a LIBSVM file": rb"[-+]?\d+( \d+:[-\d.e]+){3}",
    "a web page or XML": rb"(?i)\s*<(\?xml|!doctype|html|table)",
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an archive other than gzip": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "a NumPy array": rb"\x93NUMPY",
    "an Arrow or Feather file": rb"ARROW1\0",
    "an HDF5 or MATLAB file": rb"\x89HDF|MATLAB \d\.\d MAT",
    "an SQLite database": rb"SQLite format 3",
    "an R, SPSS, Stata or SAS file": rb"RDX\d\n|X\n\0|\$FL[23]@|<stata_dta>|\0{12}\xc2\xea",
}


def read_table(data: bytes, name: str, reading: Reading = GUESSED) -> Table:
    """The content decides the format, since files are often named wrongly."""
    check_bytes(len(data), name)
    content = _gunzip(data, name) if data.startswith(_GZIP) else data
    if not content or content.isspace():
        raise InputError(f"{name!r} is empty. It needs rows of data.")
    if content.startswith(_PARQUET) and b"\0" in content:
        cells, file_format = read_parquet(content, name)
    elif content.startswith(_WORKBOOKS):
        cells, file_format = read_workbook(content, name, reading)
    else:
        cells, file_format = _read_text(content, name, reading)
    check_input_size(*cells.shape)
    subject = f"The sheet {shown(file_format.sheet)}" if file_format.sheet else repr(name)
    if not len(cells):
        raise InputError(f"{subject} has no rows of data. It needs several.")
    if cells.shape[1] < 2:
        raise InputError(
            f"{subject} has only one column. It needs a label and at least one feature; in a text "
            "file, separate them by commas, semicolons, tabs, bars or spaces."
        )
    return Table(cells, name, hashlib.sha256(data).hexdigest(), file_format)


def _read_text(data: bytes, name: str, reading: Reading) -> tuple[pd.DataFrame, FileFormat]:
    _refuse_other_files(data, name)
    content, encoding, bom = as_utf8(data, name, reading.encoding)
    _refuse_other_files(content, name)  # behind a byte order mark
    if _JSON_LINES.match(content):
        cells, file_format = read_json_lines(content)
    elif _ARFF.match(content):
        cells, file_format = read_arff(content)
    else:
        cells, file_format = read_delimited(content, reading.header)
    return cells, replace(file_format, encoding=encoding, bom=bom)


def _refuse_other_files(content: bytes, name: str) -> None:
    for what, start in _NOT_TABLES.items():
        if re.match(start, content) and not _JSON_LINES.match(content):
            raise InputError(
                f"{name!r} is {what}. Give a table as CSV, xlsx, Parquet, ARFF or JSON Lines."
            )


def _gunzip(data: bytes, name: str) -> bytes:
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            while piece := file.read(MAX_BYTES // 64):
                content.write(piece)
                check_bytes(content.tell(), name)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name!r} is a damaged gzip file. Compress it again.") from error
    return content.getvalue()


def find_column(table: Table, name: str) -> str:
    """The column that the user means by `name`."""
    columns: list[str] = list(table.cells.columns)
    if name in columns:
        return name
    wanted = " ".join(name.split()).casefold()
    alike = [column for column in columns if column.casefold() == wanted]
    if len(alike) == 1:
        return alike[0]
    folded = {column.casefold(): column for column in columns}
    near = alike or [folded[match] for match in difflib.get_close_matches(wanted, folded)]
    if near:
        advice = f"Did you mean {' or '.join(map(shown, near))}?"
    else:
        advice = f"Choose one of {listed(columns)}."
    raise InputError(f"{table.name!r} has no column {shown(name)}. {advice}")
