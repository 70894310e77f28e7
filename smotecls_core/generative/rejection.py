"""Rejection sampling that always ends, and always with the count asked for."""

from collections.abc import Callable

import numpy as np

from smotecls_core.generative.points import Draw

ATTEMPTS = 10


def with_rejection(propose: Draw, misfit: Callable[[np.ndarray], np.ndarray]) -> Draw:
    """Redraw each point until its misfit is negative; after `ATTEMPTS` tries, keep its best."""

    def draw(count: int) -> np.ndarray:
        best = propose(count)
        lowest = misfit(best)
        for _ in range(ATTEMPTS - 1):
            rejected = np.flatnonzero(lowest >= 0)
            if not len(rejected):
                break
            fresh = propose(len(rejected))
            misfits = misfit(fresh)
            better = misfits < lowest[rejected]
            best[rejected[better]] = fresh[better]
            lowest[rejected[better]] = misfits[better]
        return best

    return draw
