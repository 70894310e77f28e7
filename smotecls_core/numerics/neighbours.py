"""Nearest neighbours: exact while that is quick, and from an inverted index beyond."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.neighbors import NearestNeighbors

from smotecls_core.progress import SILENT, Progress

_EXACT_PAIRS = 150_000_000
_TREE_COLUMNS = 4
_BATCH_ROWS = 4_096
_INDEXED_ROWS = 65_536
_PROBED_CELLS = 64
_CANDIDATES = 80
_STEP = "Finding neighbours"


def nearest(
    reference: np.ndarray, queries: np.ndarray, count: int, progress: Progress = SILENT
) -> np.ndarray:
    """For each query, the positions of its `count` nearest reference rows, nearest first."""
    count = min(count, len(reference))
    few_columns = reference.shape[1] <= _TREE_COLUMNS
    if few_columns or len(reference) * len(queries) <= _EXACT_PAIRS or len(reference) < 10_000:
        search = _exact(reference, count, "kd_tree" if few_columns else "brute")
    else:
        search = _approximate(reference, count, progress.part(0, 0.4))
        progress = progress.part(0.4, 1)
    found = np.empty((len(queries), count), dtype=np.intp)
    for start in range(0, len(queries), _BATCH_ROWS):
        progress(start / len(queries), _STEP)
        found[start : start + _BATCH_ROWS] = search(queries[start : start + _BATCH_ROWS])
    return found


def _exact(reference: np.ndarray, count: int, algorithm: str) -> Callable[[np.ndarray], np.ndarray]:
    index = NearestNeighbors(n_neighbors=count, algorithm=algorithm).fit(reference)
    return lambda queries: index.kneighbors(queries, return_distance=False)


def _approximate(
    reference: np.ndarray, count: int, progress: Progress
) -> Callable[[np.ndarray], np.ndarray]:
    import faiss

    # Cells are scanned on 4-bit codes, and the best candidates are then ranked exactly.
    columns, cells = reference.shape[1], int(len(reference) ** 0.5)
    index: Any = faiss.index_factory(columns, f"IVF{cells},PQ{columns}x4fs,RFlat")
    index.k_factor = max(3, _CANDIDATES // count)
    inverted: Any = faiss.downcast_index(index.base_index)
    inverted.pq.cp.niter, inverted.pq.cp.max_points_per_centroid = 4, 64
    inverted.cp.niter, inverted.cp.min_points_per_centroid = 6, 1
    inverted.nprobe = _PROBED_CELLS
    index.train(reference[:: max(1, len(reference) // (32 * cells))])
    for start in range(0, len(reference), _INDEXED_ROWS):
        progress(start / len(reference), _STEP)
        index.add(reference[start : start + _INDEXED_ROWS])

    def search(queries: np.ndarray) -> np.ndarray:
        found = index.search(queries, count)[1]
        short = found[:, -1] < 0  # the probed cells held too few rows
        if short.any():
            found[short] = _exact(reference, count, "brute")(queries[short])
        return found

    return search


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """All squared distances, in the rows' own precision (scikit-learn would go to float64)."""
    distances = rows @ (-2 * others.T)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)
