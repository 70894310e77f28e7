"""Reading CSV and TSV. Cells stay text, so that real rows can be written back as they came."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.marks import decimal_mark_of
from smotecls_core.tables.files import dialects
from smotecls_core.tables.files.header import (
    FOOT_ROWS,
    count_footer,
    describe_left_out,
    find_header,
    is_units_row,
    unique_names,
)
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.table import Dialect, FileFormat, line_breaks
from smotecls_core.tables.text import TEXT, mask

_BLOCK_BYTES = 4 * 1024**2  # also the longest row


def read_delimited(data: bytes, name: str) -> tuple[pd.DataFrame, FileFormat]:
    content, dialect = dialects.as_utf8(data, name)
    dialect = replace(dialect, separator=dialects.find_separator(content))
    return _read_unquoted(content, dialect) or _read(content, dialect)


def _read_unquoted(content: bytes, dialect: Dialect) -> tuple[pd.DataFrame, FileFormat] | None:
    """Where no cell is ever quoted, two stray quotes must not swallow the rows between them."""
    if not dialects.may_be_unquoted(content, dialect.separator):
        return None
    try:
        cells, file_format = _read(content, replace(dialect, quotes=False))
    except InputError:
        return None
    # Tabs and bars are chosen to avoid quoting. Beside commas, an open quote is more likely a slip.
    if dialect.separator in ",;" and file_format.records is not None:
        opening = cells.apply(lambda column: column.str.fullmatch('"[^"]*')).any(axis=1)
        if opening.any():
            raise _open_quote(file_format.records[opening.argmax()])
    return cells, file_format


def _open_quote(line: int) -> InputError:
    return InputError(f"Line {line} opens a quote that is not closed. Close or remove it.")


def _read(content: bytes, dialect: Dialect) -> tuple[pd.DataFrame, FileFormat]:
    separator = dialect.separator
    records = dialects.first_records(content, separator, dialect.quotes)
    if dialect.quotes and any(cell.startswith(' "') for record in records for cell in record.cells):
        # Parsers take a quote after a space as text, though people type `a, "b, c"`.
        content = re.sub(f'([{separator}]) +"'.encode(), rb'\1"', content)
        records = dialects.first_records(content, separator)
    if len(records) < 2:
        return pd.DataFrame(), FileFormat(())
    at = find_header([record.cells for record in records])
    header, rows, start = records[at], records[at + 1 :], records[at].end
    if units := is_units_row([row.cells for row in rows]):
        start = rows.pop(0).end
    names, width = _fit_header(header.cells, rows)
    body = _Body(content, start, dialect, width)
    cells, lines, footer = body.rows_of_data(names)

    quoted_columns, bare_gaps = dialects.column_quoting(rows, separator, len(names))
    dialect = replace(
        dialect,
        line_end=header.line_end,
        quoted_header=dialects.always_quoted(header.cells, header.quoted, separator),
        quoted_columns=quoted_columns,
        bare_gaps=bare_gaps,
    )
    mark = decimal_mark_of(cells) or ("." if separator == "," else None)
    return cells, FileFormat(
        tuple(names), dialect, mark, lines, describe_left_out(at, units, footer)
    )


def _fit_header(header: list[str], rows: list[dialects.Record]) -> tuple[list[str], int]:
    """The names and the rows' width, where only the header or only the rows end in a separator."""
    widths = Counter(len(row.cells) for row in rows)
    width = widths.most_common(1)[0][0] if rows else len(header)
    beyond = [header[width:], *(row.cells[len(header) :] for row in rows)]
    if any(cell.strip() for cells in beyond for cell in cells):
        return header, len(header)
    return header[:width], width


class _Body:
    """The rows below the header, each of which knows its line."""

    def __init__(self, content: bytes, start: int, dialect: Dialect, width: int) -> None:
        self.blank = f"{dialect.separator} \t" + '"' * dialect.quotes
        self.first_line = len(content[:start].splitlines()) + 1
        self.skipped: list[int] = []
        self.ragged: pyarrow.csv.InvalidRow | None = None
        self.ends_in_quote = content[-1000:].rstrip().endswith(b'"')
        fields = [str(at) for at in range(width)]
        try:
            self.table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(content)[start:] if start < len(content) else b"\n"),
                # With threads, rows of another width would come without their numbers.
                pyarrow.csv.ReadOptions(
                    column_names=fields, use_threads=False, block_size=_BLOCK_BYTES
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.separator,
                    quote_char=dialect.quotes and '"',
                    newlines_in_values=content.find(b'"', start) >= 0,
                    ignore_empty_lines=False,
                    invalid_row_handler=self._on_other_width,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(fields, TEXT), check_utf8=False
                ),
            )
        except pa.ArrowInvalid as error:
            raise InputError(
                f"A row is longer than {_BLOCK_BYTES // 1024**2} MB. Look for a quote that is "
                "never closed, and close or remove it."
            ) from error
        rows = self.table.num_rows + len(self.skipped)
        self.records = np.delete(np.arange(rows), self.skipped)

    def _on_other_width(self, row: pyarrow.csv.InvalidRow) -> str:
        if self.ragged is None:
            if row.text.strip(self.blank):
                self.ragged = row
            else:
                self.skipped.append(row.number - 1)
        return "skip"

    def _line(self, record: int) -> int:
        above = self.table.slice(0, int(np.searchsorted(self.records, record)))
        return self.first_line + record + line_breaks(above.to_pandas())

    def _check(self, width: int) -> None:
        if self.ragged:
            raise InputError(
                f"Line {self._line(self.ragged.number - 1)} has {self.ragged.actual_columns} "
                f"cell(s) where the header has {width}. Mend or remove the line; check its "
                "separators and quotes."
            )
        last_cells = self.table.columns[-1][-1:]
        if not self.ends_in_quote and mask(pc.match_substring_regex(last_cells, "[\r\n]")).any():
            raise _open_quote(self._line(self.records[-1]))
        for extra in self.table.columns[width:]:
            filled = mask(pc.not_equal(pc.utf8_trim_whitespace(extra), ""))
            if filled.any():
                raise InputError(
                    f"Line {self._line(self.records[filled.argmax()])} has more cells than the "
                    f"header's {width}. Mend or remove the line."
                )

    def rows_of_data(self, header: list[str]) -> tuple[pd.DataFrame, np.ndarray, int]:
        """Without empty rows, the footer, and repeats of the header in files that were joined."""
        self._check(len(header))
        table = self.table.select(range(len(header))).rename_columns(unique_names(header))
        keep = ~(_rows_equal_to(table, [""] * len(header)) | _rows_equal_to(table, header))
        last = np.flatnonzero(keep)[-FOOT_ROWS:]
        footer = count_footer(
            [list(table.slice(row, 1).to_pylist()[0].values()) for row in last],
            lambda at: table.column(at).filter(keep).to_pylist(),
        )
        keep[last[len(last) - footer :]] = False
        count = int(keep.sum())
        check_input_size(count, len(header))
        table = table.slice(0, count) if keep[:count].all() else table.filter(keep)
        return table.to_pandas(), self.first_line + self.records[keep], footer


def _rows_equal_to(table: pa.Table, cells: list[str]) -> np.ndarray:
    equal = np.ones(table.num_rows, dtype=bool)
    for at, cell in enumerate(cells):
        if not equal.any():
            break
        column = table.column(at) if equal.all() else table.column(at).filter(equal)
        equal[equal.copy()] = mask(pc.equal(pc.utf8_trim_whitespace(column), cell.strip()))
    return equal
