"""A file's cells, with what it takes to write them back the same way."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from smotecls_core.tables.text import listed, shown


@dataclass(frozen=True)
class Dialect:
    """How a CSV file is laid out."""

    separator: str = ","
    line_end: str = "\n"
    quotes: bool = True  # False where a quote is ordinary text
    quoted_header: bool = False
    quoted_columns: frozenset[int] = frozenset()  # quoted even where there is no need
    bare_gaps: frozenset[str] = frozenset()  # unquoted even in those columns, like R's NA


@dataclass(frozen=True, eq=False)
class FileFormat:
    kind: Literal["CSV", "ARFF", "JSON Lines", "a workbook", "Parquet"]
    header: tuple[str, ...] = ()  # as spelled in the file: maybe padded, empty or repeated
    has_header: bool = True
    header_in_doubt: bool = False
    left_out: tuple[str, ...] = ()  # the lines that are not data, in words
    records: np.ndarray | None = None  # each row's line, were no cell to hold a line break
    decimal_mark: str | None = "."  # None where nothing in the file tells
    encoding: str | None = None
    bom: bool = False
    dialect: Dialect = Dialect()
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    arrow_schema: pa.Schema | None = None

    @property
    def may_lack_header(self) -> bool:
        return self.kind in ("CSV", "a workbook")

    @property
    def is_typed(self) -> bool:
        """Whether the file tells numbers from text. If not, all cells are text."""
        return self.kind not in ("CSV", "ARFF")


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A table's place in a folder: it has the smaller classes, and a sample of the largest."""

    target: str
    numbers: np.ndarray  # of the table's rows in the folder, rising and counted from 1
    omitted: int  # rows of the largest class
    notes: tuple[str, ...]
    unlabelled: int = 0  # rows of the folder, none of which is in the table


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame
    name: str
    digest: str
    file_format: FileFormat = field(repr=False)
    excerpt: Excerpt | None = None

    @property
    def omitted(self) -> int:
        """How many more rows the largest class has than `cells` holds."""
        return self.excerpt.omitted if self.excerpt else 0

    @cached_property
    def numbers(self) -> np.ndarray:
        """The number by which users know each row."""
        return self.excerpt.numbers if self.excerpt else np.arange(1, len(self.cells) + 1)

    @property
    def suffix(self) -> str:
        """The output format that is most like the file's own."""
        text = ".tsv" if self.file_format.dialect.separator == "\t" else ".csv"
        return {"Parquet": ".parquet", "a workbook": ".xlsx"}.get(self.file_format.kind, text)

    def describe(self) -> str:
        found = self.file_format
        part = f"in {found.encoding}" if found.encoding else ""
        if found.sheet:
            part = f"from its sheet {shown(found.sheet)}"
        header = f", {'with' if found.has_header else 'without'} a header" * found.may_lack_header
        return f"Read as {found.kind} {part}".strip() + f"{header}."

    @property
    def notes(self) -> list[str]:
        """What was guessed or left out, a sentence each."""
        found, notes = self.file_format, list(self.excerpt.notes if self.excerpt else ())
        if found.header_in_doubt:
            row, taken, other = self.cells.iloc[0, :4], "data", "has a header"
            if found.has_header:
                row, taken, other = found.header[:4], "column names", "has no header"
            start = shown(", ".join(map(str, row)))
            notes.append(
                f"The first row, which starts {start}, was taken as {taken}. If that is wrong, "
                f"say that the table {other}."
            )
        if others := [sheet for sheet in found.sheets if sheet != found.sheet]:
            notes.append(f"Other sheets, neither read nor written back: {listed(others)}.")
        if found.left_out:
            notes.append(f"Not read as data, and so not written back: {'; '.join(found.left_out)}.")
        return notes

    def place(self, row: int) -> str:
        """Where the user finds a row of `cells` in the file, such as "line 12"."""
        records = self.file_format.records
        if records is None or self.file_format.sheet:
            return f"row {self.numbers[row] if records is None else records[row]}"
        breaks = line_breaks(self.cells.iloc[:row]) if self.file_format.kind == "CSV" else 0
        return f"line {records[row] + breaks}"


def line_breaks(cells: pd.DataFrame) -> int:
    return sum(int(column.str.count("\r\n|\r|\n").sum()) for _, column in cells.items())
