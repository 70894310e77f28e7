"""The values that each column really holds, and a row that holds each."""

from dataclasses import dataclass, field

import numpy as np


@dataclass(frozen=True, eq=False)
class Stock:
    """A new cell is always a copy of one of these, so grids, codes and spelling all survive."""

    matrix: np.ndarray
    _sorted: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict, repr=False)

    def distinct(self, at: int) -> tuple[np.ndarray, np.ndarray]:
        """A column's values in ascending order, without gaps, and a row for each."""
        if at not in self._sorted:
            column = self.matrix[:, at]
            filled = np.flatnonzero(~np.isnan(column))
            values, first = np.unique(column[filled], return_index=True)
            self._sorted[at] = values.astype(np.float64), filled[first]
        return self._sorted[at]

    def nearest(self, at: int, wanted: np.ndarray, donors: np.ndarray) -> np.ndarray:
        """For each wanted value, a row with the nearest one: its donor, if that will do.

        The donor also stays where it has a gap, or where nothing is wanted.
        """
        values, rows = self.distinct(at)
        if not len(values):
            return donors
        found = np.searchsorted(values[:-1] / 2 + values[1:] / 2, wanted)
        own = self.matrix[donors, at]
        stays = (own == values[found]) | (own == wanted) | np.isnan(own) | np.isnan(wanted)
        return np.where(stays, donors, rows[found])
