"""Feature columns as numbers to work on, and as cells to hand back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.codec import BadCell
from smotecls_core.tables.columns.dates import Calendar
from smotecls_core.tables.columns.inference import Inference, describe
from smotecls_core.tables.columns.levels import Spellings
from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.columns.schema import Schema, as_floats
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import as_cells, as_text, shown


@dataclass(frozen=True, eq=False)
class Features:
    """Real or new rows. `matrix` and `exact` are laid out like the schema's own."""

    schema: Schema
    matrix: np.ndarray
    exact: dict[int, np.ndarray]
    donors: np.ndarray  # the real row that each row is, or copies its gaps and carried cells from
    synthetic: bool = False

    @classmethod
    def of(cls, schema: Schema) -> "Features":
        return cls(schema, schema.matrix, schema.exact, np.arange(len(schema.matrix)))

    def __len__(self) -> int:
        return len(self.donors)

    @property
    def roles(self) -> dict[Any, Role]:
        return {column.name: column.role for column in self.schema.columns}

    def take(self, rows: np.ndarray) -> "Features":
        exact = {at: numbers[rows] for at, numbers in self.exact.items()}
        return replace(self, matrix=self.matrix[rows], exact=exact, donors=self.donors[rows])

    @cached_property
    def cells(self) -> pd.DataFrame:
        """The rows in the input's own dtypes and spelling, numbered from 0."""
        real = self.schema.cells
        if not self.synthetic or not len(self):
            unchanged = self.matrix is self.schema.matrix
            return (real if unchanged else real.take(self.donors)).reset_index(drop=True)
        dtypes = list(real.dtypes)
        literal = [column.literal for column in self.schema.columns]
        if all(literal) and len(set(dtypes)) == 1:
            return pd.DataFrame(self.matrix.astype(dtypes[0]), columns=real.columns, copy=False)
        columns = {
            at: self.matrix[:, at].astype(dtype) if literal[at] else self.column_cells(at)
            for at, dtype in enumerate(dtypes)
        }
        return pd.DataFrame(columns, copy=False).set_axis(real.columns, axis="columns")

    def column_cells(self, at: int) -> pd.Series:
        """The cells of the column at a position."""
        column, real = self.schema.columns[at], self.schema.cells.iloc[:, at]
        if not self.synthetic or column.role is Role.CARRIED:
            return _take(real, self.donors)
        if column.role not in MEASURED or column.codec is None:
            return _take(real, self._rows_with_same_level(at))
        gaps = np.isnan(self.matrix[:, at])
        if gaps.all():
            return _take(real, self.donors)
        written = column.codec.write(self._numbers(at)[~gaps], real)
        if not gaps.any():
            return written
        both = pd.concat([written, _take(real, self.donors[gaps])], ignore_index=True)
        return _take(both, np.where(gaps, len(written) + gaps.cumsum(), (~gaps).cumsum()) - 1)

    def values(self, column: Any) -> pd.Series:
        """A column for plots: floats, datetime64 or level names, with gaps as missing."""
        at = _positions(self.schema.cells, column)[0]
        described = self.schema.columns[at]
        if isinstance(described.codec, Calendar):
            moments = described.codec.moments(self._numbers(at))
            if described.codec.duration:
                return pd.Series(moments.total_seconds(), name=column)
            return pd.Series(moments.tz_localize(None), name=column)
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
        return self.exact[at] if at in self.exact else self.matrix[:, at].astype(np.float64)

    def _rows_with_same_level(self, at: int) -> np.ndarray:
        """Each row's donor, or another real row where a decoder chose another level."""
        real, wanted = self.schema.matrix[:, at], self.matrix[:, at]
        differs = (real[self.donors] != wanted) & ~np.isnan(wanted)
        if not differs.any():
            return self.donors
        codes, first = np.unique(real, return_index=True)
        rows = self.donors.copy()
        rows[differs] = first[np.searchsorted(codes, wanted[differs])]
        return rows


def _take(cells: pd.Series, rows: np.ndarray) -> pd.Series:
    return pd.Series(cells.array.take(rows), dtype=cells.dtype, copy=False)


def _positions(cells: pd.DataFrame, name: Any) -> list[int]:
    if name not in cells.columns:
        raise InputError(f"There is no feature column {shown(name)}. Check the name.")
    return np.atleast_1d(np.arange(cells.shape[1])[cells.columns.get_loc(name)]).tolist()


def infer_roles(cells: pd.DataFrame, table: Table | None = None) -> dict[Any, Role]:
    """The roles that `read_features` would choose, even for columns that it would refuse."""
    return Features.of(Inference(cells, {}, table).schema).roles


def read_features(
    cells: pd.DataFrame, roles: Mapping[Any, str] | None = None, table: Table | None = None
) -> Features:
    """Parse the feature columns. `table`, if the cells come from one, locates bad cells."""
    check_input_size(*cells.shape)
    asked: dict[int, Role] = {}
    for name, role in (roles or {}).items():
        if role not in list(Role):
            raise InputError(
                f"Column {shown(name)} cannot have the role {shown(role)}. "
                f"Choose one of {', '.join(Role)}."
            )
        asked |= dict.fromkeys(_positions(cells, name), Role(role))
    inference = Inference(cells, asked, table)
    if inference.problems:
        raise InputError(inference.problems[0])
    schema = inference.schema
    learned = np.array([column.role is not Role.CARRIED for column in schema.columns], dtype=bool)
    rows = schema.matrix
    glances = (rows[:size, at] for size in (100, None) for at in np.flatnonzero(learned))
    if not any(len(pd.unique(glance)) > 1 for glance in glances):
        names = ", ".join(map(shown, cells.columns[:5])) + (", ..." if len(learned) > 5 else "")
        raise InputError(
            f"There is no usable feature: every column ({names or 'none'}) is empty, constant, an "
            "ID or free text. Add a column to learn from, or give one of these another role."
        )
    return Features.of(schema)


def read_like(cells: pd.DataFrame, fitted: Features) -> Features:
    """Parse other rows with the roles and levels of `fitted`. Unseen levels count as gaps."""
    columns = fitted.schema.columns
    exact = {}
    if all(c.literal for c in columns) and all(dtype.kind in "iufb" for dtype in cells.dtypes):
        matrix = np.ascontiguousarray(cells.to_numpy(np.float64, na_value=np.nan))
    else:
        matrix = np.full(cells.shape, np.nan)
        for at, column in enumerate(columns):
            if column.levels:
                matrix[:, at] = column.levels.codes(Spellings.of(cells.iloc[:, at]))
            elif column.codec:
                try:
                    numbers = column.codec.read(cells.iloc[:, at])
                except BadCell as problem:
                    raise InputError(describe(problem, cells, at, None)) from None
                matrix[:, at] = as_floats(numbers, column.origin)
                if column.origin is not None:
                    exact[at] = numbers
    if np.isinf(matrix).any():
        name = cells.columns[np.isinf(matrix).any(axis=0).argmax()]
        raise InputError(f"Column {shown(name)} has an infinite value. Correct or empty the cell.")
    return Features.of(replace(fitted.schema, cells=cells, matrix=matrix, exact=exact))
