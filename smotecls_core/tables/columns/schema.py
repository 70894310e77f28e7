"""What is known about the feature columns, shared by real and new rows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.tables.columns.blocks import Block
from smotecls_core.tables.columns.codec import Codec
from smotecls_core.tables.columns.levels import Levels
from smotecls_core.tables.columns.roles import MEASURED, Role


@dataclass(frozen=True, eq=False)
class Column:
    """Its entries in the matrix are level codes if it has `levels`, and otherwise numbers."""

    name: Any
    role: Role
    codec: Codec | None = None
    levels: Levels | None = None
    whole: bool = False
    ladder: np.ndarray | None = None  # the only values allowed, where they may be codes
    origin: int | None = None  # subtracted from integers too large for a float
    literal: bool = False  # its entries in the matrix are its cells, given their NumPy dtype


@dataclass(frozen=True, eq=False)
class Schema:
    columns: tuple[Column, ...]
    blocks: tuple[Block, ...]
    cells: pd.DataFrame = field(repr=False)  # the real rows, from which new rows copy cells
    matrix: np.ndarray = field(repr=False)  # the same rows as floats, with NaN for gaps
    exact: dict[int, np.ndarray] = field(repr=False)  # Python integers for columns with an origin

    def positions(self, *roles: Role) -> np.ndarray:
        return np.flatnonzero([column.role in roles for column in self.columns])

    @cached_property
    def copied(self) -> np.ndarray:
        """The columns whose new cells are copies of real ones."""
        return self.positions(*(set(Role) - MEASURED))

    @cached_property
    def whole(self) -> np.ndarray:
        return np.flatnonzero([c.whole and c.ladder is None for c in self.columns])

    @cached_property
    def ladders(self) -> dict[int, np.ndarray]:
        return {at: c.ladder for at, c in enumerate(self.columns) if c.ladder is not None}


def as_floats(numbers: np.ndarray, origin: int | None) -> np.ndarray:
    """A codec's numbers as entries of the matrix."""
    return (numbers if origin is None else numbers - origin).astype(np.float64, copy=False)
