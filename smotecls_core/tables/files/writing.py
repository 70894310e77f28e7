"""From cells to a file's bytes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import infer_dtype

from smotecls_core.errors import InputError
from smotecls_core.tables.chunks import row_chunks
from smotecls_core.tables.columns.schema import Schema
from smotecls_core.tables.files import formulas, parquet, xlsx
from smotecls_core.tables.files.column_types import Conversion, conversion
from smotecls_core.tables.files.lines import write_lines
from smotecls_core.tables.table import Dialect, FileFormat, Table
from smotecls_core.tables.text import TEXT, as_text, legible, listed

SUFFIXES = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".xlsx")


def output_suffix(name: str) -> str:
    for suffix in SUFFIXES:
        if name.lower().endswith(suffix):
            return suffix
    raise InputError(f"Cannot tell a format from {name!r}. End it in {', '.join(SUFFIXES)}.")


@dataclass(frozen=True, eq=False)
class Writer:
    """Writes rows made of a table's cells. Types follow from the whole table and its `schema`, so
    all files from one table agree."""

    table: Table
    schema: Schema

    def write(self, parts: Sequence[pd.DataFrame], suffix: str, out: BinaryIO) -> None:
        """One after another. They have the table's columns, and maybe more after them."""
        found = self.table.file_format
        header = [*found.header, *map(str, parts[0].columns[len(found.header) :])]
        # What a CSV file holds was open to spreadsheets before, and comes back as it was.
        escape = found.kind != "CSV"
        self._write(parts, header * found.has_header, found, escape, suffix, out, {}, {})

    def write_sheet(
        self,
        frame: pd.DataFrame,
        suffix: str,
        out: BinaryIO,
        choices: Mapping[str, Sequence[str]] | None = None,
        widths: Mapping[str, int] | None = None,
    ) -> None:
        """Any of the table's columns and others, to be filled in with a spreadsheet program."""
        found = self.table.file_format
        plain = Dialect(found.dialect.separator, found.dialect.line_end)
        # Without the mark, Excel does not take a file for UTF-8.
        bom = found.bom or found.encoding not in (None, "utf-8")
        found = replace(found, dialect=plain, encoding="utf-8", bom=bom)
        self._write([frame], list(frame), found, True, suffix, out, choices or {}, widths or {})

    def notes(self, suffix: str) -> list[str]:
        """How cells differ from the input's in this format, a sentence each."""
        if self.table.file_format.kind == "CSV" or output_suffix(suffix) in (".parquet", ".xlsx"):
            return []
        return [
            "Text that a spreadsheet would run as a formula gets a leading apostrophe in CSV, in "
            f"{listed(self._with_formulas)}. In xlsx and Parquet it stays as it is."
        ] * bool(self._with_formulas)

    def typed(self, cells: pd.DataFrame) -> pd.DataFrame:
        """With a text file's numbers and dates as such."""
        cells = cells.reset_index(drop=True)
        columns = {name: self._conversions.get(name, pd.Series)(cells[name]) for name in cells}
        return pd.DataFrame(columns, copy=False)

    def arrow(self, cells: pd.DataFrame) -> pa.Table:
        typed = self.typed(cells)
        for name in self._mixed.intersection(typed.columns):
            typed[name] = legible(typed[name])
        return parquet.as_arrow(typed, self.table.file_format, list(self.table.cells))

    @cached_property
    def _conversions(self) -> dict[str, Conversion]:
        if self.table.file_format.is_typed:
            return {}
        read_as = {column.name: column for column in self.schema.columns}
        return {n: conversion(cells, read_as.get(n)) for n, cells in self.table.cells.items()}

    @cached_property
    def _mixed(self) -> set[str]:
        """Columns with cells of several types, which only a sheet can hold."""
        columns = self.table.cells.items()
        return {n for n, cells in columns if cells.dtype == object and infer_dtype(cells) != "time"}

    @cached_property
    def _beyond_excel(self) -> set[str]:
        columns = {} if self.table.file_format.sheet else self.typed(self.table.cells)
        return {name for name, cells in columns.items() if not xlsx.excel_holds(cells)}

    @cached_property
    def _with_formulas(self) -> list[str]:
        return [
            name
            for name, cells in self.table.cells.items()
            if formulas.are_formulas(pa.array([name])).true_count
            or (_is_text(cells) and formulas.are_formulas(as_text(legible(cells))).true_count)
        ]

    def _write(
        self,
        parts: Sequence[pd.DataFrame],
        header: list[str],
        layout: FileFormat,
        escape: bool,
        suffix: str,
        out: BinaryIO,
        choices: Mapping[str, Sequence[str]],
        widths: Mapping[str, int],
    ) -> None:
        suffix = output_suffix(suffix)
        if suffix == ".parquet":
            table = self.arrow(_joined(parts))
            # Repeated and empty names are written as they are shown, or nothing could read them.
            usable = all(header) and len(set(header)) == table.num_columns
            parquet.write_parquet(table, header if usable else table.column_names, out)
        elif suffix == ".xlsx":
            xlsx.check_fits_excel(sum(map(len, parts)), parts[0].shape[1])
            cells = _joined(parts)
            typed = self.typed(cells)
            for name in self._beyond_excel.intersection(cells.columns):
                typed[name] = self._legible(cells[name]).replace("", None)
            xlsx.write_workbook(typed, header, layout.sheet or "", out, choices, widths)
        else:
            names = pa.array(header, TEXT)
            chunks = (
                [self._spelled(cells, escape) for _, cells in part.iloc[rows].items()]
                for part in parts
                for rows in row_chunks(len(part), part.shape[1], 4_000_000)
            )
            layout = replace(layout, dialect=self._dialect(layout.dialect, suffix))
            names = formulas.escaped(names) if escape else names
            write_lines(names, chunks, layout, suffix.endswith(".gz"), out)

    def _dialect(self, dialect: Dialect, suffix: str) -> Dialect:
        separator = "\t" if suffix.startswith(".tsv") else dialect.separator
        named_csv = self.table.name.lower().endswith((".csv", ".csv.gz"))
        if suffix.startswith(".csv") and separator == "\t" and not named_csv:
            separator = ","
        if separator == dialect.separator:
            return dialect
        return replace(dialect, separator=separator, quotes=True)

    def _legible(self, cells: pd.Series) -> pd.Series:
        return legible(cells, self.table.cells.get(cells.name))

    def _spelled(self, cells: pd.Series, escape: bool) -> pa.Array:
        text, found = as_text(self._legible(cells)).fill_null(""), self.table.file_format
        if cells.dtype.kind == "f" and found.kind == "CSV" and found.decimal_mark == ",":
            return pc.replace_substring(text, ".", ",")
        return formulas.escaped(text) if escape and _is_text(cells) else text


def _is_text(cells: pd.Series) -> bool:
    return cells.dtype.kind not in "iufbMm"


def _joined(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
