"""The four groups: class by difficulty."""

from enum import IntEnum


class Group(IntEnum):
    EASY_MAJORITY = 0
    HARD_MAJORITY = 1
    EASY_MINORITY = 2
    HARD_MINORITY = 3


GROUP_NAMES = tuple(group.name.lower() for group in Group)
