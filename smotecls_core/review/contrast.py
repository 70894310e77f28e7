"""How two sets of rows differ in one column, in words and shares."""

from dataclasses import dataclass

import numpy as np

from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import MEASURED
from smotecls_core.tables.text import legible, spread

_SAMPLED_ROWS = 5_000
_QUANTILES = np.linspace(0, 1, 13)
_BAND_HANDICAP = 0.7  # two ends fit by chance more easily than one, and are harder to read
_LEAST_RATIO = 1.25
_DESCRIBES = 0.3
_LONGEST_CELL = 40


def sampled(rows: np.ndarray) -> np.ndarray:
    return rows[spread(len(rows), _SAMPLED_ROWS)]


def spelled(features: Features, at: int, rows: np.ndarray) -> list[str]:
    """Cells as the table has them, cut to a length that fits a sentence."""
    behind = rows if features.source_rows is None else features.source_rows[rows]
    given = features.source.iloc[:, at].take(behind)
    cells = legible(given).fillna("").str.strip()
    if (
        given.dtype.kind == "f"
    ):  # computed floats have no spelling, and their last digits say nothing
        cells = cells.mask(cells.str.contains(r"\.\d{9}"), given.map("{:.5g}".format))
    return [
        cell[: _LONGEST_CELL - 1] + "…" if len(cell) > _LONGEST_CELL else cell or "empty"
        for cell in cells.str.replace(r"\s+", " ", regex=True)
    ]


def percent(share: float) -> str:
    if 0 < share < 0.0005:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.0095 or 0.995 <= share < 0.9995 else f"{share:.0%}"


@dataclass(frozen=True)
class Trait:
    """A level or a range of values that is clearly commoner among some rows than in a base."""

    words: str  # such as "children" or "37 or less"
    single: bool  # it is one value
    share: float
    base_share: float
    weight: float  # its term of the Kullback-Leibler divergence


@dataclass(frozen=True, eq=False)
class Contrast:
    """A column cut into bins, each with the most telling trait that covers it, if any does."""

    tops: np.ndarray  # each bin's highest value; gaps are in a last bin of their own
    measured: bool
    traits: list[Trait | None]

    @classmethod
    def of(
        cls, features: Features, at: int, rows: np.ndarray, base: np.ndarray, errors: float
    ) -> "Contrast":
        """A trait's two shares must lie that many standard `errors` apart."""
        both = np.concatenate([rows, base])
        values = features.matrix[both, at]
        sides = np.split(values, [len(rows)])
        measured = features.schema.columns[at].role in MEASURED
        known = [side[~np.isnan(side)] for side in sides]
        if measured:
            known = [np.quantile(side, _QUANTILES, method="lower") for side in known if len(side)]
        tops = np.unique(np.concatenate([[], *known]))
        bins, size = np.searchsorted(tops, values), len(tops) + 1  # NaN sorts last

        first = last = np.arange(size)
        if measured:
            first, last = (np.append(ends, len(tops)) for ends in np.triu_indices(len(tops)))
        totals = (np.bincount(side + 1, minlength=size + 1) for side in np.split(bins, [len(rows)]))
        counts = [(total := each.cumsum())[last + 1] - total[first] for each in totals]
        weights = _weights(counts[0], len(rows), counts[1], len(base), errors)
        inner = (first > 0) & (last < len(tops) - 1) & measured
        merit = weights * np.where(inner, _BAND_HANDICAP, 1)

        order = np.argsort(values, kind="stable")
        lowest = order[np.searchsorted(bins[order], first).clip(max=len(order) - 1)]
        highest = order[np.searchsorted(bins[order], last, side="right") - 1]
        traits: list[Trait | None] = [None] * size
        for span in np.argsort(-merit, kind="stable")[: (merit > 0).sum()].tolist():
            if open_bins := [b for b in range(first[span], last[span] + 1) if traits[b] is None]:
                ends = [lowest[span], highest[span]]
                single = not values[ends[0]] < values[ends[1]]
                low, high = spelled(features, at, both[ends])
                words = f"{low} to {high}" if inner[span] else f"{low} or more"
                words = low if single else f"{high} or less" if first[span] == 0 else words
                shares = counts[0][span] / len(rows), counts[1][span] / len(base)
                trait = Trait(words, single, *shares, float(merit[span]))
                for b in open_bins:
                    traits[b] = trait
        return cls(tops, measured, traits)

    def traits_of(self, values: np.ndarray) -> list[Trait | None]:
        """The trait that each value has. Levels and extremes that were not sampled have none."""
        bins, edges = np.searchsorted(self.tops, values), np.append(self.tops, np.nan)
        inside = (values <= edges[bins]) & (values >= edges[0] if self.measured else False)
        seen = np.isnan(values) | (values == edges[bins]) | inside
        return [self.traits[b] if known else None for b, known in zip(bins, seen, strict=True)]

    @property
    def strongest(self) -> Trait | None:
        """Of the traits that enough of the rows have to describe them."""
        broad = (trait for trait in self.traits if trait and trait.share >= _DESCRIBES)
        return max(broad, key=lambda trait: trait.weight, default=None)


def _weights(
    counts: np.ndarray, rows: int, base_counts: np.ndarray, base_rows: int, errors: float
) -> np.ndarray:
    """0 where the difference is small, or could be chance."""
    share, base = counts / rows, (base_counts + 0.5) / (base_rows + 0.5)
    pooled = (counts + base_counts) / (rows + base_rows)
    error = np.sqrt(pooled * (1 - pooled) * (1 / rows + 1 / base_rows))
    # 96% against 80% is telling too: it is 4% against 20%.
    apart = (share >= _LEAST_RATIO * base) | (share - base >= 0.1)
    clear = apart & (share - base >= np.maximum(errors * error, 0.005))
    return np.where(clear, share * np.log(np.maximum(share, base) / base), 0)
