"""From a file's bytes to its cells."""

import difflib
import gzip
import hashlib
import io
import zlib

from smotecls_core.errors import InputError
from smotecls_core.tables.files.delimited import read_delimited
from smotecls_core.tables.files.parquet import read_parquet
from smotecls_core.tables.files.workbooks import read_workbook
from smotecls_core.tables.limits import MAX_BYTES, check_bytes
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import shown

__all__ = ["Table", "find_column", "read_table"]

_GZIP, _PARQUET, _WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(data: bytes, name: str) -> Table:
    """The content decides the format, since files are often named wrongly."""
    check_bytes(len(data), name)
    content = _gunzip(data, name) if data.startswith(_GZIP) else data
    if not content or content.isspace():
        raise InputError(f"{name!r} is empty. It needs a header and rows below it.")
    if content.startswith(_PARQUET) and b"\0" in content:
        (cells, file_format), suffix = read_parquet(content, name), ".parquet"
    elif content.startswith(_WORKBOOKS):
        (cells, file_format), suffix = read_workbook(content, name), ".xlsx"
    else:
        cells, file_format = read_delimited(content, name)
        suffix = ".tsv" if file_format.dialect and file_format.dialect.separator == "\t" else ".csv"
    if not len(cells):
        raise InputError(f"{name!r} has no rows of data. It needs a header and rows below it.")
    if cells.shape[1] < 2:
        raise InputError(
            f"{name!r} has only one column. It needs a label and at least one feature; in a text "
            "file, separate them by commas, semicolons, tabs or bars."
        )
    return Table(cells, name, hashlib.sha256(data).hexdigest(), suffix, file_format)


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
        advice = f"Choose one of {', '.join(map(shown, columns[:12]))}"
        advice += "." if len(columns) <= 12 else f" and {len(columns) - 12:,} more."
    raise InputError(f"{table.name!r} has no column {shown(name)}. {advice}")
