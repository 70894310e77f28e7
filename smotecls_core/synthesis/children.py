"""New rows in the making, and how they avoid being copies of real ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy.stats import rankdata

from smotecls_core.synthesis.links import Links
from smotecls_core.tables.chunks import row_keys
from smotecls_core.tables.columns.features import take_cells

_REDRAWS = 24
_TRIAL_ROWS, _TRIAL_CELLS = 2_000, 40_000
_MOST_SHIFT = 0.25  # in standard deviations


@dataclass(frozen=True, eq=False)
class Children:
    donors: np.ndarray  # the real row behind each cell; no columns where the values are free floats
    values: np.ndarray  # laid out like `Features.matrix`
    parent_a: np.ndarray
    parent_b: np.ndarray
    weight: np.ndarray

    @classmethod
    def none(cls, links: Links) -> "Children":
        values, rows = links.features.matrix[:0], np.empty(0, dtype=np.intp)
        return cls(values.astype(np.int32), values, rows, rows, np.empty(0))

    @classmethod
    def joined(cls, parts: Sequence["Children"]) -> "Children":
        filled = [part for part in parts if len(part)] or parts[:1]
        if len(filled) == 1:
            return filled[0]
        return cls(*map(np.concatenate, zip(*(part._arrays for part in filled), strict=True)))

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def _arrays(self) -> list[np.ndarray]:
        return [getattr(self, field.name) for field in fields(self)]

    def take(self, rows: np.ndarray) -> "Children":
        return Children(*(array[rows] for array in self._arrays))

    def put(self, rows: np.ndarray, others: "Children") -> None:
        for own, other in zip(self._arrays, others._arrays, strict=True):
            own[rows] = other


@dataclass(frozen=True, eq=False)
class Originals:
    """The real rows of every class, in the columns that are learned from."""

    links: Links

    @cached_property
    def _keys(self) -> np.ndarray:
        return np.sort(self._keys_of(self.links.features.matrix))

    def _keys_of(self, values: np.ndarray) -> np.ndarray:
        learned = self.links.learned
        return row_keys(values if len(learned) == values.shape[1] else values[:, learned])

    def include(self, values: np.ndarray) -> np.ndarray:
        keys = self._keys_of(values)
        order = np.argsort(keys)  # a search for sorted keys stays in the cache
        found = np.empty(len(keys), dtype=bool)
        found[order] = (
            self._keys.take(self._keys.searchsorted(keys[order]), mode="clip") == keys[order]
        )
        return found

    def leave_room(self, members: np.ndarray, rng: np.random.Generator) -> bool:
        """Whether mixtures of these rows can avoid the real ones and still be typical.

        Where every common combination is taken, they cannot, and copies are the lesser evil.
        """
        blocks = self.links.blocks
        count = min(_TRIAL_ROWS, 1 + _TRIAL_CELLS // len(blocks))
        donors = rng.choice(members, (count, blocks.max() + 2))[:, blocks]
        taken = self.include(values := take_cells(self.links.features.matrix, donors))
        if not 0.1 < taken.mean() < 0.5:
            return bool(taken.mean() <= 0.1)
        ranks = rankdata(np.nan_to_num(values[:, self.links.learned], nan=np.inf), axis=0)
        shift = np.abs(ranks[~taken].mean(axis=0) - ranks.mean(axis=0))
        return bool((shift <= _MOST_SHIFT * ranks.std(axis=0)).all())

    def replace_copies(
        self, children: Children, redraw: Callable[[np.ndarray, int], Children]
    ) -> None:
        """`redraw` makes others for the children at these positions, given the failures so far."""
        copies = np.flatnonzero(self.include(children.values))
        for failures in range(_REDRAWS):
            if not len(copies):
                break
            others = redraw(copies, failures)
            fresh = ~self.include(others.values)
            children.put(copies[fresh], others.take(fresh))
            copies = copies[~fresh]
