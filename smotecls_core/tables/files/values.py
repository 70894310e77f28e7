"""Columns from the Python values that workbooks and JSON Lines give."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import pandas as pd

from smotecls_core.tables.columns.codec import LARGEST_EXACT


def narrowed(cell: Any) -> Any:
    """Excel stores every number as a float."""
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < LARGEST_EXACT
    return int(cell) if is_whole else cell


def as_column(values: Sequence[Any]) -> pd.Series:
    """With a dtype where one holds every value exactly. None is a gap."""
    kinds = set(map(type, values))
    gaps, kinds = type(None) in kinds, kinds - {type(None)}
    if kinds and kinds <= {int, float}:
        largest = max((abs(v) for v in values if isinstance(v, int)), default=0)
        if float in kinds and largest < LARGEST_EXACT:
            numbers = pd.Series(values, dtype="float64")
            if (numbers.dropna() % 1 != 0).any() or numbers.abs().max() >= LARGEST_EXACT:
                return numbers
        if largest < (LARGEST_EXACT if float in kinds else 2**63):
            return pd.Series(values, dtype="Int64" if gaps else "int64")
    if kinds and kinds <= {dt.date, dt.datetime}:
        return pd.Series(values, dtype="datetime64[us]")
    if kinds == {dt.timedelta}:
        return pd.Series(values, dtype="timedelta64[us]")
    if kinds == {bool}:
        return pd.Series(values, dtype="boolean" if gaps else "bool")
    return pd.Series(list(map(narrowed, values)), dtype="str" if kinds <= {str} else object)
