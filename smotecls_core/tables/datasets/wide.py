"""Sparse matrices too wide to hold densely, such as word counts."""

from typing import Any

import numpy as np
from scipy import sparse

from smotecls_core.errors import InputError
from smotecls_core.tables.limits import MAX_CELLS

_DENSE_COLUMNS, _DENSE_CELLS = 1_000, 10_000_000  # within either, it is treated as any table
_AXES = 100
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def is_wide(X: Any) -> bool:
    if not sparse.issparse(X) or X.ndim != 2:
        return False
    cells = X.shape[0] * X.shape[1]
    return cells > MAX_CELLS or (X.shape[1] > _DENSE_COLUMNS and cells > _DENSE_CELLS)


def projected(X: Any) -> np.ndarray:
    """The rows on their main axes, which stand in for the columns while the method learns."""
    from sklearn.utils.extmath import randomized_svd

    rows = sparse.csr_array(X, dtype=np.float32)
    if not np.isfinite(rows.data).all():
        raise InputError("The sparse matrix has gaps or infinite values. Replace them first.")
    axes = randomized_svd(rows, min(_AXES, *rows.shape), n_iter=3, random_state=0)[2]
    return rows @ axes.T


def crossed(X: Any, first: np.ndarray, second: np.ndarray, weight: np.ndarray) -> sparse.csr_array:
    """New rows, whose cells are the second parent's with that chance and else the first's."""
    rows = sparse.csr_array(X, copy=True)
    rows.sum_duplicates()
    blocks = _blocks(rows)
    # Hashed, so that both parents' cells in a block meet the same draw.
    seeds = (np.arange(len(weight)) + first * len(weight)).astype(np.uint64) * _MIXER

    def inherited(parents: np.ndarray, is_second: bool) -> sparse.csr_array:
        part = rows[parents]
        child = np.repeat(np.arange(len(parents)), np.diff(part.indptr))
        draws = seeds[child] ^ blocks[part.indices]
        for _ in range(2):
            draws = (draws ^ (draws >> np.uint64(32))) * _MIXER
        part.data[(draws / 2.0**64 < weight[child]) != is_second] = 0
        return part

    return inherited(first, False) + inherited(second, True)


def _blocks(rows: sparse.csr_array) -> np.ndarray:
    """Where each column's run starts. As in a one-hot block, no row has two cells in a run."""
    follows = np.ones(rows.nnz + 1, dtype=bool)
    follows[rows.indptr] = False
    at = np.flatnonzero(follows)
    nearest_before = np.full(rows.shape[1], -1)
    np.maximum.at(nearest_before, rows.indices[at], rows.indices[at - 1])
    starts, start = np.empty(rows.shape[1], dtype=np.uint64), 0
    for column, before in enumerate(nearest_before.tolist()):
        starts[column] = start = column if before >= start else start
    return starts
