"""The two ways to make a child of two rows. Both keep the links."""

import numpy as np

from smotecls_core.synthesis.children import Children
from smotecls_core.synthesis.links import Links
from smotecls_core.synthesis.stock import Stock
from smotecls_core.tables.chunks import row_chunks, selector
from smotecls_core.tables.columns.roles import MEASURED


def cross(links: Links, pairs: np.ndarray, rng: np.random.Generator) -> Children:
    """Crossover: SMOTE with its gap drawn for each column, at 0 or 1."""
    first, second = pairs.astype(np.int32)
    sizes = np.bincount(links.blocks + 1)[1:].astype(np.float32)
    from_second = rng.integers(2, size=(len(first), len(sizes) + 1), dtype=bool)
    # Carried cells, whose block is the last, are those of the parent that gives more.
    from_second[:, -1] = is_nearer = 2 * (from_second[:, :-1] @ sizes) > sizes.sum()
    donors = from_second.take(links.blocks, axis=1) * (second - first)[:, None]
    donors += first[:, None]
    values = links.mend(donors, np.where(is_nearer, second, first))
    taken = (donors != first[:, None])[:, selector(links.learned)]
    weight = np.count_nonzero(taken, axis=1) / taken.shape[1]
    return Children(donors, values, pairs[0], pairs[1], weight)


def interpolate(
    links: Links, stock: Stock, pairs: np.ndarray, weight: np.ndarray, rng: np.random.Generator
) -> Children:
    """Child i has the real values nearest to `weight[i]` of the way between its parents.

    A level, a linked block or a cell beside a gap has no such way. It comes from the second
    parent with that chance.
    """
    real, (first, second) = links.features.matrix, pairs.astype(np.int32)
    nearer = np.where(weight > 0.5, second, first)
    if links.allow_any_point:
        values = np.empty((len(weight), real.shape[1]), dtype=real.dtype)
        for chunk in row_chunks(*values.shape):
            share = weight[chunk, None]
            values[chunk] = real[first[chunk]] * (1 - share) + real[second[chunk]] * share
        return Children(
            np.empty((len(weight), 0), dtype=np.int32), values, pairs[0], pairs[1], weight
        )
    draws = rng.random((len(first), links.blocks.max() + 2), dtype=np.float32)
    draws[:, -1] = 0.5  # carried cells are the nearer parent's
    donors = np.where((draws < weight[:, None])[:, links.blocks], second[:, None], first[:, None])
    for at in links.features.schema.positions(*MEASURED).tolist():
        if links.alone[at]:
            wanted = real[first, at] * (1 - weight) + real[second, at] * weight
            donors[:, at] = stock.nearest(at, wanted, donors[:, at])
    return Children(donors, links.mend(donors, nearer), pairs[0], pairs[1], weight)
