"""A file's cells, with what it takes to write them back the same way."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa


@dataclass(frozen=True)
class Dialect:
    """How a CSV file is laid out."""

    separator: str = ","
    encoding: str = "utf-8"
    bom: bool = False
    line_end: str = "\n"
    quotes: bool = True  # False where a quote is ordinary text
    quoted_header: bool = False
    quoted_columns: frozenset[int] = frozenset()  # quoted even where there is no need
    bare_gaps: frozenset[str] = frozenset()  # unquoted even in those columns, like R's NA


@dataclass(frozen=True, eq=False)
class FileFormat:
    header: tuple[str, ...]  # as spelled in the file: maybe padded, empty or repeated
    dialect: Dialect | None = None
    decimal_mark: str | None = "."  # None where nothing in the file tells
    records: np.ndarray | None = None  # each row's line, were no cell to hold a line break
    left_out: tuple[str, ...] = ()  # the lines with content that are not data, in words
    sheet: str = "Sheet1"
    arrow_types: dict[str, pa.DataType] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` are text for CSV and TSV, and typed for xlsx and Parquet."""

    cells: pd.DataFrame
    name: str
    digest: str
    suffix: str
    file_format: FileFormat = field(repr=False)

    def place(self, row: int) -> str:
        """Where the user finds a row of `cells` in the file, such as "line 12"."""
        if self.file_format.records is None:
            return f"row {row + 1}"
        if self.file_format.dialect is None:
            return f"row {self.file_format.records[row]}"
        return f"line {self.file_format.records[row] + line_breaks(self.cells.iloc[:row])}"


def line_breaks(cells: pd.DataFrame) -> int:
    return sum(int(column.str.count("\r\n|\r|\n").sum()) for _, column in cells.items())
