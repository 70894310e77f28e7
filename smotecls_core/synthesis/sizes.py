"""Which classes to work on, and how large each should become."""

from collections.abc import Mapping

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.limits import check_output_size

# A name of imbalanced-learn's, the ratio ρ, or rows wanted by class code.
Strategy = str | float | Mapping[int, int]

STRATEGY_NAMES = frozenset({"auto", "all", "minority", "not majority", "not minority"})


def smaller_classes(sizes: np.ndarray) -> list[int]:
    """The codes of the classes smaller than the largest, rarest first."""
    return [int(code) for code in np.argsort(sizes, kind="stable") if 0 < sizes[code] < sizes.max()]


def size_at_ratio(ratio: float, largest: int) -> int:
    # The margin keeps 0.29 × 100 from rounding down to 28.
    return int(ratio * largest + 1e-9)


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
        if not 0 <= ratio <= 1:
            raise InputError(f"The ratio must be between 0 and 1, not {ratio}.")
        targets = dict.fromkeys(codes, size_at_ratio(ratio, sizes.max()))
    added = sum(max(0, wanted - sizes[code]) for code, wanted in targets.items())
    check_output_size(int(sizes.sum() + added), columns)
    return targets


def rows_to_add(
    dataset: Dataset, targets: Mapping[int, int], kept: np.ndarray | slice = slice(None)
) -> dict[int, int]:
    """New rows needed by each targeted class that is short, when only the `kept` rows stay."""
    sizes = np.bincount(dataset.codes[kept], minlength=len(dataset.classes))
    lacking = {
        code: int(size - sizes[code]) for code, size in targets.items() if size > sizes[code]
    }
    for code in lacking:
        if dataset.sizes[code] < 2:
            raise InputError(
                f"Class {dataset.classes[code]!r} has only one row, and new rows need two to come "
                "from. Correct or remove that row, or merge the class with another."
            )
    return lacking
