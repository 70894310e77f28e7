"""The rows and columns in which rules are looked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from smotecls_core.synthesis.rules.rule import Together
from smotecls_core.tables.chunks import row_keys
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.columns.schema import Column

_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 5_000, 400, 300_000
_ALL_PAIRS_UP_TO, _WINDOW, _OVERLAP = 128, 64, 12  # columns
_CHANCE = 1e-3  # of one false rule of a kind in a table whose columns are independent


@dataclass(frozen=True, eq=False)
class Sample:
    """Distinct real rows in random order: a row that repeats is no further evidence."""

    features: Features
    positions: np.ndarray  # of its columns among the features
    values: np.ndarray
    bar: float  # the evidence that a rule needs, as minus the log of its chance

    @classmethod
    def of(cls, features: Features) -> "Sample":
        positions = features.schema.learned
        size = np.clip(_MOST_CELLS // max(1, len(positions)), _FEWEST_ROWS, _MOST_ROWS)
        rng = np.random.default_rng(0)  # the rules are the table's, whatever the seed
        rows = rng.choice(len(features), min(size, len(features)), replace=False)
        values = features.matrix[rows][:, positions].astype(np.float64)
        values = values[np.sort(np.unique(row_keys(values), return_index=True)[1])]
        varies = ((values != values[:1]) & ~(np.isnan(values) & np.isnan(values[:1]))).any(axis=0)
        bar = math.log(max(int(varies.sum()), 3) ** 2 / _CHANCE)
        return cls(features, positions[varies], np.asfortranarray(values[:, varies]), bar)

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def columns(self) -> list[Column]:
        return [self.features.schema.columns[at] for at in self.positions]

    def having(self, *roles: Role) -> np.ndarray:
        return np.array([column.role in roles for column in self.columns], dtype=bool)

    @cached_property
    def measured(self) -> np.ndarray:
        return self.having(*MEASURED)

    @cached_property
    def order(self) -> np.ndarray:
        """For each column, the rows by rising value, with gaps last."""
        return np.argsort(self.values, axis=0)

    @cached_property
    def ranks(self) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, how many in its column are lower, and how many equal. Gaps are highest."""
        ordered = np.nan_to_num(np.take_along_axis(self.values, self.order, axis=0), nan=np.inf)
        starts = np.vstack([np.ones_like(ordered[:1], dtype=bool), ordered[1:] != ordered[:-1]])
        runs = starts.T.cumsum().reshape(starts.T.shape).T - 1
        first = np.flatnonzero(starts.T)
        lower, equal = (np.empty(ordered.shape, dtype=np.int16, order="F") for _ in range(2))
        np.put_along_axis(lower, self.order, (first % len(self))[runs], axis=0)
        np.put_along_axis(equal, self.order, np.diff(first, append=starts.size)[runs], axis=0)
        return lower, equal

    @cached_property
    def correlations(self) -> np.ndarray:
        """Of the ranks."""
        lower, equal = self.ranks
        centred = (lower + (equal - len(self)) / 2).astype(np.float32)
        centred /= np.linalg.norm(centred, axis=0)
        return centred.T @ centred

    def about(self, *members: int) -> tuple[tuple[int, ...], tuple[str, ...]]:
        """A rule's `columns` and `names`."""
        return (
            tuple(int(self.positions[at]) for at in members),
            tuple(str(self.columns[at].name) for at in members),
        )

    def together(self, template: str, *members: int) -> Together:
        columns, names = self.about(*members)
        return Together(columns, names, template.format(*names), self.features.matrix)

    def windows(self) -> Iterator["Sample"]:
        """Itself or, if it is wide, runs of columns that stand side by side or are correlated."""
        width = len(self.positions)
        if width <= _ALL_PAIRS_UP_TO:
            yield self
            return
        distances = squareform((1 - np.abs(self.correlations)).clip(min=0), checks=False)
        for order in (np.arange(width), leaves_list(linkage(distances))):
            for start in range(0, width - _OVERLAP, _WINDOW - _OVERLAP):
                chosen = np.sort(order[start : start + _WINDOW])
                yield replace(self, positions=self.positions[chosen], values=self.values[:, chosen])
