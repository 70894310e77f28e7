"""Nearest neighbours."""

import numpy as np
from sklearn.neighbors import NearestNeighbors


def nearest(reference: np.ndarray, queries: np.ndarray, count: int) -> np.ndarray:
    """For each query, the positions of its `count` nearest reference rows, nearest first."""
    search = NearestNeighbors(n_neighbors=min(count, len(reference))).fit(reference)
    return search.kneighbors(queries, return_distance=False)
