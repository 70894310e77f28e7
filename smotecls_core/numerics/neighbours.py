"""Nearest neighbours: exact while that is quick, and from an inverted index beyond."""

import numpy as np

from smotecls_core.numerics.threads import each, in_batches
from smotecls_core.progress import SILENT, Progress

_EXACT_PAIRS = 150_000_000
_TREE_COLUMNS = 4
_BATCH_ROWS = 1_024
_INDEXED_QUERIES = 32_768
_STEP = "Finding neighbours"


def nearest(
    reference: np.ndarray,
    queries: np.ndarray,
    count: int,
    progress: Progress = SILENT,
    probes: int = 48,
) -> np.ndarray:
    """For each query, the positions of its `count` nearest reference rows, nearest first.

    A large search looks only in the `probes` nearest of √rows cells.
    """
    count = min(count, len(reference))
    if not len(queries):
        return np.empty((0, count), dtype=np.intp)
    few_columns = reference.shape[1] <= _TREE_COLUMNS
    if few_columns or len(reference) * len(queries) <= _EXACT_PAIRS or len(reference) < 10_000:
        return _exact(reference, queries, count, progress)
    return _indexed(reference, queries, count, probes, progress)


def _exact(
    reference: np.ndarray, queries: np.ndarray, count: int, progress: Progress = SILENT
) -> np.ndarray:
    from sklearn.neighbors import NearestNeighbors

    algorithm = "kd_tree" if reference.shape[1] <= _TREE_COLUMNS else "brute"
    index = NearestNeighbors(n_neighbors=count, algorithm=algorithm).fit(reference)
    return in_batches(
        lambda rows: index.kneighbors(rows, return_distance=False),
        queries, _BATCH_ROWS, progress, _STEP,
    )  # fmt: skip


def _indexed(
    reference: np.ndarray, queries: np.ndarray, count: int, probes: int, progress: Progress
) -> np.ndarray:
    def closest(rows: np.ndarray) -> np.ndarray:
        return in_batches(lambda part: squared_distances(part, centres).argmin(1), rows, 4_096)

    sample = reference[:: 1 + int(len(reference) ** 0.5) // 32]
    centres = sample[:: max(1, int(len(sample) / len(reference) ** 0.5))]
    for _ in range(4):  # a few steps of k-means
        centres = np.stack([sample[rows].mean(axis=0) for rows in _members(closest(sample))])
    cell_of = closest(reference)
    centres, cells = centres[np.unique(cell_of)], _members(cell_of)

    def search(rows: np.ndarray) -> np.ndarray:
        probed = _smallest(squared_distances(rows, centres), probes)
        distances = np.full((probed.size, count), np.inf, dtype=rows.dtype)
        found = np.full(distances.shape, -1, dtype=np.int32)
        for slots in _members(probed.ravel()):
            cell = cells[probed.flat[slots[0]]]
            block = squared_distances(rows[slots // probed.shape[1]], reference[cell])
            best = _smallest(block, count)
            distances[slots, : best.shape[1]] = np.take_along_axis(block, best, axis=1)
            found[slots, : best.shape[1]] = cell[best]
        order = np.argsort(distances.reshape(len(rows), -1), axis=1)[:, :count]
        return np.take_along_axis(found.reshape(len(rows), -1), order, axis=1)

    parts = np.array_split(queries, 2 + len(queries) * count * probes // (256 * _INDEXED_QUERIES))
    found = np.concatenate(list(each(search, parts, progress, _STEP))).astype(np.intp)
    if (short := found[:, -1] < 0).any():  # the probed cells held too few rows
        found[short] = _exact(reference, queries[short], count)
    return found


def _members(codes: np.ndarray) -> list[np.ndarray]:
    """The positions of each code that occurs, in the codes' order."""
    order = np.argsort(codes, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(codes[order])) + 1)


def _smallest(values: np.ndarray, count: int) -> np.ndarray:
    count = min(count, values.shape[1])
    return np.argpartition(values, count - 1, axis=1)[:, :count]


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """All squared distances, in the rows' own precision (scikit-learn would go to float64)."""
    distances = rows @ (-2 * others.T)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", others, others)
    return np.maximum(distances, 0, out=distances)
