"""What a column is to the methods."""

from enum import StrEnum


class Role(StrEnum):
    CONTINUOUS = "continuous"
    INTEGER = "integer"
    BOOLEAN = "boolean"
    CATEGORY = "category"
    ONE_HOT = "one-hot"
    DATE = "date"
    CARRIED = "carried"


# Roles whose values lie on a line, so that a new value can fall between two others.
MEASURED = frozenset({Role.CONTINUOUS, Role.INTEGER, Role.DATE})
# Roles whose values are 0 or 1.
FLAGS = frozenset({Role.BOOLEAN, Role.ONE_HOT})
