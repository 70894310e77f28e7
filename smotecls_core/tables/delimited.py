"""Reading CSV and TSV. Cells stay text, so that real rows can be written back as they came."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from smotecls_core.errors import InputError
from smotecls_core.tables.header import HEAD_ROWS, find_header, unique_names
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.numerals import decimal_mark_of
from smotecls_core.tables.table import Dialect, Layout, line_breaks
from smotecls_core.tables.text import GAP_WORDS, TEXT, mask

SEPARATORS = ",;\t|"
_HEAD_CHARACTERS = 1_000_000
_SNIFFED_CHARACTERS = 10_000
_LINE_END = re.compile(r"\r*\n|\r")


@dataclass(frozen=True)
class _Record:
    """One of the file's first rows, with the quoting that a CSV parser would hide."""

    cells: list[str]
    quoted: list[bool]
    end: int  # the offset after its line end
    line_end: str


def read_delimited(data: bytes, name: str) -> tuple[pd.DataFrame, Layout]:
    decoded = charset_normalizer.from_bytes(data, preemptive_behaviour=False).best()
    text = "" if decoded is None else str(decoded).removeprefix("\ufeff")
    if decoded is None or "\0" in text:
        raise InputError(f"{name!r} is not a text table. Save it as CSV, TSV, xlsx or Parquet.")
    head = text[:_HEAD_CHARACTERS]
    separator = _separator(head)
    records = _first_records(text, separator)
    if len(records) < 2:
        raise InputError(f"{name!r} has no rows of data. It needs a header and rows below it.")
    at = find_header([record.cells for record in records])
    header, rows = records[at], records[at + 1 :]
    names, width = _fit_header(header.cells, rows)
    check_input_size(0, width)
    first_line = len(_LINE_END.findall(text, 0, header.end)) + 1
    cells, lines = _read_body(text[header.end :], separator, names, width, first_line)

    quoted_columns, bare_gaps = _quoting(rows, separator, len(names))
    encoding = decoded.encoding
    if encoding in ("utf_16", "utf_32"):  # these codecs would write this machine's byte order
        encoding += "_le" if data.startswith(b"\xff\xfe") else "_be"
    dialect = Dialect(
        separator=separator,
        encoding="utf_8" if encoding == "ascii" else encoding,
        bom=decoded.bom,
        line_end=header.line_end,
        quoted_header=_always_quoted(header.cells, header.quoted, separator),
        quoted_columns=quoted_columns,
        bare_gaps=bare_gaps,
    )
    mark = "." if separator == "," else None
    return cells, Layout(tuple(names), dialect, decimal_mark_of(cells) or mark, lines)


def _separator(head: str) -> str:
    lines = [line for line in head.splitlines() if line.strip()][:HEAD_ROWS]
    # The last lines are surely not titles; the scorer is too slow for many long ones.
    count = max(3, _SNIFFED_CHARACTERS * len(lines) // max(1, sum(map(len, lines))))
    sniffed = "\n".join(lines[: count + 5])
    dialects = [SimpleDialect(mark, '"', "") for mark in SEPARATORS if mark in sniffed]
    if len(dialects) < 2:
        return str(dialects[0].delimiter) if dialects else ","
    scores = ConsistencyDetector().compute_consistency_scores(sniffed, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def _first_records(text: str, separator: str) -> list[_Record]:
    mark = re.escape(separator)
    field = re.compile(rf'(?:"((?:[^"]++|"")*+)")?([^{mark}\r\n]*)({mark}|\r*\n|\r|\Z)')
    records: list[_Record] = []
    cells, quoted = [], []
    for match in islice(field.finditer(text), 150_000):
        inside, outside, end = match.groups()
        cells.append((inside or "").replace('""', '"') + outside)
        quoted.append(inside is not None)
        if end != separator:
            if any(map(str.strip, cells)):
                records.append(_Record(cells, quoted, match.end(), end))
            cells, quoted = [], []
            if len(records) == HEAD_ROWS:
                break
    check_input_size(0, max([len(cells), *(len(record.cells) for record in records)]))
    return records


def _fit_header(header: list[str], rows: list[_Record]) -> tuple[list[str], int]:
    """The names and the rows' width, where only the header or only the rows end in a separator."""
    widths = Counter(len(row.cells) for row in rows)
    width = widths.most_common(1)[0][0] if rows else len(header)
    beyond = [header[width:], *(row.cells[len(header) :] for row in rows)]
    if any(cell.strip() for cells in beyond for cell in cells):
        return header, len(header)
    return header[:width], width


def _read_body(
    body: str, separator: str, header: list[str], width: int, first_line: int
) -> tuple[pd.DataFrame, np.ndarray]:
    """The rows that hold data, and the line of each."""
    skipped: list[int] = []
    ragged: list[pyarrow.csv.InvalidRow] = []

    def on_other_width(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(f'{separator} \t"\x1a'):
            skipped.append(row.number - 1)
        elif not ragged:
            ragged.append(row)
        return "skip"

    fields = [str(at) for at in range(width)]
    encoded = (body + "\n").encode()
    table = pyarrow.csv.read_csv(
        pa.BufferReader(encoded),
        # One block and one thread: rows keep their numbers and may be of any length.
        pyarrow.csv.ReadOptions(
            column_names=fields, use_threads=False, block_size=min(len(encoded) + 1, 2**31 - 1)
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=on_other_width,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(fields, TEXT), check_utf8=False),
    )
    check_input_size(table.num_rows - 1, width)
    records = np.delete(np.arange(table.num_rows + len(skipped)), skipped if not ragged else [])

    def line_of(record: int, rows_above: int) -> int:
        return first_line + record + line_breaks(table.slice(0, rows_above).to_pandas())

    if ragged:
        record = ragged[0].number - 1
        line = line_of(record, record - sum(other < record for other in skipped))
        raise InputError(
            f"Line {line} has {ragged[0].actual_columns} cells where the header has "
            f"{len(header)}. Mend or remove the line; check its separators and quotes."
        )
    # The line end added above makes a last, empty row, unless an open quote swallowed it.
    if table.num_rows and table.column(width - 1)[-1].as_py().endswith("\n"):
        last = table.num_rows - 1
        if not body.rstrip().endswith('"'):
            raise InputError(
                f"Line {line_of(records[last], last)} opens a quote that is never closed. "
                "Close or remove it."
            )
    for extra in table.columns[len(header) :]:
        if (row := pc.index(pc.equal(pc.utf8_trim_whitespace(extra), ""), False).as_py()) >= 0:
            raise InputError(
                f"Line {line_of(records[row], row)} has more cells than the header's "
                f"{len(header)}. Mend or remove the line."
            )
    table = table.select(range(len(header)))
    keep = ~(_rows_equal_to(table, [""] * len(header)) | _rows_equal_to(table, header))
    count = int(keep.sum())
    table = table.slice(0, count) if keep[:count].all() else table.filter(keep)
    return table.rename_columns(unique_names(header)).to_pandas(), first_line + records[keep]


def _rows_equal_to(table: pa.Table, cells: list[str]) -> np.ndarray:
    """Marks empty rows, or the repeats of the header in files that were joined."""
    rows = np.arange(table.num_rows)
    for column, cell in zip(table.columns, cells, strict=True):
        if len(rows):
            rows = rows[mask(pc.equal(pc.utf8_trim_whitespace(column.take(rows)), cell.strip()))]
    return np.isin(np.arange(table.num_rows), rows)


def _always_quoted(cells: list[str], quoted: list[bool], separator: str) -> bool:
    special = set(f'{separator}"\r\n')
    needless = [
        is_quoted
        for cell, is_quoted in zip(cells, quoted, strict=True)
        if special.isdisjoint(cell) and (is_quoted or cell.lower() not in GAP_WORDS)
    ]
    return bool(needless) and all(needless)


def _quoting(
    rows: list[_Record], separator: str, width: int
) -> tuple[frozenset[int], frozenset[str]]:
    """The columns that are always quoted, and the gap words that are bare even there."""
    rows = [row for row in rows if len(row.cells) >= width]
    columns = frozenset(
        at
        for at in range(width)
        if any(row.quoted[at] for row in rows)
        and _always_quoted(
            [row.cells[at] for row in rows], [row.quoted[at] for row in rows], separator
        )
    )
    return columns, frozenset(row.cells[at] for row in rows for at in columns if not row.quoted[at])
