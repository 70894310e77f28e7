"""Cells as Arrow text, and the words that people write for gaps and for yes and no."""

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
    """As Python would print it, but bytes in hexadecimal."""
    return cell.hex() if isinstance(cell, bytes) else str(cell)


def legible(cells: pd.Series) -> pd.Series:
    """Any column as text, with its gaps kept."""
    if cells.dtype == "str":
        return cells
    if cells.dtype.kind not in "iufMmb":
        values = [legible_cell(cell) for cell in cells]
        return pd.Series(values, cells.index, "str").mask(cells.isna())
    return cells.astype("str").mask(cells.isna())


def _joined(text: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(text, pa.ChunkedArray):
        return text.chunk(0) if text.num_chunks == 1 else text.combine_chunks()
    return text


def as_cells(text: pa.Array, dtype: Any = "str") -> pd.Series:
    return pd.Series(pd.array(text, dtype="str"), copy=False).astype(dtype)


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
