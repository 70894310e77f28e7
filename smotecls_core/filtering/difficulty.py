"""Step 1: a row is hard when its neighbours outvote its label."""

import numpy as np

from smotecls_core.numerics.neighbours import nearest
from smotecls_core.progress import SILENT, Progress


def difficulty_groups(
    matrix: np.ndarray,
    minority: np.ndarray,
    voters: int,
    progress: Progress = SILENT,
) -> np.ndarray:
    """Each row's `Group`. The row is one of its own voters, and a tie goes its way."""
    rows, neighbours = np.arange(len(matrix)), nearest(matrix, matrix, voters, progress)
    # Among more duplicates than voters, the search may not return the row itself.
    absent = (neighbours != rows[:, None]).all(axis=1)
    neighbours[absent, -1] = rows[absent]
    against = (minority[neighbours] != minority[rows, None]).mean(axis=1)
    return (2 * minority + (against > 0.5)).astype(np.int8)
