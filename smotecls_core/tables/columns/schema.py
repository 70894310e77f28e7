"""What is known about the feature columns, shared by real and new rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from smotecls_core.tables.columns.blocks import Block
from smotecls_core.tables.columns.codec import Codec
from smotecls_core.tables.columns.levels import Levels
from smotecls_core.tables.columns.roles import Role


@dataclass(frozen=True, eq=False)
class Column:
    """Its entries in the matrix are level codes if it has `levels`, and otherwise numbers."""

    name: Any
    role: Role
    codec: Codec | None = None
    levels: Levels | None = None
    origin: int | None = None  # subtracted from integers too large for a float
    literal: bool = False  # its cells are NumPy numbers, and its entries in the matrix


@dataclass(frozen=True, eq=False)
class Schema:
    columns: tuple[Column, ...]
    blocks: tuple[Block, ...]

    @property
    def notes(self) -> list[str]:
        """A sentence for each column in which spellings were merged."""
        return [note for column in self.columns if column.levels for note in column.levels.notes]

    @property
    def learned(self) -> np.ndarray:
        """The positions of all but the carried columns."""
        return self.positions(*(set(Role) - {Role.CARRIED}))

    def positions(self, *roles: Role) -> np.ndarray:
        return np.flatnonzero([column.role in roles for column in self.columns])


def as_floats(numbers: np.ndarray, origin: int | None) -> np.ndarray:
    """A codec's numbers as entries of the matrix."""
    return (numbers if origin is None else numbers - origin).astype(np.float64, copy=False)
