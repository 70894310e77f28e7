"""New rows between pairs of rows, valid for every column's role."""

import numpy as np

from smotecls_core.synthesis.stock import Stock
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import MEASURED


def blend(
    features: Features, parent_a: np.ndarray, parent_b: np.ndarray, weight: np.ndarray
) -> Features:
    """New row i has the real values nearest to `weight[i]` of the way between its parents.

    What cannot be blended comes from the nearer parent. That includes a cell with a gap in
    either parent.
    """
    real, stock = features.matrix, Stock(features.matrix)
    nearer = np.where(weight > 0.5, parent_b, parent_a).astype(np.int32)
    donors = np.repeat(nearer[:, None], real.shape[1], axis=1)
    for at in features.schema.positions(*MEASURED).tolist():
        wanted = real[parent_a, at] * (1 - weight) + real[parent_b, at] * weight
        donors[:, at] = stock.nearest(at, wanted, nearer)
    return features.recombine(donors)
