"""A column along an axis: as points, and as bars."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.datasets.dataset import Dataset

GAP, OTHERS = "(gap)", "(other levels)"

_MOST_LEVELS = 20
_BARS = 20
_SPREAD = 0.35  # to either side of a level, where the next stands at 1
_ROWS_COMPARED = 1_000
_QUANTILES = np.linspace(0, 1, 7)[1:-1]


@dataclass(frozen=True, eq=False)
class Axis:
    places: np.ndarray  # of each row
    levels: tuple[str, ...] = ()  # if so they stand at 0, 1, 2, ..., with their rows around them

    @classmethod
    def of(cls, values: pd.Series, seed: int) -> "Axis":
        if (found := _levels(values)) is None:
            return cls(values.to_numpy())
        codes, levels = found
        return cls(
            codes + np.random.default_rng(seed).uniform(-_SPREAD, _SPREAD, len(codes)), levels
        )

    @property
    def gaps(self) -> int:
        """The rows that have no place."""
        return int(pd.isna(self.places).sum())


@dataclass(frozen=True, eq=False)
class Distribution:
    places: np.ndarray  # of each bar
    levels: tuple[str, ...]
    shares: dict[str, np.ndarray]  # of each kind's rows, by bar
    gaps: dict[str, float]  # the share that no bar holds

    @classmethod
    def of(cls, values: pd.Series, kinds: dict[str, np.ndarray]) -> "Distribution":
        """`kinds` has a mask over the values for each set of bars."""
        shown = np.any([np.zeros(len(values), dtype=bool), *kinds.values()], axis=0)
        values = values[shown]
        if (found := _levels(values)) is not None:
            codes, levels = found
            places = np.arange(len(levels))
        else:
            bins = pd.cut(values, _BARS).array
            codes, levels, places = bins.codes, (), bins.categories.mid.to_numpy()
        counts = {
            kind: np.bincount(codes[mask[shown]] + 1, minlength=len(places) + 1) / mask.sum()
            for kind, mask in kinds.items()
        }
        shares = {kind: part[1:] for kind, part in counts.items()}
        return cls(places, levels, shares, {kind: float(part[0]) for kind, part in counts.items()})


def _levels(values: pd.Series) -> tuple[np.ndarray, tuple[str, ...]] | None:
    """Each row's level and their names, unless these are many different numbers or dates."""
    counts = values.value_counts()
    if values.dtype.kind in "fM":
        if len(counts) > _MOST_LEVELS:
            return None
        known = counts.index.sort_values()
        is_date = values.dtype.kind == "M"
        names = list(known.astype(str)) if is_date else [f"{number:.15g}" for number in known]
    else:
        names = sorted(counts.index[:_MOST_LEVELS], key=_natural)
        known = pd.Index(names)
    codes = known.get_indexer(values)
    for name, rows in ((OTHERS, (codes < 0) & values.notna()), (GAP, values.isna())):
        if rows.any():
            codes[rows] = len(names)
            names.append(name)
    return codes, tuple(names)


def _natural(level: str) -> list[Any]:
    """Puts 7 before 12."""
    parts = re.split(r"(\d+)", level.casefold())
    return [float(part) if at % 2 else part for at, part in enumerate(parts)]


def telling_columns(dataset: Dataset, code: int) -> list[Any]:
    """The learned columns, first those that best show this class apart from the rest in a plot."""
    rng, schema = np.random.default_rng(0), dataset.features.schema
    sides = [
        rng.permutation(np.flatnonzero(side))[:_ROWS_COMPARED]
        for side in (dataset.codes == code, dataset.codes != code)
    ]
    weights = np.concatenate(
        [np.full(len(rows), sign / len(rows)) for rows, sign in zip(sides, (1, -1), strict=True)]
    )
    scores = {}
    for column, values in zip(
        schema.columns, dataset.features.matrix[np.concatenate(sides)].T, strict=True
    ):
        if column.role is Role.CARRIED:
            continue
        distinct, cells = np.unique(values, return_inverse=True)
        spread_out = column.role in MEASURED and len(distinct) > _MOST_LEVELS
        if len(distinct) > _MOST_LEVELS:
            cells = np.searchsorted(np.quantile(cells, _QUANTILES), cells)
        # The share of rows that would have to move for the two sides to look alike.
        distance = np.abs(np.bincount(cells, weights)).sum() / 2
        scores[column.name] = distance * (2 if spread_out else 1)
    return sorted(scores, key=lambda name: -scores[name])
