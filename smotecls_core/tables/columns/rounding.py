"""Rounding at random, up as often as the fraction says, so that means stay where they were."""

import numpy as np

from smotecls_core.tables.chunks import row_chunks, selector
from smotecls_core.tables.columns.schema import Schema


def round_randomly(numbers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    below = np.floor(numbers)
    return below + (rng.random(numbers.shape) < numbers - below)


def round_columns(matrix: np.ndarray, schema: Schema, rng: np.random.Generator) -> None:
    """Make the whole columns whole, in place, keeping to their ladders. Gaps stay gaps."""
    if len(schema.whole):
        whole = selector(schema.whole)
        for chunk in row_chunks(len(matrix), len(schema.whole)):
            matrix[chunk, whole] = round_randomly(matrix[chunk, whole], rng)
    for at, ladder in schema.ladders.items():
        rungs = round_randomly(np.interp(matrix[:, at], ladder, np.arange(len(ladder))), rng)
        matrix[:, at] = np.interp(rungs, np.arange(len(ladder)), ladder)


def as_integers(whole_floats: np.ndarray) -> np.ndarray:
    """Python integers, with NaN left as it is."""
    return np.array([n if n != n else int(n) for n in whole_floats.tolist()], dtype=object)
