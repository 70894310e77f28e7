"""Which classes to work on, and how large each should become."""

from collections.abc import Mapping

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.tables.limits import check_output_size

# A name of imbalanced-learn's, the ratio ρ, or rows wanted by class code.
Strategy = str | float | Mapping[int, int]

STRATEGY_NAMES = frozenset({"auto", "all", "minority", "not majority", "not minority"})


def smaller_classes(sizes: np.ndarray) -> list[int]:
    """The codes of the classes smaller than the largest, rarest first."""
    return [int(code) for code in np.argsort(sizes, kind="stable") if 0 < sizes[code] < sizes.max()]


def target_sizes(strategy: Strategy, sizes: np.ndarray, columns: int) -> dict[int, int]:
    """Rows wanted after resampling, by class code, for the classes that the strategy targets."""
    if isinstance(strategy, Mapping):
        targets = dict(strategy)
    else:
        codes = smaller_classes(sizes)
        if strategy == "minority":
            codes = codes[:1]
        elif strategy == "not minority":
            codes = codes[1:]
        ratio = 1.0 if isinstance(strategy, str) else strategy
        if not 0 < ratio <= 1:
            raise InputError(f"The ratio must be above 0 and at most 1, not {ratio}.")
        # The margin keeps 0.29 × 100 from rounding down to 28.
        targets = dict.fromkeys(codes, int(ratio * sizes.max() + 1e-9))
    added = sum(max(0, wanted - sizes[code]) for code, wanted in targets.items())
    check_output_size(int(sizes.sum() + added), columns)
    return targets
