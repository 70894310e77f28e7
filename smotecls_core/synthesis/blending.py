"""New rows between pairs of rows, valid for every column's role."""

import numpy as np
import pandas as pd

from smotecls_core.tables.chunks import row_chunks, selector
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.rounding import as_integers, round_columns, round_randomly
from smotecls_core.tables.columns.schema import as_floats


def blend(
    features: Features,
    parent_a: np.ndarray,
    parent_b: np.ndarray,
    weight: np.ndarray,
    rng: np.random.Generator,
) -> Features:
    """New row i lies `weight[i]` of the way from row `parent_a[i]` to row `parent_b[i]`.

    What cannot be blended comes from the nearer parent, and all of it from the same one, so
    that columns which depend on each other still agree. That includes a cell with a gap in
    either parent.
    """
    schema, real = features.schema, features.matrix
    parent_a, parent_b = np.asarray(parent_a, dtype=np.intp), np.asarray(parent_b, dtype=np.intp)
    weight = np.asarray(weight, dtype=np.float64)
    b_is_nearer = weight > 0.5
    nearer = np.where(b_is_nearer, parent_b, parent_a)
    farther = np.where(b_is_nearer, parent_a, parent_b)
    # Going at most halfway from the nearer parent, rounding errors never pass the farther one.
    share = np.where(b_is_nearer, 1 - weight, weight).clip(min=0)

    matrix = np.empty((len(weight), real.shape[1]), dtype=real.dtype)
    copied = selector(schema.copied)
    with np.errstate(over="ignore", invalid="ignore"):
        for chunk in row_chunks(*matrix.shape):
            start, step = real.take(nearer[chunk], axis=0), real.take(farther[chunk], axis=0)
            step -= start
            step *= share[chunk, None].astype(real.dtype)
            step[:, copied] = 0
            if not np.isfinite(step.sum()):
                step[~np.isfinite(step)] = 0
            np.add(start, step, out=matrix[chunk])
    round_columns(matrix, schema, rng)

    exact = {}
    for at, numbers in features.exact.items():
        exact[at] = _blend_exactly(numbers[nearer], numbers[farther], share, rng)
        matrix[:, at] = as_floats(exact[at], schema.columns[at].origin)
    return Features(schema, matrix, exact, features.donors[nearer], synthetic=True)


def _blend_exactly(
    start: np.ndarray, end: np.ndarray, share: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Only the step is a float, so no digit of the integers themselves is lost."""
    step = np.where(pd.isna(start) | pd.isna(end), 0, end - start).astype(np.float64)
    return start + as_integers(round_randomly(step * share, rng))
