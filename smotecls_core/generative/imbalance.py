"""The SPVL paper's measure of imbalance (its equation 6)."""

import numpy as np
from numpy.typing import ArrayLike


def imbalance_factor(sizes: ArrayLike) -> float:
    """0 for classes of equal size, near 1 when one is very rare. Empty classes do not count."""
    present = np.asarray(sizes)
    present = present[present > 0]
    return float(1 - len(present) * present.min() / present.sum()) if len(present) else 0.0
