"""The four groups: class by difficulty."""

from enum import IntEnum

import numpy as np


class Group(IntEnum):
    EASY_MAJORITY = 0
    HARD_MAJORITY = 1
    EASY_MINORITY = 2
    HARD_MINORITY = 3


GROUP_NAMES = tuple(group.name.lower() for group in Group)


def pooled(groups: np.ndarray, ablated: bool) -> np.ndarray:
    """The groups that are filtered together. Every ablation has one filter for the minority."""
    return np.where(ablated & (groups == Group.EASY_MINORITY), Group.HARD_MINORITY, groups)
