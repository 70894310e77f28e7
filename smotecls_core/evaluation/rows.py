"""A training fold after resampling, in the two forms that a classifier may want it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.tables.datasets.containers import features_like
from smotecls_core.tables.datasets.dataset import Dataset

Rows = tuple[np.ndarray, np.ndarray]  # encoded features, and class codes


@dataclass(frozen=True, eq=False)
class Sampled:
    """What a user's sampler made of the table's own columns."""

    X: Any
    codes: np.ndarray
    # Where a pipeline also transforms the columns: the same steps for test rows.
    transform: Callable[[Dataset], Any] | None = None


Made = Dataset | Resampling | Sampled | Rows  # a `Dataset` is the fold as it was


def encoded(resampling: Resampling) -> Rows:
    """The augmented table, new rows rounded and typed as in a download, then encoded."""
    dataset = resampling.dataset
    kept = np.delete(dataset.matrix, resampling.removed, axis=0)
    return np.vstack([kept, dataset.encoder.transform(resampling.new)]), codes_of(resampling)


def codes_of(made: Made) -> np.ndarray:
    if isinstance(made, Resampling):
        return np.concatenate([np.delete(made.dataset.codes, made.removed), made.new_codes])
    return made[1] if isinstance(made, tuple) else made.codes


def as_matrix(train: Dataset, made: Made) -> np.ndarray:
    """Scaled numbers without gaps, by the encoder of the real training rows."""
    if isinstance(made, Resampling):
        return encoded(made)[0]
    if isinstance(made, Sampled):
        return train.encoder.transform(features_like(made.X, train.features))
    if isinstance(made, Dataset):
        return train.matrix if made is train else train.encoder.transform(made.features)
    return made[0]


def as_given(train: Dataset, made: Made) -> Any:
    """The user's own columns: a data frame, or an array where they have no names."""
    if isinstance(made, Sampled):
        return made.X
    if isinstance(made, Resampling):
        kept = train.features.take(np.delete(np.arange(len(train)), made.removed))
        cells = pd.concat([kept.cells, made.new.cells] if len(made.new) else [kept.cells])
    else:
        cells = made.features.cells if isinstance(made, Dataset) else _decoded(train, made[0])
    unnamed = isinstance(cells.columns, pd.RangeIndex)
    return cells.to_numpy() if unnamed else cells.reset_index(drop=True)


def _decoded(train: Dataset, matrix: np.ndarray) -> pd.DataFrame:
    """Blended numbers on their own scale. Text, dates and gaps are the nearest real row's."""
    from sklearn.metrics import pairwise_distances_argmin

    nearest = pairwise_distances_argmin(matrix, train.matrix)
    cells = train.features.take(nearest).cells.copy()
    positions, values = train.encoder.unscale(matrix)
    for slot, at in enumerate(positions):
        if train.features.schema.columns[at].literal and cells.dtypes.iloc[at].kind != "b":
            real = cells.iloc[:, at].to_numpy()
            blended = (matrix[:, slot] != train.matrix[nearest, slot]) & ~np.isnan(real)
            cells.isetitem(at, np.where(blended, values[:, slot], real))
    return cells
