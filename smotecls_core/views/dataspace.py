"""A sample of real, removed and new rows, and flat pictures of it."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from smotecls_core.numerics.threads import one_openmp_thread
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.tables.columns.features import Features

Projection = Literal["PCA", "UMAP", "t-SNE"]

ROWS_PER_KIND = 1_000
_REDUCED_COLUMNS = 50


@dataclass(frozen=True, eq=False)
class Sample:
    """Up to `ROWS_PER_KIND` rows of each kind, which favours rare ones. Real rows come first."""

    resampling: Resampling
    real_rows: np.ndarray
    parts: tuple[Features, Features]
    kinds: np.ndarray  # "other", "kept", "removed" or "new"

    @classmethod
    def of(cls, resampling: Resampling, code: int, seed: int) -> "Sample":
        dataset, rng = resampling.dataset, np.random.default_rng(seed)
        own = dataset.codes == code
        removed = np.isin(np.arange(len(dataset)), resampling.removed)
        masks = {
            "other": ~own,
            "kept": own & ~removed,
            "removed": own & removed,
            "new": resampling.new_codes == code,
        }
        *real, new = chosen = [
            np.sort(rng.permutation(np.flatnonzero(mask))[:ROWS_PER_KIND])
            for mask in masks.values()
        ]
        real_rows = np.concatenate(real)
        parts = dataset.features.take(real_rows), resampling.new.take(new)
        return cls(resampling, real_rows, parts, np.repeat(list(masks), list(map(len, chosen))))

    def values(self, column: Any) -> pd.Series:
        return pd.concat([part.values(column) for part in self.parts], ignore_index=True)

    def matrix(self) -> np.ndarray:
        return np.vstack([self.resampling.dataset.encoder.transform(part) for part in self.parts])


def project(matrix: np.ndarray, projection: Projection, seed: int) -> np.ndarray:
    """Rows × 2."""
    size = min(2 if projection == "PCA" else _REDUCED_COLUMNS, *matrix.shape)
    with warnings.catch_warnings(action="ignore"), one_openmp_thread():
        points = PCA(size, random_state=seed).fit_transform(matrix)
        points = np.pad(points, ((0, 0), (0, max(0, 2 - size))))
        if projection == "t-SNE":
            from sklearn.manifold import TSNE

            perplexity = min(30, (len(points) - 1) / 3)
            return TSNE(perplexity=perplexity, max_iter=500, random_state=seed).fit_transform(
                points
            )
        if projection == "UMAP":
            from umap import UMAP

            neighbours = min(15, len(points) - 1)
            return UMAP(n_neighbors=neighbours, random_state=seed, n_jobs=1).fit_transform(points)
    return points
