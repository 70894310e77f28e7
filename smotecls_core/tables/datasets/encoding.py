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
# Values this many interquartile ranges out, such as a code for "no data", do not set the scale.
_FENCE = 10
_WORTH_A_LOOK = 8  # in standard deviations: a column with nothing further out has no such values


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
    """Numbers, dates and 0/1 columns come first, then the categories, then flags for gaps."""

    sources: tuple[Any, ...]  # the input column of each matrix column
    positions: np.ndarray  # and its position
    _direct: np.ndarray  # the positions of the columns that take one matrix column each
    _low: np.ndarray
    _high: np.ndarray
    _centre: np.ndarray
    _scale: np.ndarray
    _fill: np.ndarray  # for gaps: the mean, once scaled
    _reach: np.ndarray  # how far out a scaled value may lie before it is squeezed
    categories: tuple[Category, ...]
    _gapped: np.ndarray  # the positions of the columns with a flag for gaps

    @classmethod
    @np.errstate(over="ignore")
    def fit(cls, features: Features) -> "Encoder":
        schema = features.schema
        direct = schema.positions(*MEASURED, *FLAGS)
        low, high = (np.nan_to_num(end[direct]) for end in column_ranges(features.matrix))
        mean, deviation, present = _moments(features.matrix, direct, low, high)
        inner_low, inner_high = low.copy(), high.copy()
        far = np.minimum(_WORTH_A_LOOK, 0.8 * np.sqrt(present)) * deviation
        for at in np.flatnonzero((mean - far > low) | (mean + far < high)):
            usual = _within_fence(features.matrix[:, direct[at]])[:, None]
            inner_low[at], inner_high[at] = ends = usual.min(), usual.max()
            (mean[at],), (deviation[at],), _ = _moments(usual, np.arange(1), *np.c_[list(ends)])
        is_flag = np.isin(direct, schema.positions(*FLAGS))
        categories = _fit_categories(features, first_slot=len(direct))
        positions = direct.tolist()
        for category in categories:
            positions += [category.column] * (category.slots.stop - category.slots.start)
        gapped = [*direct[(present > 0) & (present < len(features))]]
        gapped += [c.column for c in categories if np.isnan(features.matrix[:, c.column]).any()]
        positions += gapped
        centre, scale = (
            np.where(is_flag, 0, mean),
            np.where(is_flag | (deviation == 0), 1, deviation),
        )
        reach = np.maximum(inner_high / scale - centre / scale, centre / scale - inner_low / scale)
        return cls(
            sources=tuple(schema.columns[at].name for at in positions),
            positions=np.array(positions, dtype=np.intp),
            _direct=direct,
            _low=low,
            _high=high,
            _centre=centre,
            _scale=scale,
            _fill=np.where(is_flag, mean, 0),
            _reach=np.maximum(reach, _WORTH_A_LOOK),
            categories=categories,
            _gapped=np.array(gapped, dtype=np.intp),
        )

    def transform(self, features: Features) -> np.ndarray:
        """C-contiguous float32, a row per row, without gaps."""
        return self.expand(self.compact(features))

    def compact(self, features: Features) -> np.ndarray:
        """As `transform`, but each category takes one column, with the number of its slot."""
        columns = len(self._direct) + len(self.categories) + len(self._gapped)
        matrix = np.empty((len(features), columns), dtype=np.float32)
        direct, width = selector(self._direct), len(self._direct)
        with np.errstate(over="ignore", invalid="ignore"):
            for chunk in row_chunks(len(features), width):
                scaled = features.matrix[chunk, direct] - self._centre
                scaled /= self._scale
                if not (np.abs(scaled) <= self._reach).all():
                    scaled = self._tamed(scaled)
                matrix[chunk, :width] = scaled
        for at, category in enumerate(self.categories, width):
            matrix[:, at] = category.slot_of(features.matrix[:, category.column])
        # A column that was constant stays so, whatever it holds in other rows.
        constant = np.flatnonzero(self._low == self._high)
        matrix[:, constant] = self._fill[constant]
        matrix[:, matrix.shape[1] - len(self._gapped) :] = np.isnan(
            features.matrix[:, self._gapped]
        )
        return matrix

    def expand(self, compact: np.ndarray) -> np.ndarray:
        if not self.categories:
            return compact
        matrix = np.zeros((len(compact), len(self.sources)), dtype=np.float32)
        width, flags = len(self._direct), len(self._direct) + len(self.categories)
        matrix[:, :width] = compact[:, :width]
        matrix[:, self.categories[-1].slots.stop :] = compact[:, flags:]
        slots = compact[:, width:flags].astype(np.intp)
        places = slots + [category.slots.start for category in self.categories]
        places += len(self.sources) * np.arange(len(compact))[:, None]
        matrix.ravel()[places[slots >= 0]] = 1
        return matrix

    def _tamed(self, scaled: np.ndarray) -> np.ndarray:
        """Gaps filled, and wild values brought near in their order."""
        scaled = np.where(np.isnan(scaled), self._fill, scaled)
        near = scaled.clip(-self._reach, self._reach)
        excess = np.nan_to_num(scaled - near)
        return near + np.sign(excess) * np.log1p(np.log1p(np.abs(excess)))

    def unscale(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the number, date and 0/1 columns, and their values as in `Features`."""
        with np.errstate(over="ignore"):
            values = np.nan_to_num(matrix[:, : len(self._direct)]) * self._scale + self._centre
        return self._direct, values.clip(self._low, self._high)


def _within_fence(values: np.ndarray) -> np.ndarray:
    """The quartiles are those of the distinct values, so a column of mostly zeros has some."""
    distinct = np.unique(values[~np.isnan(values)]).astype(np.float64)
    quarter = (len(distinct) + 1) // 4
    low, high = distinct[quarter], distinct[-1 - quarter]
    reach = _FENCE * (high - low if high > low else np.diff(distinct).min())
    return values[(values >= low - reach) & (values <= high + reach)]


def _moments(
    matrix: np.ndarray, columns: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Means, standard deviations and counts, summed within ±1 so that no size or offset hurts."""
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
    return middle + mean * reach, np.sqrt(variance) * reach, count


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
