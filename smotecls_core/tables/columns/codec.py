"""The link between a column's cells and the numbers that the methods work on."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd

from smotecls_core.tables.columns.roles import Role

LARGEST_EXACT = 2**53  # floats hold every integer below this


class Codec(Protocol):
    """Numbers are floats, or Python integers where floats would lose digits. Gaps are NaN."""

    def read(self, cells: pd.Series) -> np.ndarray: ...


@dataclass(frozen=True, eq=False)
class Quantity:
    """A column read as numbers."""

    codec: Codec
    numbers: np.ndarray


@dataclass(eq=False)
class BadCell(Exception):
    """A cell that keeps its column from having `role`."""

    row: int
    advice: str
    role: Role


def widened(integers: np.ndarray, gaps: np.ndarray) -> np.ndarray:
    """Integers as a codec's numbers."""
    present = integers[~gaps]
    fits = not len(present) or max(-int(present.min()), int(present.max())) < LARGEST_EXACT
    numbers = integers.astype(np.float64 if fits else object)
    numbers[gaps] = np.nan
    return numbers


def are_whole(numbers: np.ndarray) -> bool:
    return numbers.dtype == object or not (np.floor(numbers) < numbers).any()
