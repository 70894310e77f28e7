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

    def write(self, numbers: np.ndarray, like: pd.Series) -> pd.Series:
        """Cells for numbers without gaps, in the dtype and spelling of the real column `like`."""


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


def decimals_of(numbers: np.ndarray, spare: float = 0) -> int | None:
    """The fewest decimals that spell all but a share `spare`, or None for a float's full length."""
    left = numbers[np.isfinite(numbers)]
    largest, allowed = float(np.abs(left).max(initial=0)), spare * len(left)
    for decimals in range(19):
        if largest * 10**decimals >= 1e15:
            break
        head = left[: int(allowed) + 100]
        if (head.round(decimals) != head).sum() <= allowed:
            left = left[left.round(decimals) != left]
            if len(left) <= allowed:
                return decimals
    return None


def rounded_like(numbers: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Rounded to the decimals of the `real` numbers, but never past one of them."""
    decimals = decimals_of(real)
    if decimals == 0:  # whole numbers with the role "continuous"
        return numbers.round(2)
    if decimals is not None and decimals <= 8:
        return numbers.round(decimals)
    # A few cells such as 9.23333333333333 should not set the length of every new one.
    usual = decimals_of(real, spare=0.02)
    if usual is None or (decimals is not None and decimals - usual < 5):
        return numbers if decimals is None else numbers.round(decimals)
    longer = np.concatenate(
        [[-np.inf], np.sort(real[np.abs(real.round(usual) - real) > 0]), [np.inf]]
    )
    below = longer[np.searchsorted(longer, numbers, side="right") - 1]
    return numbers.round(usual).clip(below, longer[np.searchsorted(longer, numbers)])
