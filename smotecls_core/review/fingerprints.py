"""Hashes of cells that survive saving a table again in another program or format.

Recipes store them, so what a cell hashes to must never change.
"""

import zlib
from collections.abc import Iterable

import numpy as np
import pandas as pd

from smotecls_core.tables.text import legible

PARTS = 16  # a row's hash comes in parts, so that a corrected cell spoils only one

_GAPS = ("", "na", "n/a", "nan", "null", "none", "#n/a")
_NUMBER = r"[-+]?\d{1,15}(\.\d+)?"  # longer ones are IDs that a float would round
_WEIGHTS = np.random.SeedSequence(0).generate_state(PARTS, np.uint64) | np.uint64(1)


def hash_cells(values: pd.Series) -> np.ndarray:
    """Equal for 7, "007" and "7.0", and for true and TRUE. A gap is 0."""
    if values.dtype.kind == "M":
        return _hash_numbers((values - pd.Timestamp(0).as_unit("s")).dt.total_seconds().round())
    if values.dtype.kind == "f":
        return _hash_numbers(values)
    codes, distinct = pd.factorize(legible(values).fillna(""))
    # An apostrophe may have been put in front, to stop a spreadsheet from running the text.
    text = pd.Series(distinct).str.strip().str.replace(r"^'([-+=@])", r"\1", regex=True)
    lower = text.str.lower().replace({"true": "1", "false": "0"})
    numeric = lower.str.fullmatch(_NUMBER).to_numpy(bool)
    words = ~numeric & ~lower.isin(_GAPS).to_numpy()
    hashes = np.zeros(len(text), dtype=np.uint64)
    hashes[numeric] = _hash_numbers(lower[numeric].astype("float64"))
    hashes[words] = [_hash_word(word.encode()) for word in text[words].tolist()]
    return hashes[codes]


def fingerprints(columns: Iterable[pd.Series | None], rows: int) -> np.ndarray:
    """Up to `PARTS` hashes for each row. None stands for a column that the table lacks."""
    parts: list[np.ndarray] = []
    for at, values in enumerate(columns):
        hashes = np.ones(rows, dtype=np.uint64) if values is None else hash_cells(values)
        if at < PARTS:
            parts.append(_mixed(hashes))
        else:
            parts[at % PARTS] = _mixed(parts[at % PARTS] + hashes)
    return np.array(parts, dtype=np.uint32).reshape(len(parts), rows).T


def combined(prints: np.ndarray) -> np.ndarray:
    """One number for each fingerprint. It is for comparing, and is not stored."""
    return prints @ _WEIGHTS[: prints.shape[1]]


def less_one_part(prints: np.ndarray) -> Iterable[np.ndarray]:
    """`combined`, with each part left out in turn."""
    whole = combined(prints)
    return (whole - part * weight for part, weight in zip(prints.T, _WEIGHTS, strict=False))


def as_hex(fingerprint: np.ndarray) -> str:
    return fingerprint.astype(">u4").tobytes().hex()


def from_hex(texts: list[str | None], parts: int) -> np.ndarray:
    """One that is absent or cut short matches no row."""
    whole = "".join((text or "").ljust(8 * parts, "0")[: 8 * parts] for text in texts)
    return np.frombuffer(bytes.fromhex(whole), ">u4").astype(np.uint32).reshape(len(texts), parts)


def _hash_word(word: bytes) -> int:
    return zlib.crc32(word) << 32 | zlib.crc32(word[::-1])


def _hash_numbers(values: pd.Series) -> np.ndarray:
    """Fractions count to about seven digits, since spreadsheets cut long ones short."""
    numbers = values.to_numpy(np.float64, na_value=np.nan)
    with np.errstate(over="ignore"):
        short = np.where(numbers == np.floor(numbers), numbers, numbers.astype(np.float32))
    return np.where(np.isnan(numbers), np.uint64(0), _mixed((short + 0.0).view(np.uint64)))


def _mixed(bits: np.ndarray) -> np.ndarray:
    """One step of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
