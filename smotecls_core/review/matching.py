"""Finding rows again after a table has been sorted, saved anew, corrected or added to.

A decision on the wrong row is worse than one reported as unmatched, so doubt means no match.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from smotecls_core.review.fingerprints import combined, less_one_part

MISSING, AMBIGUOUS = -1, -2
# Where more rows than this share an ID, or lie one cell apart, that much is no sign of identity.
_CHANCE = 0.05


@dataclass(frozen=True, eq=False)
class Sought:
    """What is known of the rows to find."""

    positions: np.ndarray  # where they stood, or -1
    ids: np.ndarray  # hashed; 0 for none
    prints: np.ndarray
    codes: np.ndarray  # the class that they had, or -1
    distinct: np.ndarray


@dataclass(frozen=True, eq=False)
class Index:
    """A table's rows, described as `Sought` describes some."""

    ids: np.ndarray
    prints: np.ndarray
    codes: np.ndarray
    whole: bool  # the fingerprints cover every column, so equal ones mean twins
    counted: bool  # the IDs run 1, 2, 3, as they might in any other table

    @cached_property
    def distinct(self) -> np.ndarray:
        """The rows that are still recognisable with one cell changed."""
        twins = pd.Series(combined(self.prints))
        first = ~twins.duplicated().to_numpy()
        close = np.zeros(first.sum(), dtype=bool)
        for rest in less_one_part(self.prints[first]):
            close |= pd.Series(rest).duplicated(keep=False).to_numpy()
        alone = ~twins.duplicated(keep=False).to_numpy()
        alone[first] &= ~close
        return alone & (close.mean() < _CHANCE)

    @cached_property
    def _ids_repeat(self) -> bool:
        return bool(pd.Series(self.ids[self.ids > 0]).duplicated().mean() > _CHANCE)

    def find(self, sought: Sought) -> np.ndarray:
        """Each sought row's position, or MISSING or AMBIGUOUS."""
        found = np.where(self._unmoved(sought), sought.positions, MISSING)
        lost = np.flatnonzero(found < 0)
        if not len(lost):
            return found
        by_id = _rows_with(self.ids, np.where(sought.ids > 0, sought.ids, 1)[lost])
        by_cells = self._by_cells(sought, lost)
        use_ids = self._ids_hold(sought, lost, by_id, by_cells)
        taken = {row: row for row in found[found >= 0].tolist()}  # by the row that stood there
        for at, same_id, same_cells in zip(lost.tolist(), by_id, by_cells, strict=True):
            rows = same_cells
            if use_ids and sought.ids[at]:
                if len(same_id) == 1 and not (self._ids_repeat and self.prints.shape[1]):
                    found[at] = same_id[0]
                    continue
                rows = np.intersect1d(same_id, same_cells) if self.prints.shape[1] else same_id
            found[at] = self._choose(rows, sought, at, taken)
        return found

    def _unmoved(self, sought: Sought) -> np.ndarray:
        rows = sought.positions.clip(0, len(self.codes) - 1)
        return (
            (rows == sought.positions)
            & ((sought.ids == 0) | (sought.ids == self.ids[rows]))
            & ((sought.codes < 0) | (sought.codes == self.codes[rows]))
            & (sought.prints == self.prints[rows]).all(axis=1)
        )

    def _by_cells(self, sought: Sought, lost: np.ndarray) -> list[np.ndarray]:
        """The rows with the same cells or, failing those, with one cell corrected."""
        if not self.prints.shape[1]:
            return [lost[:0]] * len(lost)
        prints = sought.prints[lost]
        found = _rows_with(combined(self.prints), combined(prints))
        again = [at for at, rows in enumerate(found) if not len(rows) and sought.distinct[lost[at]]]
        if again and self.whole:
            for ours, theirs in zip(
                less_one_part(self.prints), less_one_part(prints[again]), strict=True
            ):
                for at, rows in zip(again, _rows_with(ours, theirs), strict=True):
                    if len(rows):
                        found[at] = np.append(found[at], rows)
            for at in again:
                if len(found[at]) > 1 or not self._recognisable(found[at], sought, lost[at]):
                    found[at] = lost[:0]
        return found

    def _recognisable(self, rows: np.ndarray, sought: Sought, at: int) -> bool:
        return bool(sought.distinct[at] and len(rows) == 1 and self.distinct[rows[0]])

    def _ids_hold(
        self, sought: Sought, lost: np.ndarray, by_id: list[np.ndarray], by_cells: list[np.ndarray]
    ) -> bool:
        """False where the rows were numbered anew, and their IDs now belong to others."""
        stayed, moved = len(sought.ids) - len(lost), 0
        for at, same_id, same_cells in zip(lost, by_id, by_cells, strict=True):
            changed = (self.prints[same_id] != sought.prints[at]).sum(axis=1)
            if len(same_id) and len(same_cells) and not np.isin(same_id, same_cells).any():
                moved += 1
            elif (changed <= self.prints.shape[1] // 5).any():
                stayed += 1
        if not self.whole:
            return stayed >= moved
        return stayed > moved or (stayed == moved and not self.counted)

    def _choose(self, rows: np.ndarray, sought: Sought, at: int, taken: dict[int, int]) -> int:
        """Twins are interchangeable: each decision takes one with its label."""
        if sought.codes[at] >= 0 and not self._recognisable(rows, sought, at):
            rows = rows[self.codes[rows] == sought.codes[at]]
        if len(rows) > 1 and not (self.whole and len(set(self.codes[rows])) == 1):
            return AMBIGUOUS
        origin = int(sought.positions[at])
        return next(
            (row for row in map(int, rows) if taken.setdefault(row, origin) == origin), MISSING
        )


def _rows_with(keys: np.ndarray, wanted: np.ndarray) -> list[np.ndarray]:
    """For each wanted key, the rows that have it."""
    rows = np.flatnonzero(pd.Series(keys).isin(wanted))
    members = defaultdict(lambda: rows[:0], pd.Series(rows).groupby(keys[rows]).indices)
    found = {key: rows[members[key]] for key in set(wanted.tolist())}
    return [found[key] for key in wanted.tolist()]
