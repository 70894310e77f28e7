"""Features as a scaled matrix for the models, and a decoder's matrix as valid rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from smotecls_core.tables.chunks import column_ranges, row_chunks, selector
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import FLAGS, MEASURED, Role
from smotecls_core.tables.columns.rounding import as_integers, round_columns
from smotecls_core.tables.columns.schema import Schema

MAX_SLOTS = 32  # matrix columns for one category column
_CATEGORY_WIDTH = 8_192  # and for all of them together,
_CATEGORY_CELLS = 150_000_000  # or fewer in a long table
_FARTHEST = 1e4  # in standard deviations: keeps a wild unseen value from overflowing a model


@dataclass(frozen=True, eq=False)
class _Category:
    """Common levels have a slot each, and the rest share the last one."""

    column: int
    slots: slice
    seen: np.ndarray  # level codes, most common first
    slot_of_code: np.ndarray  # -1 for unseen levels, and in the last place for gaps

    def slot_of(self, codes: np.ndarray) -> np.ndarray:
        return self.slot_of_code[np.nan_to_num(codes, nan=-1).astype(np.intp)]

    def decode(self, scores: np.ndarray, own: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """The best-scored level. In the shared slot, the donor's `own` if it is there."""
        slot, last = scores.argmax(axis=1), scores.shape[1] - 1
        shared = np.where(self.slot_of(own) == last, own, rng.choice(self.seen[last:], len(own)))
        return np.where(slot == last, shared, self.seen[slot])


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
    _categories: tuple[_Category, ...]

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
            _categories=categories,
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
        for category in self._categories:
            slots = category.slot_of(features.matrix[:, category.column])
            rows = np.flatnonzero(slots >= 0)
            matrix[rows, category.slots.start + slots[rows]] = 1
        return matrix

    def decode(
        self, matrix: np.ndarray, features: Features, donors: np.ndarray, rng: np.random.Generator
    ) -> Features:
        """The valid rows nearest to `matrix`, with the gaps and carried cells of rows `donors`."""
        schema, donor = features.schema, features.take(np.asarray(donors, dtype=np.intp))
        rows, direct = donor.matrix.copy(), selector(self._direct)
        with np.errstate(over="ignore"):
            for chunk in row_chunks(*matrix.shape):
                scaled = np.nan_to_num(matrix[chunk, : len(self._direct)])
                numbers = scaled * self._scale + self._centre
                rows[chunk, direct] = numbers.clip(self._low, self._high)
        round_columns(rows, schema, rng)
        self._decode_flags(rows, matrix, schema)
        for category in self._categories:
            own = donor.matrix[:, category.column]
            rows[:, category.column] = category.decode(matrix[:, category.slots], own, rng)
        gaps = np.isnan(donor.matrix)
        for block in schema.blocks:  # a block with a gap is kept whole
            gaps[:, block.columns] = gaps[:, block.columns].any(axis=1, keepdims=True)
        np.copyto(rows, donor.matrix, where=gaps)

        exact = {}
        for at, real in schema.exact.items():
            origin, present = schema.columns[at].origin, ~gaps[:, at]
            exact[at] = as_integers(rows[:, at]) + origin
            highest = max(real[~np.isnan(schema.matrix[:, at])])
            exact[at][present] = np.minimum(exact[at][present], np.array(highest, dtype=object))
        return Features(schema, rows, exact, donor.donors, synthetic=True)

    def _decode_flags(self, rows: np.ndarray, matrix: np.ndarray, schema: Schema) -> None:
        booleans = schema.positions(Role.BOOLEAN)
        rows[:, booleans] = rows[:, booleans] > 0.5
        for block in schema.blocks:
            slots = np.searchsorted(self._direct, block.columns)
            scores = np.where(self._high[slots] > 0, np.nan_to_num(matrix[:, slots]), -np.inf)
            if not block.complete or not self._high[slots].any():
                none_set = 1 - scores.clip(min=0).sum(axis=1)
                scores = np.column_stack([scores, none_set])
            rows[:, block.columns] = scores.argmax(axis=1)[:, None] == np.arange(len(slots))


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


def _fit_categories(features: Features, first_slot: int) -> tuple[_Category, ...]:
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
        categories.append(_Category(at, slice(first_slot, first_slot + width), seen, slot_of_code))
        first_slot += width
    return tuple(categories)
