"""Parts of a class, by one column at a time: a level, a stretch of values, or the gaps."""

from dataclasses import dataclass

import numpy as np

from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import MEASURED

_MOST_ROWS = 5_000


@dataclass(frozen=True, eq=False)
class Segments:
    """Numbered through all columns. A column's last one is its gaps."""

    columns: np.ndarray
    cuts: list[np.ndarray]  # by column: the lowest value of each segment but the first
    starts: np.ndarray  # by column, and one more: the number of its first segment

    @classmethod
    def of(
        cls, features: Features, real: np.ndarray, columns: np.ndarray, parts: int
    ) -> "Segments":
        """Cut the rows `real` into about this many equal parts. A common value stands alone."""
        cuts = []
        for at in columns:
            column = real[:: 1 + len(real) // _MOST_ROWS, at]
            values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            part = len(column) / parts
            alone = counts >= part / (1 if features.schema.columns[at].role in MEASURED else 4)
            is_cut = np.diff((counts.cumsum() - counts / 2) // part) > 0
            cuts.append(values[1:][is_cut | alone[1:] | alone[:-1]])
        return cls(columns, cuts, np.cumsum([0, *(len(own) + 2 for own in cuts)]))

    @property
    def gaps(self) -> np.ndarray:
        return self.starts[1:] - 1

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Rows × columns: the segments that each row is in."""
        found = np.empty((len(values), len(self.columns)), dtype=np.int32, order="F")
        for place, (at, cuts) in enumerate(zip(self.columns, self.cuts, strict=True)):
            column = np.ascontiguousarray(values[:, at])
            passed = (column >= cuts[:, None]).sum(axis=0, dtype=np.int16)
            passed[np.isnan(column)] = len(cuts) + 1
            found[:, place] = passed + self.starts[place]
        return found

    def shares(self, found: np.ndarray) -> np.ndarray:
        return np.bincount(found.ravel("K"), minlength=self.starts[-1]) / len(found)
