"""Reading CSV and TSV. Cells stay text, so that real rows can be written back as they came."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from smotecls_core.errors import InputError
from smotecls_core.tables import limits
from smotecls_core.tables.columns.marks import decimal_mark_of
from smotecls_core.tables.files import dialects
from smotecls_core.tables.files.body import FOOT_ROWS, is_note, rows_of_data
from smotecls_core.tables.files.header import find_top, quoted, unique_names
from smotecls_core.tables.table import Dialect, FileFormat, line_breaks
from smotecls_core.tables.text import TEXT, mask

_BLOCK_BYTES = 4 * 1024**2  # also the longest row

Read = tuple[pd.DataFrame, FileFormat]


def read_delimited(content: bytes, header: bool | None) -> Read:
    content, separator = dialects.without_padding(content, dialects.find_separator(content))
    dialect = Dialect(separator)
    return _read_unquoted(content, dialect, header) or _read(content, dialect, header)


def _read_unquoted(content: bytes, dialect: Dialect, header: bool | None) -> Read | None:
    """Where no cell is ever quoted, two stray quotes must not swallow the rows between them."""
    if not dialects.may_be_unquoted(content, dialect.separator):
        return None
    try:
        cells, file_format = _read(content, replace(dialect, quotes=False), header)
    except InputError:
        return None
    # Tabs and bars are chosen to avoid quoting. Beside commas, an open quote is more likely a slip.
    if dialect.separator in ",;" and file_format.records is not None:
        opening = cells.apply(lambda column: column.str.fullmatch('"[^"]*')).any(axis=1)
        if opening.any():
            raise dialects.open_quote(file_format.records[opening.argmax()])
    return cells, file_format


def _read(content: bytes, dialect: Dialect, header: bool | None) -> Read:
    separator = dialect.separator
    records = dialects.first_records(content, separator, dialect.quotes)
    if len(records) < 2:
        return pd.DataFrame(), FileFormat("CSV")
    head = [record.cells for record in records]
    top = find_top(head, header)
    first, rows = records[top.titles], records[top.size :]
    names, width = _fit_header(first.cells, [row.cells for row in rows])
    body = _Body(content, records[top.size - 1].end if top.size else 0, dialect, width)
    spelled = names if top.header else [""] * len(names)
    cells = body.cells(unique_names(spelled))
    kept, left_out = rows_of_data(cells, names if top.cannot_be_data else None)
    left_out += body.notes_below(cells, kept)
    cells = cells[: len(kept)] if kept.max(initial=0) < len(kept) else cells.take(kept)

    quoted_columns, bare_gaps = dialects.column_quoting(rows, separator, len(names))
    dialect = replace(
        dialect,
        line_end=first.line_end,
        quoted_header=dialects.always_quoted(first.cells, first.quoted, separator),
        quoted_columns=quoted_columns,
        bare_gaps=bare_gaps,
    )
    return cells.reset_index(drop=True), FileFormat(
        "CSV",
        tuple(spelled),
        top.header,
        top.in_doubt,
        (*top.left_out(head), *left_out),
        body.first_line + body.records[kept],
        decimal_mark_of(cells, "." if separator == "," else None),
        dialect=dialect,
    )


def _fit_header(header: list[str], rows: list[list[str]]) -> tuple[list[str], int]:
    """The names and the rows' width, where the header has more or fewer cells than the rows."""
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else len(header)
    beyond = [header[width:], *(row[len(header) :] for row in rows)]
    if not any(cell.strip() for cells in beyond for cell in cells):  # they end in a separator
        return header[:width], width
    if width == len(header) + 1 and len({row[0] for row in rows}) == len(rows) > 1:
        return ["", *header], width  # R gives its column of row names no name
    return header, len(header)


class _Body:
    """The rows below the header, each of which knows its line."""

    def __init__(self, content: bytes, start: int, dialect: Dialect, width: int) -> None:
        self.content, self.start, self.dialect, self.width = content, start, dialect, width
        self.first_line = len(content[:start].splitlines()) + 1
        self.skipped: list[int] = []
        self.ragged: list[pyarrow.csv.InvalidRow] = []
        try:
            self._check_size()
            self.table = self._open(pyarrow.csv.read_csv, self._on_other_width)
        except pa.ArrowInvalid as error:
            raise InputError(
                f"A row is longer than {_BLOCK_BYTES // 1024**2} MB. Look for a quote that is "
                "never closed, and close or remove it."
            ) from error
        self.records = np.delete(np.arange(self.table.num_rows + len(self.skipped)), self.skipped)

    def _open(self, reader: Callable[..., Any], on_other_width: Any, **columns: Any) -> Any:
        content, start, fields = self.content, self.start, list(map(str, range(self.width)))
        return reader(
            pa.BufferReader(pa.py_buffer(content)[start:] if start < len(content) else b"\n"),
            # With threads, rows of another width would come without their numbers.
            pyarrow.csv.ReadOptions(
                column_names=fields, use_threads=False, block_size=_BLOCK_BYTES
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.dialect.separator,
                quote_char=self.dialect.quotes and '"',
                newlines_in_values=content.find(b'"', start) >= 0,
                ignore_empty_lines=bool(columns),
                invalid_row_handler=on_other_width,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(fields, TEXT), check_utf8=False, **columns
            ),
        )

    def _check_size(self) -> None:
        """Counts the rows without keeping them, if there are lines enough to pass a limit."""
        lines = max(self.content.count(b"\n"), self.content.count(b"\r"))
        if lines > min(limits.MAX_ROWS, limits.MAX_CELLS / self.width):
            rows = -FOOT_ROWS
            for batch in self._open(pyarrow.csv.open_csv, lambda _: "skip", include_columns=["0"]):
                rows += len(batch)
                limits.check_input_size(rows, self.width)

    def _on_other_width(self, row: pyarrow.csv.InvalidRow) -> str:
        if len(self.ragged) <= FOOT_ROWS:
            self.skipped.append(row.number - 1)
            if row.text.strip(f"{self.dialect.separator} \t" + '"' * self.dialect.quotes):
                self.ragged.append(row)
        return "skip"

    def _line(self, record: int) -> int:
        above = self.table.slice(0, int(np.searchsorted(self.records, record)))
        return self.first_line + record + line_breaks(above.to_pandas())

    def cells(self, names: list[str]) -> pd.DataFrame:
        is_open = mask(pc.match_substring_regex(self.table.columns[-1][-1:], "[\r\n]")).any()
        if is_open and not self.ragged and not self.content[-1000:].rstrip().endswith(b'"'):
            raise dialects.open_quote(self._line(self.records[-1]))
        for extra in self.table.columns[len(names) :]:
            filled = mask(pc.not_equal(pc.utf8_trim_whitespace(extra), ""))
            if filled.any():
                raise InputError(
                    f"Line {self._line(self.records[filled.argmax()])} has more cells than the "
                    f"header's {len(names)}. Mend or remove the line."
                )
        return self.table.select(range(len(names))).rename_columns(names).to_pandas()

    def notes_below(self, cells: pd.DataFrame, kept: np.ndarray) -> list[str]:
        """Lines of another width are notes under the table, or else faults."""
        last = self.records[kept[-1]] if len(kept) > 0 and len(self.ragged) <= FOOT_ROWS else np.inf
        for row in self.ragged:
            parts = row.text.replace('"', "").split(self.dialect.separator)
            if row.number <= last or not is_note(parts, cells):
                raise InputError(
                    f"Line {self._line(row.number - 1)} has {row.actual_columns} cell(s) where the "
                    f"table has {cells.shape[1]}. Mend or remove the line; check its separators "
                    "and quotes."
                )
        return [f"a closing line, {quoted([row.text])}" for row in self.ragged]
