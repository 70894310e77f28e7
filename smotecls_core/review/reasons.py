"""Why a row is doubted: who its neighbours are, and which columns point the other way."""

from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.numerics.neighbours import squared_distances
from smotecls_core.tables.datasets.dataset import Dataset

_COMPARED_ROWS = 20_000


def neighbours(dataset: Dataset, row: int, count: int = 8) -> np.ndarray:
    """The nearest other rows, nearest first."""
    distances = squared_distances(dataset.matrix, dataset.matrix[[row]]).ravel()
    distances[row] = np.inf
    count = min(count, len(dataset) - 1)
    closest = np.argpartition(distances, count - 1)[:count]
    return closest[np.argsort(distances[closest], kind="stable")]


def contrary_columns(dataset: Dataset, row: int, count: int = 6) -> pd.DataFrame:
    """The columns on which the row looks more like the other classes than its own, most first.

    `pull` is the column's log odds for the others, taking both sides as normal with one variance.
    `own` and `others` are each side's median, or its commonest level.
    """
    alike = dataset.codes == dataset.codes[row]
    sides = [np.flatnonzero(side) for side in (alike, ~alike)]
    sides = [rows[:: 1 + len(rows) // _COMPARED_ROWS] for rows in sides]
    own, others = (dataset.matrix[rows] for rows in sides)
    point = dataset.matrix[row]
    gaps = (point - own.mean(axis=0)) ** 2 - (point - others.mean(axis=0)) ** 2
    pulls = pd.Series(gaps / (own.var(axis=0) + others.var(axis=0) + 0.01))
    pulls = pulls.groupby(list(dataset.encoder.sources), sort=False).sum().nlargest(count)
    parts = [dataset.features.take(rows) for rows in sides]
    return pd.DataFrame(
        [
            (column, *(_typical(part.values(column)) for part in parts), pull)
            for column, pull in pulls[pulls > 0].items()
        ],
        columns=["column", "own", "others", "pull"],
    )


def _typical(values: pd.Series) -> Any:
    values = values.dropna()
    if values.empty:
        return ""
    if pd.api.types.is_float_dtype(values):
        return f"{values.median():.6g}"
    return str(values.median() if values.dtype.kind == "M" else values.mode().iloc[0])
