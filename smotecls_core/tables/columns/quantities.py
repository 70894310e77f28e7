"""Reading a column of any dtype as numbers, where it holds numbers or dates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from smotecls_core.tables.columns.codec import Quantity, widened
from smotecls_core.tables.columns.dates import read_typed_dates, read_written_dates
from smotecls_core.tables.columns.numerals import Notation, read_numerals
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.text import GAP_WORDS, as_chunks

NUMBER_KINDS = {"i": "integer", "u": "integer", "f": "floating", "b": "boolean"}  # by dtype kind
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}
_DATES = {"date", "datetime", "datetime64", "timedelta", "timedelta64", "period", "time"}


@dataclass(frozen=True)
class TypedNumbers:
    kind: str  # as pandas infers it

    def read(self, cells: pd.Series) -> np.ndarray:
        cells = _plain(cells)
        kind, gaps = _kind(cells), cells.isna().to_numpy()
        if kind not in _NUMBERS:
            return Notation().read(cells)
        if kind != "integer":
            return cells.to_numpy(np.float64, na_value=np.nan)
        if cells.dtype == object:
            return widened(np.array([int(v) for v in cells.mask(gaps, 0)], dtype=object), gaps)
        return widened(cells.fillna(0).to_numpy(), gaps)


def read_quantity(cells: pd.Series, role: Role | None, mark: str | None = ".") -> Quantity | None:
    """None for other text and for categoricals. `role` is the one asked for, if any."""
    if is_categorical(cells):
        return None
    cells = _plain(cells)
    kind = _kind(cells)
    if kind in _DATES:
        try:
            return read_typed_dates(cells)
        except (ValueError, TypeError):  # objects in several time zones
            return None
    if kind in _NUMBERS and role is not Role.DATE:
        codec = TypedNumbers(kind)
        return Quantity(codec, codec.read(cells))
    if kind not in (*_NUMBERS, "string", "mixed", "mixed-integer"):
        return None
    text = as_chunks(cells)
    numerals = None if role is Role.DATE else read_numerals(text, mark, role)
    return numerals or (read_written_dates(text, role) if role in (None, Role.DATE) else None)


def is_categorical(cells: pd.Series) -> bool:
    kind = getattr(cells.dtype, "pyarrow_dtype", None)
    return isinstance(cells.dtype, pd.CategoricalDtype) or isinstance(kind, pa.DictionaryType)


def _kind(cells: pd.Series) -> str:
    return infer_dtype(cells.dropna() if cells.dtype == object else cells)


def _plain(cells: pd.Series) -> pd.Series:
    """Dense cells, without the gap words that a sheet has among its numbers or dates."""
    if isinstance(cells.dtype, pd.SparseDtype):
        return cells.sparse.to_dense()
    if cells.dtype == object and infer_dtype(cells).startswith("mixed"):
        return cells.mask([isinstance(c, str) and c.strip().lower() in GAP_WORDS for c in cells])
    return cells
