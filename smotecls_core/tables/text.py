"""Cells as Arrow text, and the words that people write for gaps and for yes and no."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# Gaps among numbers, dates and booleans. Among other text they are ordinary values.
GAP_WORDS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "nat", "<na>", "null", "\\n", "none", "nil"}
    | {"missing", "unknown", "not available", "n.d.", "k.a.", "?", ".", "..", "-", "--", "–", "—"}
    | {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
FALSE_WORDS = ("false", "no", "n", "f", "off", "falsch", "nein", "faux", "non", "falso", "0")
TRUE_WORDS = ("true", "yes", "y", "t", "on", "wahr", "ja", "vrai", "oui", "verdadero", "si", "1")
BOOLEAN_WORDS = dict.fromkeys(FALSE_WORDS, 0) | dict.fromkeys(TRUE_WORDS, 1)

TEXT = pa.large_string()
NO_TEXT = pa.scalar(None, TEXT)
_GAPS = pa.array(sorted(GAP_WORDS), TEXT)


def literal(text: str) -> pa.Scalar:
    return pa.scalar(text, TEXT)


def as_chunks(cells: pd.Series) -> pa.Array | pa.ChunkedArray:
    """Any column as text, with missing cells as nulls. Text is not copied."""
    try:
        text = pa.array(cells.array, from_pandas=True)
        return text if text.type == TEXT else text.cast(TEXT)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # mixed or nested objects
        gaps = cells.isna().to_numpy()
        return pa.array(
            [str(cell).encode(errors="backslashreplace") for cell in cells], TEXT, mask=gaps
        )


def as_text(cells: pd.Series) -> pa.Array:
    return _joined(as_chunks(cells))


def legible_cell(cell: object) -> str:
    """As Python would print it, but bytes in hexadecimal, and lists and mappings as JSON."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=legible_cell)
    return cell.hex() if isinstance(cell, bytes) else str(cell)


def legible(cells: pd.Series, whole: pd.Series | None = None) -> pd.Series:
    """Any column as text, with its gaps kept. Times are as fine as the `whole` column needs."""
    if cells.dtype == "str":
        return cells
    kind = coarsest_time(cells if whole is None else whole)
    if kind is not None:
        text = as_cells(_time_text(_joined(pa.array(cells)).cast(kind)))
    elif cells.dtype.kind in "iuf":
        text = as_cells(as_text(cells))
    else:
        text = pd.Series([legible_cell(cell) for cell in cells], dtype="str")
    return text.set_axis(cells.index).mask(cells.isna())


def coarsest_time(cells: pd.Series) -> pa.DataType | None:
    """The coarsest type that holds a column of moments, times or durations. None for others."""
    if cells.dtype.kind not in "Mm" and not str(cells.dtype).startswith("time"):
        return None
    values = pa.array(cells)
    own, units = values.type, ("s", "ms", "us")
    if pa.types.is_timestamp(own):
        kinds = [pa.date32()] * (not own.tz) + [pa.timestamp(unit, own.tz) for unit in units]
    elif pa.types.is_time(own):
        kinds = [pa.time32("s"), pa.time32("ms"), pa.time64("us")]
    else:
        kinds = [pa.duration(unit) for unit in units if pa.types.is_duration(own)]
    for kind in kinds:
        with suppress(pa.ArrowInvalid):
            if values.cast(kind).cast(own) == values:
                return kind
    return own


def _time_text(values: pa.Array) -> pa.Array:
    if not pa.types.is_duration(values.type):
        return values.cast(TEXT)
    spans = values.to_pandas().fillna(pd.Timedelta(0))
    hours, rest = divmod(spans.abs(), pd.Timedelta(hours=1))
    clock = as_cells(
        pa.array(rest + pd.Timestamp(0)).cast(pa.timestamp(values.type.unit)).cast(TEXT)
    )
    sign = pd.Series(np.where(spans < pd.Timedelta(0), "-", ""), dtype="str")
    return as_text(sign + hours.astype("str") + clock.str[len("1970-01-01 00") :])


def _joined(text: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(text, pa.ChunkedArray):
        return text.chunk(0) if text.num_chunks == 1 else text.combine_chunks()
    return text


def as_cells(text: pa.Array, dtype: Any = "str") -> pd.Series:
    return pd.Series(pd.array(text, dtype="str"), copy=False).astype(dtype)


def as_series(column: pa.ChunkedArray) -> pd.Series:
    """An Arrow column, which stays one wherever pandas might change a value."""
    # pandas cannot work on views.
    unviewed = {pa.string_view(): TEXT, pa.binary_view(): pa.large_binary()}
    column = column.cast(kind := unviewed.get(column.type, column.type))
    if getattr(kind, "extension_name", "").startswith("pandas."):  # periods and intervals
        return column.to_pandas().rename(None)
    is_plain = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)
    if is_plain or pa.types.is_string(kind) or pa.types.is_large_string(kind):
        cells = column.to_pandas().rename(None)
        # NumPy has one mark for null and NaN, and none among integers.
        if not (is_plain and cells.hasnans):
            return cells
    return pd.Series(pd.arrays.ArrowExtensionArray(column))


def without_gaps(text: pa.Array) -> pa.Array:
    """Trimmed text, with nulls for blanks and gap words."""
    trimmed = pc.utf8_trim_whitespace(text)
    return pc.if_else(pc.is_in(pc.ascii_lower(trimmed), _GAPS), NO_TEXT, trimmed)


def spread(rows: int, size: int) -> np.ndarray:
    """Up to `size` row numbers from all over a table, which may be sorted."""
    return np.arange(rows) if rows <= size else np.arange(size) * (rows - 1) // (size - 1)


def sample(text: pa.Array | pa.ChunkedArray, size: int) -> pa.Array:
    """Up to `size` trimmed cells that are not gaps."""
    chunks = text.chunks if isinstance(text, pa.ChunkedArray) else [text]
    # Taking from the whole would first copy it into one piece.
    each = max(2, size // max(1, len(chunks)))
    picked = pa.chunked_array([chunk.take(spread(len(chunk), each)) for chunk in chunks], TEXT)
    found = without_gaps(_joined(picked)).drop_null()
    if len(found) < size // 8 and len(text) > size:
        return _joined(without_gaps(text).drop_null()[:size])
    return found


def mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def matches(text: pa.Array, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(text, pattern))


def shown(value: Any) -> str:
    """A name or a cell, short and on one line, for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(names: Sequence[Any], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + more
