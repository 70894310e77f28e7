"""Passes over a large matrix in pieces that fit the processor's cache."""

from collections.abc import Iterator

import numpy as np

CHUNK_CELLS = 32_768


def row_chunks(rows: int, columns: int, cells: int = CHUNK_CELLS) -> Iterator[slice]:
    step = max(1, cells // max(1, columns))
    return (slice(start, start + step) for start in range(0, rows, step))


def selector(positions: np.ndarray) -> np.ndarray | slice:
    """Ascending positions as a slice where they are adjacent, which indexes without a copy."""
    if len(positions) and positions[-1] - positions[0] + 1 == len(positions):
        return slice(int(positions[0]), int(positions[-1]) + 1)
    return positions


def column_ranges(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's lowest and highest value, or NaN where it has none."""
    rows, columns = matrix.shape
    # NumPy reduces long rows several times faster than short ones, so lay rows side by side.
    fold = max(1, 2048 // max(1, columns))
    body = rows // fold * fold
    folded = matrix[:body].reshape(rows // fold, fold * columns)

    def extreme(pick: np.ufunc) -> np.ndarray:
        partial = pick.reduce(folded, axis=0, initial=np.nan).reshape(fold, columns)
        return pick.reduce(np.vstack([partial, matrix[body:]]), axis=0).astype(np.float64)

    return extreme(np.fmin), extreme(np.fmax)


def row_keys(matrix: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each row, equal for rows with equal values and gaps."""
    odd = np.random.default_rng(0).integers(2**63, size=matrix.shape[1], dtype=np.uint64) * 2 + 1
    keys = np.empty(len(matrix), dtype=np.uint64)
    for chunk in row_chunks(*matrix.shape):
        # No cell is infinite, and adding 0 makes -0 into 0.
        bits = (np.fmin(matrix[chunk], np.inf, dtype=np.float64) + 0.0).view(np.uint64)
        bits ^= bits >> 32  # round numbers differ only in their high bits
        bits *= odd
        bits ^= bits >> 29
        keys[chunk] = bits.sum(axis=1)
    return keys
