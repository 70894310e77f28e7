"""Finds a column, or a few flags together, that gives the label away."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.text import shown

_ROWS, _CELLS = 2_000, 2_000_000  # the sample of a class, and of the rest
_FEWEST_ROWS = 10  # fewer can be told apart by luck
_MOST_CLASSES = 5
_MOST_LEAKS = 3
_MOST_FLAGS = 6
_MOST_MISTAKES = 0.1  # rows missed or wrongly picked, per row of the class
_PURE = 0.9  # of the rows that have a flag set


@dataclass(frozen=True)
class Leak:
    columns: tuple[Any, ...]
    label: str
    found: float  # the share of that class's rows that the columns pick out

    @property
    def sentence(self) -> str:
        *others, last = map(shown, self.columns)
        who = f"Together, {', '.join(others)} and {last} give" if others else f"{last} gives"
        return (
            f"{who} the label away, picking out {self.found:.0%} of class {shown(self.label)} and "
            "hardly any other row. If that is not known when you predict, every score and every "
            "doubt is meaningless."
        )


def find_leaks(dataset: Dataset) -> list[Leak]:
    """Each smaller class against the rest, on a sample. No column is named twice."""
    sizes, columns = dataset.sizes, dataset.features.schema.columns
    left = [at for at, column in enumerate(columns) if column.role is not Role.CARRIED]
    smaller = [
        code for code in np.argsort(sizes, kind="stable")[:-1] if sizes[code] >= _FEWEST_ROWS
    ]
    leaks: list[Leak] = []
    for code in smaller[:_MOST_CLASSES]:
        sample = _Sample.of(dataset, code)
        cells = {at: sample.cells(at, columns[at].role in MEASURED) for at in left}
        suspects = [[at] for at in left if sample.gives_away(cells[at])]
        flags = sample.flags({at: cells[at] for at in left if [at] not in suspects})
        for found in [*suspects, flags] if len(flags) > 1 else suspects:
            missed, _ = sample.mistakes(_combined([cells[at] for at in found]))
            names = tuple(columns[at].name for at in sorted(found))
            leaks.append(Leak(names, dataset.classes[code], float(1 - missed)))
            left = [at for at in left if at not in found]
    return leaks[:_MOST_LEAKS]


@dataclass(frozen=True, eq=False)
class _Sample:
    values: np.ndarray  # a row per column
    member: np.ndarray  # whether the row is of the class
    weight: np.ndarray  # the rows that it stands for, per row of the class

    @classmethod
    def of(cls, dataset: Dataset, code: int) -> "_Sample":
        matrix, rng = dataset.features.matrix, np.random.default_rng(0)
        most = int(np.clip(_CELLS // matrix.shape[1], 200, _ROWS))
        sides = [np.flatnonzero(dataset.codes == code), np.flatnonzero(dataset.codes != code)]
        drawn = [rng.choice(side, min(most, len(side)), replace=False) for side in sides]
        counts = np.array([len(rows) for rows in drawn])
        weights = np.array([len(side) for side in sides]) / counts / len(sides[0])
        values = np.ascontiguousarray(matrix[np.concatenate(drawn)].T)
        return cls(values, np.repeat([True, False], counts), np.repeat(weights, counts))

    def cells(self, at: int, measured: bool) -> np.ndarray:
        """Each row's level or, for numbers, whether it is a gap, the usual value, low or high."""
        values, codes, counts = np.unique(self.values[at], return_inverse=True, return_counts=True)
        if not measured or len(values) <= 2:
            return codes
        special = np.isnan(values) * 2
        if counts.max() > len(codes) / 4:
            special[counts.argmax()] = 3
        lead = np.bincount(codes, np.where(self.member, 1, -1) * self.weight) * (special == 0)
        below = lead.cumsum()
        cut = np.maximum(below, below[-1] - below).argmax()
        return np.where(special, special, np.arange(len(values)) > cut)[codes]

    def mistakes(self, cells: np.ndarray) -> tuple[float, float]:
        """Rows missed and rows wrongly picked, when the others in its cell vote on each row."""
        vote = np.where(self.member, 1, -1) * self.weight
        picked = np.bincount(cells, vote)[cells] - vote > 1e-9
        return self.weight[self.member & ~picked].sum(), self.weight[picked & ~self.member].sum()

    def gives_away(self, cells: np.ndarray) -> bool:
        return sum(self.mistakes(cells)) <= _MOST_MISTAKES

    def flags(self, cells: dict[int, np.ndarray]) -> list[int]:
        """Two-valued columns that each settle the label of some rows, and together of all."""
        settled = {}
        for at, codes in cells.items():
            if len(np.unique(self.values[at])) == 2:
                for value in (0, 1):
                    rows = codes == value
                    share = np.average(self.member[rows], weights=self.weight[rows])
                    if rows.sum() > 1 and (share >= _PURE or share == 0):
                        settled[at, value, share > 0] = rows
        # Either any flag marks the class, as kinds of failure do, or any flag rules it out.
        for marks in (True, False):
            options = {at: rows for (at, _, kind), rows in settled.items() if kind == marks}
            chosen: list[int] = []
            open_rows = self.member == marks
            while options and len(chosen) < min(_MOST_FLAGS, self.member.sum() // 5):
                chosen.append(max(options, key=lambda at: (options[at] & open_rows).sum()))
                open_rows = open_rows & ~options.pop(chosen[-1])
                if self.gives_away(_combined([cells[at] for at in chosen])):
                    # The remaining kinds of failure leak too, however few rows they have.
                    rest = [at for at in options if marks and (options[at] & open_rows).any()]
                    return [*chosen, *rest][:_MOST_FLAGS]
        return []


def _combined(cells: list[np.ndarray]) -> np.ndarray:
    return sum((codes << bit for bit, codes in enumerate(cells[1:], 1)), cells[0])
