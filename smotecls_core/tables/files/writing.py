"""From cells to a file's bytes."""

import codecs
import gzip
import io
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.errors import InputError
from smotecls_core.tables.chunks import row_chunks
from smotecls_core.tables.columns.codec import LARGEST_EXACT, BadCell, are_whole
from smotecls_core.tables.columns.dates import Calendar
from smotecls_core.tables.columns.numerals import Notation
from smotecls_core.tables.columns.quantities import read_quantity
from smotecls_core.tables.files.parquet import write_parquet
from smotecls_core.tables.files.workbooks import check_fits_excel, write_workbook
from smotecls_core.tables.table import Dialect, Table
from smotecls_core.tables.text import TEXT, as_text, legible, literal, matches

SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".xlsx")


def output_suffix(name: str) -> str:
    for suffix in SUFFIXES:
        if name.lower().endswith(suffix):
            return suffix
    raise InputError(f"Cannot tell a format from {name!r}. End it in {', '.join(SUFFIXES)}.")


def write_table(table: Table, parts: Sequence[pd.DataFrame], suffix: str, out: BinaryIO) -> None:
    """Write `parts` one after another. They have the table's columns, and maybe more after them."""
    suffix, file_format = output_suffix(suffix), table.file_format
    header = [*file_format.header, *map(str, parts[0].columns[len(file_format.header) :])]
    if suffix == ".parquet":
        write_parquet(typed_cells(table, parts), file_format, out)
    elif suffix == ".xlsx":
        check_fits_excel(sum(map(len, parts)), len(header))
        write_workbook(typed_cells(table, parts), header, file_format.sheet, out)
    elif suffix.endswith(".gz"):
        with gzip.GzipFile("", "wb", compresslevel=3, fileobj=out, mtime=0) as packed:
            _write_delimited(table, header, parts, suffix, packed)
    else:
        _write_delimited(table, header, parts, suffix, out)


def _write_delimited(
    table: Table,
    header: list[str],
    parts: Sequence[pd.DataFrame],
    suffix: str,
    out: BinaryIO | io.BufferedIOBase,
) -> None:
    dialect = table.file_format.dialect or Dialect()
    if suffix.startswith(".tsv"):
        dialect = replace(dialect, separator="\t")
    elif dialect.separator == "\t" and not table.name.lower().endswith((".csv", ".csv.gz")):
        dialect = replace(dialect, separator=",")
    if table.file_format.dialect and dialect.separator != table.file_format.dialect.separator:
        dialect = replace(dialect, quotes=True)
    encode = codecs.getincrementalencoder(dialect.encoding)().encode
    names = _quoted(pa.array(header, TEXT), dialect, dialect.quoted_header).to_pylist()
    out.write(encode("\ufeff" * dialect.bom + dialect.separator.join(names) + dialect.line_end))
    for part in parts:
        for chunk in row_chunks(len(part), len(header), cells=4_000_000):
            fields = [
                _quoted(_spelled(column, table), dialect, at in dialect.quoted_columns)
                for at, (_, column) in enumerate(part.iloc[chunk].items())
            ]
            lines = pc.binary_join_element_wise(*fields, literal(dialect.separator))
            out.write(encode(dialect.line_end.join([*lines.to_pylist(), ""])))


def _spelled(column: pd.Series, table: Table) -> pa.Array:
    """Typed cells as text; text cells as they are."""
    text = as_text(column if column.dtype.kind in "iuf" else legible(column)).fill_null("")
    if (
        column.dtype.kind == "f"
        and table.file_format.dialect
        and table.file_format.decimal_mark == ","
    ):
        return pc.replace_substring(text, ".", ",")
    return text


def _quoted(text: pa.Array, dialect: Dialect, always: bool) -> pa.Array:
    if not dialect.quotes:
        return text
    if always:
        needed = pc.invert(pc.is_in(text, pa.array(dialect.bare_gaps, TEXT)))
    else:
        needed = pa.array(matches(text, f'[{dialect.separator}"\r\n]'))
    if not needed.true_count:
        return text
    quote, escaped = literal('"'), pc.replace_substring(text, '"', '""')
    return pc.if_else(needed, pc.binary_join_element_wise(quote, escaped, quote, literal("")), text)


def typed_cells(table: Table, parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """The parts as one frame, with a text file's numbers and dates as such."""
    cells = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
    if table.file_format.dialect is None:
        return cells
    columns = {
        at: _typed_column(column, table.file_format.decimal_mark)
        if column.dtype == "str"
        else column
        for at, (_, column) in enumerate(cells.items())
    }
    return pd.DataFrame(columns, copy=False).set_axis(cells.columns, axis="columns")


def _typed_column(column: pd.Series, mark: str | None) -> pd.Series:
    """Numbers or dates for text, unless that would lose a unit, a leading zero or a digit."""
    quantity = None
    with suppress(BadCell):
        quantity = read_quantity(column, None, mark)
    if quantity:
        codec, numbers = quantity.codec, quantity.numbers
        if isinstance(codec, Calendar) and not codec.zone:
            if codec.pattern == "ISO8601" or "%d" in (codec.pattern or ""):
                return pd.Series(codec.moments(numbers))
        elif isinstance(codec, Notation) and not (codec.prefix or codec.suffix):
            if numbers.dtype == object:
                with suppress(OverflowError, TypeError):
                    return pd.Series([None if pd.isna(n) else n for n in numbers], dtype="Int64")
            elif are_whole(numbers) and not (np.abs(numbers) >= LARGEST_EXACT).any():
                return pd.Series(numbers).astype("Int64" if np.isnan(numbers).any() else "int64")
            else:
                return pd.Series(numbers)
    return column.mask(column == "")
