"""Step 1: a row is hard when its neighbours outvote its label."""

import numpy as np

from smotecls_core.numerics.neighbours import nearest
from smotecls_core.progress import SILENT, Progress


def difficulty_groups(
    matrix: np.ndarray,
    minority: np.ndarray,
    voters: int,
    asked: np.ndarray | None = None,
    progress: Progress = SILENT,
) -> np.ndarray:
    """Each row's `Group`. The row is one of its own voters, and a tie goes its way.

    With `asked`, only those rows are put to the vote and the others count as easy.
    """
    rows = np.arange(len(matrix)) if asked is None else asked
    neighbours = nearest(matrix, matrix[rows], voters, progress)
    # Among more duplicates than voters, the search may not return the row itself.
    absent = (neighbours != rows[:, None]).all(axis=1)
    neighbours[absent, -1] = rows[absent]
    against = (minority[neighbours] != minority[rows, None]).mean(axis=1)
    groups = 2 * minority.astype(np.int8)
    groups[rows] += against > 0.5
    return groups
