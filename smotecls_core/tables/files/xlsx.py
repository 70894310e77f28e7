"""Writing Excel workbooks."""

import datetime as dt
import io
import re
import tempfile
import traceback
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from smotecls_core.errors import InputError
from smotecls_core.tables.chunks import row_chunks
from smotecls_core.tables.text import coarsest_time, legible, legible_cell, shown

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CHARACTERS = 32_767
EXCEL_DIGITS = 15
IN_MEMORY_CELLS = 3_000_000  # a larger sheet goes through a temporary file
_DAY = dt.timedelta(days=1)
_DATE, _MOMENT, _TIME, _SPAN = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"


def check_fits_excel(rows: int, columns: int) -> None:
    if rows >= EXCEL_ROWS or columns > EXCEL_COLUMNS:
        raise InputError(
            f"An xlsx sheet holds {EXCEL_ROWS - 1:,} rows and {EXCEL_COLUMNS:,} columns, and the "
            f"result has {rows:,} and {columns:,}. Save it as CSV or Parquet."
        )


def excel_holds(column: pd.Series) -> bool:
    """Whether Excel has a type that keeps every one of these cells."""
    if (kind := coarsest_time(column)) is not None:
        if getattr(kind, "tz", None) or getattr(kind, "unit", "s") in ("us", "ns"):
            return False
        if column.dtype.kind != "M":
            return True
        # Before March 1900, Excel and LibreOffice show different days for one number.
        days = pa.array(column).cast(pa.date32()).drop_null().to_numpy(zero_copy_only=False)
        return bool(((days >= np.datetime64("1900-03")) & (days < np.datetime64("10000"))).all())
    if column.dtype.kind in "iu":
        return not (column.astype("float64").abs() >= 10**EXCEL_DIGITS).any()
    if str(column.dtype).startswith("decimal"):
        return all(Decimal(f"{float(cell):.{EXCEL_DIGITS}g}") == cell for cell in column.dropna())
    return not pa.types.is_nested(getattr(column.dtype, "pyarrow_dtype", pa.null()))


def write_workbook(
    cells: pd.DataFrame,
    header: Sequence[str],
    title: str,
    out: BinaryIO,
    choices: Mapping[str, Sequence[str]],
    widths: Mapping[str, int],
) -> None:
    """An empty `header` is left out. `choices` become drop-downs."""
    title = re.sub(r"[][:*?/\\]", " ", title)[:31].strip("'") or "Sheet1"
    # Packed in memory: XlsxWriter leaves its archive open when a write fails.
    packed = io.BytesIO()
    try:
        with tempfile.TemporaryDirectory() as folder:
            mode = "in_memory" if cells.size <= IN_MEMORY_CELLS else "constant_memory"
            book = xlsxwriter.Workbook(packed, {mode: True, "tmpdir": folder, "use_zip64": True})
            book.set_properties({"created": dt.datetime(2000, 1, 1)})  # equal input, equal bytes
            sheet = _Sheet(book, title)
            sheet.fill(cells, header, widths)
            for name, options in choices.items():
                sheet.offer(cells.columns.get_loc(name), len(cells), options)
            book.close()
    except FileCreateError as error:
        traceback.clear_frames(error.args[0].__traceback__)  # closes that archive now
        raise error.args[0] from None
    out.write(packed.getbuffer())


class _AllDigits(float):
    """XlsxWriter formats numbers to 16 digits, and a float may need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self)


class _Sheet:
    def __init__(self, book: Any, title: str) -> None:
        self.book, self.sheet = book, book.add_worksheet(title)
        patterns = (_DATE, _MOMENT, _TIME, _SPAN, "@")
        self.styles = {pattern: book.add_format({"num_format": pattern}) for pattern in patterns}

    def fill(self, cells: pd.DataFrame, header: Sequence[str], widths: Mapping[str, int]) -> None:
        top = int(bool(header))
        self.sheet.freeze_panes(top, 0)
        for at, (name, dtype) in enumerate(cells.dtypes.items()):
            self.sheet.set_column(at, at, widths.get(name, 19 if dtype.kind == "M" else 12))
        for at, name in enumerate(header):
            self.sheet.write_string(0, at, name)
        for chunk in row_chunks(len(cells), cells.shape[1], 1_000_000):
            columns = [_values(column) for _, column in cells.iloc[chunk].items()]
            for row, values in enumerate(zip(*columns, strict=True), chunk.start + top):
                for at, value in enumerate(values):
                    if value is not None and self._write(row, at, value):
                        raise InputError(
                            f"Column {shown(cells.columns[at])} has text in row {row + 1:,} that "
                            f"is longer than the {EXCEL_CHARACTERS:,} characters of an xlsx cell. "
                            "Save the result as CSV or Parquet."
                        )

    def _write(self, row: int, at: int, value: Any) -> int:
        """Text never becomes a formula. Returns XlsxWriter's error code."""
        if isinstance(value, float) and abs(value) < np.inf:
            return self.sheet.write_number(row, at, _AllDigits(value))
        if isinstance(value, bool):
            return self.sheet.write_boolean(row, at, value)
        if isinstance(value, int | Decimal) and abs(value) < 10**EXCEL_DIGITS:
            return self.sheet.write_number(row, at, value)
        if isinstance(value, dt.date | dt.time | dt.timedelta):
            days, pattern = _serial(value)
            return self.sheet.write_number(row, at, _AllDigits(days), self.styles[pattern])
        return self.sheet.write_string(row, at, legible_cell(value))

    def offer(self, at: int, rows: int, options: Sequence[str]) -> None:
        """From a hidden sheet, as a list given in place ends at 255 characters and at commas."""
        hidden = self.book.add_worksheet(f"smotecls choices {at + 1}")
        hidden.hide()
        for row, option in enumerate(options):
            hidden.write_string(row, 0, option)
        source = f"='{hidden.name}'!$A$1:$A${len(options)}"
        self.sheet.data_validation(1, at, max(1, rows), at, {"validate": "list", "source": source})
        # Or Excel would make a number of the choice "1.10".
        self.sheet.set_column(
            at, at, max(12, *(min(40, len(o)) for o in options)), self.styles["@"]
        )


def _values(column: pd.Series) -> list[Any]:
    if column.dtype.kind == "f" and column.dtype.itemsize < 8:  # 0.1, not 0.10000000149
        column = legible(column).astype("float64")
    values = column.astype(object).where(column.notna(), None)
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def _serial(value: dt.date | dt.time | dt.timedelta) -> tuple[float, str]:
    """Excel's count of days. XlsxWriter's own takes 1900-01-01 for a time of day."""
    if isinstance(value, dt.timedelta):
        return value / _DAY, _SPAN
    if isinstance(value, dt.time):
        return (dt.datetime.combine(dt.date.min, value) - dt.datetime.min) / _DAY, _TIME
    clock = value.time() if isinstance(value, dt.datetime) else dt.time()
    days = (dt.datetime.combine(value, clock) - dt.datetime(1899, 12, 30)) / _DAY
    # Excel counts a 29 February in 1900.
    return days - (days < 61), _DATE if clock == dt.time() else _MOMENT
