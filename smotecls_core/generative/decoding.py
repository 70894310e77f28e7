"""A decoder's output as rows of real cells."""

import numpy as np

from smotecls_core.generative.spaces import Space
from smotecls_core.synthesis.stock import Stock
from smotecls_core.tables.columns.features import Features


def decode(
    matrix: np.ndarray, space: Space, parents: np.ndarray, rng: np.random.Generator
) -> Features:
    """The valid rows nearest to `matrix`, with the gaps and carried cells of rows `parents`."""
    features, stock = space.features, Stock(space.features.matrix)
    wanted = np.full((len(matrix), features.matrix.shape[1]), np.nan)
    positions, wanted[:, positions] = space.encoder.unscale(matrix)
    for block in features.schema.blocks if space.data_shape.image_shape is None else ():
        columns = list(block.columns)
        scores = wanted[:, columns]
        if not block.complete:
            scores = np.column_stack([scores, 1 - scores.sum(axis=1)])
        chosen = scores.argmax(axis=1)[:, None] == np.arange(len(columns))
        has_gap = np.isnan(features.matrix[parents][:, columns]).any(axis=1, keepdims=True)
        wanted[:, columns] = np.where(has_gap, np.nan, chosen)
    for category in space.encoder.categories:
        scores, own = matrix[:, category.slots], features.matrix[parents, category.column]
        slot, last = scores.argmax(axis=1), scores.shape[1] - 1
        shared = np.where(
            category.slot_of(own) == last, own, rng.choice(category.seen[last:], len(own))
        )
        wanted[:, category.column] = np.where(slot == last, shared, category.seen[slot])
    donors = [stock.nearest(at, column, parents) for at, column in enumerate(wanted.T)]
    return features.recombine(np.column_stack(donors))
