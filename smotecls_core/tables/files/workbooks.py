"""Reading Excel workbooks."""

import io
import re
import zipfile
import zlib
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import python_calamine
from xlsxwriter.utility import xl_cell_to_rowcol

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.marks import decimal_mark_of
from smotecls_core.tables.files.body import rows_of_data
from smotecls_core.tables.files.header import HEAD_ROWS, find_top, unique_names
from smotecls_core.tables.files.options import LARGEST_SHEET, Reading
from smotecls_core.tables.files.values import as_column, narrowed
from smotecls_core.tables.limits import MAX_CELLS, check_bytes, check_input_size
from smotecls_core.tables.table import FileFormat
from smotecls_core.tables.text import listed, shown

_TABLE_ROWS = 10  # fewer are a cover, a key or a summary


def read_workbook(data: bytes, name: str, reading: Reading) -> tuple[pd.DataFrame, FileFormat]:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                _check_archive(archive, name)
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.visible == python_calamine.SheetVisibleEnum.Visible
            or sheet.name == reading.sheet
        ]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, python_calamine.CalamineError) as error:
        raise InputError(
            f"{name!r} is not a workbook that can be read. Save it again as xlsx or CSV, "
            "without a password."
        ) from error
    sheets = [sheet for sheet in sheets if sheet.start is not None]
    if not sheets:
        return pd.DataFrame(), FileFormat("a workbook")
    sheet = _choose(sheets, reading.sheet, name)
    check_input_size(sheet.height - HEAD_ROWS, sheet.width)
    rows = {
        number: row
        for number, row in enumerate(sheet.to_python(preserve_errors=True), sheet.start[0] + 1)
        if any(not isinstance(cell, str) or cell.strip() for cell in row)
    }
    if len(rows) < 2:
        return pd.DataFrame(), FileFormat("a workbook", sheet=sheet.name)
    head = [[str(narrowed(cell)) for cell in row] for row in islice(rows.values(), HEAD_ROWS)]
    top = find_top(head, reading.header)
    titles = head[top.titles] if top.header else [""] * len(head[0])
    grid = pd.DataFrame(list(rows.values())[top.size :], columns=range(len(titles)), dtype=object)
    kept, left_out = rows_of_data(grid, titles if top.cannot_be_data else None)
    grid = grid.take(kept)
    used = [at for at, title in enumerate(titles) if title or (grid[at] != "").any()]
    header = tuple(titles[at] for at in used)
    columns = [as_column([None if cell == "" else cell for cell in grid[at]]) for at in used]
    typed_as_text = grid[:500].map(lambda cell: cell if isinstance(cell, str) else "")
    return pd.DataFrame(dict(zip(unique_names(header), columns, strict=True))), FileFormat(
        "a workbook",
        header,
        top.header,
        top.in_doubt,
        (*top.left_out(head), *left_out),
        np.array(list(rows))[top.size :][kept],
        decimal_mark_of(typed_as_text, "."),
        sheet=sheet.name,
        sheets=tuple(other.name for other in sheets),
    )


def _choose(sheets: list[Any], wanted: str | None, name: str) -> Any:
    largest = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if wanted == LARGEST_SHEET:
        return largest
    if wanted is None:
        return next(filter(_has_table, sheets), largest)
    for sheet in sheets:
        if sheet.name.strip().casefold() == wanted.strip().casefold():
            return sheet
    raise InputError(
        f"{name!r} has no sheet {shown(wanted)} with cells in it. Choose one of "
        f"{listed([sheet.name for sheet in sheets])}."
    )


def _has_table(sheet: Any) -> bool:
    filled = (sum(cell != "" for cell in row) for row in sheet.to_python(nrows=HEAD_ROWS))
    return sum(count > 1 for count in filled) >= _TABLE_ROWS


def _check_archive(archive: zipfile.ZipFile, name: str) -> None:
    if not any(re.match("xl/|content.xml", member) for member in archive.namelist()):
        raise InputError(f"{name!r} is a zip archive, and no workbook. Give the table itself.")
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
