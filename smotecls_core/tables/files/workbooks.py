"""Reading and writing Excel workbooks."""

import datetime as dt
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import python_calamine
import xlsxwriter
from xlsxwriter.utility import xl_cell_to_rowcol

from smotecls_core.errors import InputError
from smotecls_core.tables.chunks import row_chunks
from smotecls_core.tables.columns.marks import decimal_mark_of
from smotecls_core.tables.files.header import (
    FOOT_ROWS,
    HEAD_ROWS,
    count_footer,
    describe_left_out,
    find_header,
    is_units_row,
    unique_names,
)
from smotecls_core.tables.limits import MAX_CELLS, check_bytes, check_input_size
from smotecls_core.tables.table import FileFormat
from smotecls_core.tables.text import legible, legible_cell, shown

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
EXCEL_LARGEST_INTEGER = 10**15  # Excel keeps 15 digits


def read_workbook(data: bytes, name: str) -> tuple[pd.DataFrame, FileFormat]:
    """The visible sheet with the most cells, since notes and summaries often come first."""
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_archive(archive, name)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == python_calamine.SheetVisibleEnum.Visible
        ]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, python_calamine.CalamineError) as error:
        raise InputError(
            f"{name!r} is not a workbook that can be read. Save it again as xlsx or CSV, "
            "without a password."
        ) from error
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
    if sheet is None or sheet.start is None:
        return pd.DataFrame(), FileFormat(())
    check_input_size(sheet.height - 1, sheet.width)
    grid: Any = sheet.to_python(preserve_errors=True)
    rows: dict[int, Any] = {
        number: row
        for number, row in enumerate(grid, sheet.start[0] + 1)
        if any(not isinstance(cell, str) or cell.strip() for cell in row)
    }
    head = [_as_text(row) for row in islice(rows.values(), HEAD_ROWS)]
    if len(head) < 2:
        return pd.DataFrame(), FileFormat(())
    at = find_header(head)
    units = is_units_row(head[at + 1 :])
    header_row, start = rows[list(rows)[at]], at + 1 + units
    body = {number: row for number, row in islice(rows.items(), start, None) if row != header_row}
    footer = count_footer(
        [_as_text(body[number]) for number in list(body)[-FOOT_ROWS:]],
        lambda at: _as_text([row[at] for row in body.values()]),
    )
    for _ in range(footer):
        body.popitem()
    columns = [
        (title, _typed(cells))
        for title, cells in zip(head[at], zip(*body.values(), strict=True), strict=False)
        if title or any(cell != "" for cell in cells)
    ]
    header = tuple(title for title, _ in columns)
    cells = pd.DataFrame(dict(zip(unique_names(header), (c for _, c in columns), strict=True)))
    typed_as_text = cells[:500].astype(object).map(lambda c: c if isinstance(c, str) else "")
    mark = decimal_mark_of(typed_as_text) or "."
    left_out = describe_left_out(at, units, footer)
    if sum(other.start is not None for other in sheets) > 1:
        left_out += (f"every sheet but {shown(sheet.name)}",)
    return cells, FileFormat(header, None, mark, np.array(list(body)), left_out, sheet.name)


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    check_bytes(sum(member.file_size for member in archive.infolist()), name)
    # Calamine lays a sheet out in full, so one stray cell far away could use up all memory.
    for member in archive.namelist():
        if member.startswith("xl/worksheets/sheet"):
            with archive.open(member) as sheet:
                extent = re.search(rb'<dimension ref="\w+:([A-Z]{1,3}\d+)"', sheet.read(4096))
            row, column = xl_cell_to_rowcol(extent[1].decode()) if extent else (0, 0)
            if row * column > MAX_CELLS:
                raise InputError(
                    f"{name!r} has a sheet of {row + 1:,} rows and {column + 1:,} columns, over "
                    f"the limit of {MAX_CELLS:,} cells. Copy the table alone to a new workbook."
                )


def _as_text(row: Sequence[Any]) -> list[str]:
    return [str(_narrowed(cell)) for cell in row]


def _narrowed(cell: Any) -> Any:
    """Excel stores every number as a float."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return int(cell) if is_whole else cell


def _typed(cells: Sequence[Any]) -> pd.Series:
    values = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {int, float}:
        numbers = pd.Series(values, dtype="float64")
        if (numbers.dropna() % 1 == 0).all() and numbers.abs().max() < 2**53:
            return numbers.astype("Int64" if numbers.hasnans else "int64")
        return numbers
    if kinds and kinds <= {dt.date, dt.datetime}:
        return pd.Series(values, dtype="datetime64[us]")
    if kinds == {bool}:
        return pd.Series(values, dtype="boolean" if None in values else "bool")
    return pd.Series(list(map(_narrowed, values)), dtype="str" if kinds <= {str} else object)


def check_fits_excel(rows: int, columns: int) -> None:
    if rows >= EXCEL_ROWS or columns > EXCEL_COLUMNS:
        raise InputError(
            f"An xlsx sheet holds {EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns, and the "
            f"result has {rows:,} and {columns:,}. Save it as CSV or Parquet."
        )


def write_workbook(cells: pd.DataFrame, header: Sequence[str], title: str, out: BinaryIO) -> None:
    for name, column in cells.items():
        if column.dtype.kind in "OU" and legible(column).str.len().max() > EXCEL_CHARACTERS:
            raise InputError(
                f"Column {shown(name)} has text longer than the {EXCEL_CHARACTERS:,} characters "
                "that an xlsx cell holds. Save the result as CSV or Parquet."
            )
    with xlsxwriter.Workbook(out, {"constant_memory": True, "use_zip64": True}) as book:
        book.set_properties({"created": dt.datetime(2000, 1, 1)})  # equal input, equal bytes
        sheet = book.add_worksheet(title)
        styles: dict[type, Any] = {
            kind: book.add_format({"num_format": pattern})
            for kind, pattern in (
                (dt.date, "yyyy-mm-dd"),
                (dt.datetime, "yyyy-mm-dd hh:mm:ss"),
                (dt.time, "hh:mm:ss"),
                (dt.timedelta, "[h]:mm:ss"),
            )
        }
        sheet.freeze_panes(1, 0)
        for at, name in enumerate(header):
            sheet.set_column(at, at, 19 if cells.dtypes.iloc[at].kind == "M" else 12)
            _write_cell(sheet, styles, 0, at, name)
        for chunk in row_chunks(len(cells), len(header), cells=1_000_000):
            columns = [_excel_values(column) for _, column in cells.iloc[chunk].items()]
            for row, values in enumerate(zip(*columns, strict=True), chunk.start + 1):
                for at, value in enumerate(values):
                    _write_cell(sheet, styles, row, at, value)


class _AllDigits(float):
    """XlsxWriter formats numbers to 16 digits, and a float may need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self)


def _excel_values(column: pd.Series) -> list[Any]:
    if column.dtype == np.float32:  # 0.1, not 0.10000000149
        column = column.astype("str").astype("float64")
    values = column.astype(object).where(column.notna(), None)
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _write_cell(sheet: Any, styles: dict[type, Any], row: int, column: int, value: Any) -> None:
    """Whatever Excel would alter is written as text, and text never becomes a formula."""
    if value is None or (isinstance(value, str) and not value):
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif (isinstance(value, float) and abs(value) < np.inf) or (
        isinstance(value, int | Decimal) and -EXCEL_LARGEST_INTEGER < value < EXCEL_LARGEST_INTEGER
    ):
        sheet.write_number(row, column, _AllDigits(value) if isinstance(value, float) else value)
    elif kind := _date_kind(value):
        sheet.write_datetime(row, column, value, styles[kind])
    else:
        sheet.write_string(row, column, legible_cell(value))


def _date_kind(value: Any) -> type | None:
    if getattr(value, "tzinfo", None) or getattr(value, "year", 1900) < 1900:
        return None
    if isinstance(value, dt.datetime):
        return dt.date if value.time() == dt.time() else dt.datetime
    return next((k for k in (dt.date, dt.time, dt.timedelta) if isinstance(value, k)), None)
