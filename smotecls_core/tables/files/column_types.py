"""Types for columns of text, chosen once from the whole table and from what it was read as."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.columns.codec import LARGEST_EXACT, are_whole
from smotecls_core.tables.columns.dates import Calendar
from smotecls_core.tables.columns.numerals import Notation, are_codes
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.columns.schema import Column
from smotecls_core.tables.text import NO_TEXT, TEXT, as_cells, as_chunks, matches

Conversion = Callable[[pd.Series], pd.Series]


def conversion(cells: pd.Series, column: Column | None) -> Conversion:
    """To numbers or dates, unless that would change one of `cells`. A target has no `column`."""
    codec, text = column and column.codec, _without_blanks(cells)
    if _survives(text, pa.int64()):
        return partial(_cast, pa.int64(), "Int64" if text.null_count else "int64")
    if isinstance(codec, Calendar):
        # A type would add a day or a century, or drop an offset, a leap second or digits.
        is_full = not codec.zone and re.search("ISO8601|%d.*%Y|%Y.*%d", codec.pattern or "")
        if is_full and not matches(text, r"^\s*\d{4}(\D\d\d?)?\s*$|:6\d|\.\d{10}").any():
            return lambda part: pd.Series(codec.moments(codec.read(part)))
    elif isinstance(codec, Notation):
        if not (codec.prefix or codec.suffix) and (kind := _number_dtype(text, codec.read(cells))):
            return lambda part: pd.Series(codec.read(part)).astype(kind)
    elif (column is None or column.role is Role.CARRIED) and _survives(text, pa.float64()):
        return partial(_cast, pa.float64(), "float64")
    return lambda part: as_cells(_without_blanks(part))


def _cast(kind: pa.DataType, dtype: str, cells: pd.Series) -> pd.Series:
    numbers = _without_blanks(cells).cast(kind)
    return numbers.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get).astype(dtype)


def _without_blanks(cells: pd.Series) -> pa.Array:
    text = as_chunks(cells)
    blank = pc.equal(pc.binary_length(text), 0)
    return pc.if_else(blank, NO_TEXT, text) if pc.any(blank).as_py() else text


def _survives(text: pa.Array, kind: pa.DataType) -> bool:
    """Whether the cells, as numbers, are spelled the same again, and all stay apart."""
    with suppress(pa.ArrowInvalid):
        text[:100].cast(kind)  # a cast fails only after the last cell
        distinct = pc.unique(text).drop_null()
        numbers = distinct.cast(kind)
        if kind == pa.float64():
            distinct = pc.replace_substring_regex(distinct, r"\.0$", "")
        apart = 0 < len(pc.unique(numbers.filter(pc.is_finite(numbers)))) == len(distinct)
        return apart and bool(numbers.cast(TEXT) == distinct)
    return False


def _number_dtype(text: pa.Array, numbers: np.ndarray) -> str | None:
    gaps = pd.isna(numbers)
    integer = "Int64" if gaps.any() else "int64"
    # A stray 01.08 beside 1.16 is a number, but 008.45 beside 250.10 is padded for a reason.
    if are_codes(text) and (are_whole(numbers) or not matches(text, r"^\s*\d[.,]").any()):
        return None
    if numbers.dtype == object:
        return integer if -(2**63) <= min(numbers[~gaps]) <= max(numbers[~gaps]) < 2**63 else None
    # Any 15 digits survive a float. More do only if they were printed from one.
    long = pc.greater(pc.binary_length(text), 15).fill_null(False).to_numpy(False) & ~gaps
    cells, floats = text.filter(long), pa.array(numbers[long])
    odd = pc.not_equal(floats.cast(TEXT), cells)
    if not all(map(prints_as, floats.filter(odd).to_pylist(), cells.filter(odd).to_pylist())):
        return None
    is_whole = are_whole(numbers) and not (np.abs(numbers) >= LARGEST_EXACT).any()
    return integer if is_whole else "float64"


def prints_as(number: float, cell: str) -> bool:
    digits = _digits(cell)
    return digits in (_digits(repr(number)), _digits(f"{number:.{max(0, len(digits) - 1)}e}"))


def _digits(numeral: str) -> str:
    return re.sub(r"[eE].*|\D", "", numeral).strip("0")
