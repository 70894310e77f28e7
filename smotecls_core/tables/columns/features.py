"""Feature columns as numbers to work on, and as cells to hand back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.chunks import row_chunks
from smotecls_core.tables.columns.codec import BadCell
from smotecls_core.tables.columns.dates import Calendar
from smotecls_core.tables.columns.inference import Inference, describe
from smotecls_core.tables.columns.levels import Spellings
from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.columns.schema import Schema, as_floats
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import as_cells, as_text, listed, shown


@dataclass(frozen=True, eq=False)
class Features:
    """Real or new rows. Every cell of either is a cell of the input, so none is ever spelled."""

    schema: Schema
    matrix: np.ndarray  # numbers and level codes, with NaN for gaps
    source: pd.DataFrame = field(repr=False)  # the input's cells
    # The input row behind each row or, for new rows, behind each cell. None for the input itself.
    source_rows: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.matrix)

    @property
    def roles(self) -> dict[Any, Role]:
        return {column.name: column.role for column in self.schema.columns}

    def position(self, column: Any) -> int:
        return _positions(self.source, column)[0]

    def take(self, rows: np.ndarray) -> "Features":
        behind = np.arange(len(self)) if self.source_rows is None else self.source_rows
        return replace(self, matrix=self.matrix[rows], source_rows=behind[rows])

    def recombine(self, donors: np.ndarray, values: np.ndarray | None = None) -> "Features":
        """New rows from real ones: cell (i, j) is a copy of cell (`donors[i, j]`, j).

        `values` are those cells' entries in the matrix, where the caller has them already.
        """
        behind = donors if self.source_rows is None else self.source_rows[donors]
        matrix = take_cells(self.matrix, donors) if values is None else values
        return replace(self, matrix=matrix, source_rows=behind)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The rows in the input's own dtypes and spelling, numbered from 0."""
        source, rows = self.source, self.source_rows
        if rows is None or rows.ndim == 1:
            return (source if rows is None else source.take(rows)).reset_index(drop=True)
        dtypes = set(source.dtypes)
        if len(dtypes) == 1 and all(column.literal for column in self.schema.columns):
            cells = self.matrix.astype(dtypes.pop(), copy=False)
            return pd.DataFrame(cells, columns=source.columns, copy=False)
        columns = {at: self.column_cells(at) for at in range(source.shape[1])}
        return pd.DataFrame(columns, copy=False).set_axis(source.columns, axis="columns")

    def column_cells(self, at: int) -> pd.Series:
        """The cells of the column at a position."""
        real, rows = self.source.iloc[:, at], self.source_rows
        cells = real.array
        if rows is not None:
            cells = cells.take(rows if rows.ndim == 1 else rows[:, at])
        return pd.Series(cells, dtype=real.dtype, copy=False)

    def values(self, column: Any) -> pd.Series:
        """A column for plots: floats, datetime64 or level names, with gaps as missing."""
        at = self.position(column)
        described = self.schema.columns[at]
        if isinstance(described.codec, Calendar):
            moments = described.codec.moments(self._numbers(at))
            moments = moments.total_seconds() if described.codec.duration else moments
            return pd.Series(moments, name=column)
        if described.role in MEASURED:
            return pd.Series(self._numbers(at).astype(np.float64), name=column)
        if described.role is Role.CARRIED:
            text = as_cells(as_text(self.column_cells(at))).str.strip()
            return text.mask(text == "").rename(column)
        names = described.levels.names if described.levels else ("0", "1")
        if getattr(described.codec, "kind", None) == "boolean":
            names = ("False", "True")
        codes = np.nan_to_num(self.matrix[:, at], nan=-1).astype(np.intp)
        return pd.Series(pd.array(names, dtype="str").take(codes, allow_fill=True), name=column)

    def _numbers(self, at: int) -> np.ndarray:
        column = self.schema.columns[at]
        if column.codec and column.origin is not None:  # the matrix has lost digits
            return column.codec.read(self.column_cells(at))
        return self.matrix[:, at].astype(np.float64)


def take_cells(array: np.ndarray, rows: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`np.take_along_axis` down the rows, in pieces, which is about three times as fast."""
    out = np.empty(rows.shape, dtype=array.dtype) if out is None else out
    flat, columns = array.ravel(), np.arange(array.shape[1])
    for chunk in row_chunks(*rows.shape):
        # With any other mode, NumPy fills a buffer first.
        flat.take(rows[chunk] * np.intp(len(columns)) + columns, out=out[chunk], mode="clip")
    return out


def _positions(cells: pd.DataFrame, name: Any) -> list[int]:
    if name not in cells.columns:
        raise InputError(f"There is no feature column {shown(name)}. Check the name.")
    return np.atleast_1d(np.arange(cells.shape[1])[cells.columns.get_loc(name)]).tolist()


def infer_roles(cells: pd.DataFrame, table: Table | None = None) -> dict[Any, Role]:
    """The roles that `read_features` would choose, even for columns that it would refuse."""
    return {column.name: column.role for column in Inference(cells, {}, table).schema.columns}


def asked_roles(cells: pd.DataFrame, roles: Mapping[Any, str]) -> dict[int, Role]:
    asked: dict[int, Role] = {}
    for name, role in roles.items():
        if role not in list(Role):
            raise InputError(
                f"Column {shown(name)} cannot have the role {shown(role)}. "
                f"Choose one of {', '.join(Role)}."
            )
        asked |= dict.fromkeys(_positions(cells, name), Role(role))
    return asked


def read_features(
    cells: pd.DataFrame, roles: Mapping[Any, str] | None = None, table: Table | None = None
) -> Features:
    """Parse the feature columns. `table`, if the cells come from one, locates bad cells."""
    check_input_size(*cells.shape)
    inference = Inference(cells, asked_roles(cells, roles or {}), table)
    if inference.problems:
        raise InputError(inference.problems[0])
    schema = inference.schema
    learned = np.array([column.role is not Role.CARRIED for column in schema.columns], dtype=bool)
    rows = inference.matrix
    glances = (rows[:size, at] for size in (100, None) for at in np.flatnonzero(learned))
    if not any(len(pd.unique(glance)) > 1 for glance in glances):
        names = listed(cells.columns, 5)
        raise InputError(
            f"There is no usable feature: every column ({names or 'none'}) is empty, constant, an "
            "ID or free text. Add a column to learn from, or give one of these another role."
        )
    return Features(schema, rows, cells)


def read_like(cells: pd.DataFrame, fitted: Features, exact: bool = True) -> Features:
    """Parse other rows with the roles and levels of `fitted`. Unseen levels count as gaps."""
    columns = fitted.schema.columns
    if all(c.literal for c in columns) and all(dtype.kind in "iufb" for dtype in cells.dtypes):
        matrix = np.ascontiguousarray(cells.to_numpy(np.float64, na_value=np.nan))
    else:
        matrix = np.full(cells.shape, np.nan)
        for at, column in enumerate(columns):
            if column.levels:
                matrix[:, at] = column.levels.codes(Spellings.of(cells.iloc[:, at], exact))
            elif column.codec:
                try:
                    numbers = column.codec.read(cells.iloc[:, at])
                except BadCell as problem:
                    raise InputError(describe(problem, cells, at, None)) from None
                matrix[:, at] = as_floats(numbers, column.origin)
    if np.isinf(matrix).any():
        name = cells.columns[np.isinf(matrix).any(axis=0).argmax()]
        raise InputError(f"Column {shown(name)} has an infinite value. Correct or empty the cell.")
    return Features(fitted.schema, matrix, cells)
