"""Features as a scaled matrix for the models."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from smotecls_core.tables.chunks import column_ranges, row_chunks, selector
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import FLAGS, MEASURED, Role

MAX_SLOTS = 32  # matrix columns for one category column
_CATEGORY_WIDTH = 8_192  # and for all of them together,
_CATEGORY_CELLS = 150_000_000  # or fewer in a long table
_FARTHEST = 1e4  # in standard deviations: keeps a wild unseen value from overflowing a model


@dataclass(frozen=True, eq=False)
class Category:
    """Common levels have a slot each, and the rest share the last one."""

    column: int
    slots: slice
    seen: np.ndarray  # level codes, most common first
    slot_of_code: np.ndarray  # -1 for unseen levels, and in the last place for gaps

    def slot_of(self, codes: np.ndarray) -> np.ndarray:
        return self.slot_of_code[np.nan_to_num(codes, nan=-1).astype(np.intp)]


@dataclass(frozen=True, eq=False)
class Encoder:
    """Numbers, dates and 0/1 columns come first, in their order, and then the categories."""

    sources: tuple[Any, ...]  # the input column of each matrix column
    _direct: np.ndarray  # the positions of the columns that take one matrix column each
    _low: np.ndarray
    _high: np.ndarray
    _centre: np.ndarray
    _scale: np.ndarray
    _fill: np.ndarray  # for gaps: the mean, once scaled
    categories: tuple[Category, ...]

    @classmethod
    def fit(cls, features: Features) -> "Encoder":
        schema = features.schema
        direct = schema.positions(*MEASURED, *FLAGS)
        low, high = (np.nan_to_num(end[direct]) for end in column_ranges(features.matrix))
        mean, deviation = _moments(features.matrix, direct, low, high)
        is_flag = np.isin(direct, schema.positions(*FLAGS))
        categories = _fit_categories(features, first_slot=len(direct))
        positions = direct.tolist()
        for category in categories:
            positions += [category.column] * (category.slots.stop - category.slots.start)
        return cls(
            sources=tuple(schema.columns[at].name for at in positions),
            _direct=direct,
            _low=low,
            _high=high,
            _centre=np.where(is_flag, 0, mean),
            _scale=np.where(is_flag | (deviation == 0), 1, deviation),
            _fill=np.where(is_flag, mean, 0),
            categories=categories,
        )

    def transform(self, features: Features) -> np.ndarray:
        """C-contiguous float32, a row per row, without gaps."""
        matrix = np.zeros((len(features), len(self.sources)), dtype=np.float32)
        direct, width = selector(self._direct), len(self._direct)
        # A column that was constant stays so, whatever it holds in other rows.
        farthest = np.where(self._low < self._high, _FARTHEST, self._fill)
        with np.errstate(over="ignore", invalid="ignore"):
            for chunk in row_chunks(len(features), width):
                scaled = features.matrix[chunk, direct] - self._centre
                scaled /= self._scale
                if not (np.abs(scaled) <= farthest).all():
                    scaled = np.where(
                        np.isnan(scaled), self._fill, scaled.clip(-farthest, farthest)
                    )
                matrix[chunk, :width] = scaled
        for category in self.categories:
            slots = category.slot_of(features.matrix[:, category.column])
            rows = np.flatnonzero(slots >= 0)
            matrix[rows, category.slots.start + slots[rows]] = 1
        return matrix

    def unscale(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the number, date and 0/1 columns, and their values as in `Features`."""
        with np.errstate(over="ignore"):
            values = np.nan_to_num(matrix[:, : len(self._direct)]) * self._scale + self._centre
        return self._direct, values.clip(self._low, self._high)


def _moments(
    matrix: np.ndarray, columns: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Means and standard deviations, summed between -1 and 1 so that no size or offset hurts."""
    middle, reach = low / 2 + high / 2, high / 2 - low / 2
    reach[reach == 0] = 1
    total, squares = np.zeros(len(columns)), np.zeros(len(columns))
    count, wanted = np.full(len(columns), len(matrix)), selector(columns)
    for chunk in row_chunks(len(matrix), len(columns)):
        part = matrix[chunk, wanted] - middle
        part /= reach
        sums = np.einsum("ij->j", part)
        if np.isnan(sums).any():
            gaps = np.isnan(part)
            part[gaps] = 0
            count -= gaps.sum(axis=0)
            sums = np.einsum("ij->j", part)
        total += sums
        squares += np.einsum("ij,ij->j", part, part)
    mean = total / np.maximum(count, 1)
    variance = np.maximum(squares / np.maximum(count, 1) - mean**2, 0)
    return middle + mean * reach, np.sqrt(variance) * reach


def _fit_categories(features: Features, first_slot: int) -> tuple[Category, ...]:
    schema = features.schema
    counts = {}
    for at in schema.positions(Role.CATEGORY).tolist():
        codes, levels = features.matrix[:, at], schema.columns[at].levels
        present = codes[~np.isnan(codes)].astype(np.intp)
        if levels and len(present):
            counts[at] = np.bincount(present, minlength=len(levels.names))
    widths = np.array([np.count_nonzero(count) for count in counts.values()])
    budget = min(_CATEGORY_WIDTH, _CATEGORY_CELLS // max(1, len(features)))
    most = next((n for n in range(MAX_SLOTS, 2, -1) if np.minimum(widths, n).sum() <= budget), 2)

    categories = []
    for (at, count), levels_seen in zip(counts.items(), widths, strict=True):
        seen, width = np.argsort(-count, kind="stable")[:levels_seen], int(min(levels_seen, most))
        slot_of_code = np.full(len(count) + 1, -1)
        slot_of_code[seen] = np.minimum(np.arange(levels_seen), width - 1)
        categories.append(Category(at, slice(first_slot, first_slot + width), seen, slot_of_code))
        first_slot += width
    return tuple(categories)
