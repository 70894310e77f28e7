"""Why a row is doubted, and what sets a region's rows apart."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from smotecls_core.numerics.neighbours import squared_distances
from smotecls_core.review.contrast import Contrast, percent, sampled, spelled
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.text import spread

MOST_REASONS = 3
_TRIED_COLUMNS = 16
_STAND_INS = 12  # rows of its own class, whose cells take the place of a row's
_LEAST_PULL = 0.15  # of the strongest column's
_BATCH_CELLS = 4_000_000
_REGION_COLUMNS = 100
# A region is searched for any difference, with no model to second it, so it must show more.
_ROW_ERRORS, _REGION_ERRORS = 2.0, 3.5


@dataclass(frozen=True, eq=False)
class Reasons:
    """Why rows of one class look like another.

    A column drives the doubt as far as the model changes its mind when that cell is swapped for
    those of the row's own class. It is named only if the two classes' shares bear that out.
    """

    dataset: Dataset
    odds: Callable[[np.ndarray], np.ndarray]  # log odds of the other class
    importance: np.ndarray
    stand_ins: np.ndarray
    contrasts: dict[int, Contrast]
    others: str

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        own: int,
        other: int,
        odds: Callable[[np.ndarray], np.ndarray],
        importance: np.ndarray,
    ) -> "Reasons":
        ours, theirs = (sampled(np.flatnonzero(dataset.codes == code)) for code in (own, other))
        columns = np.argsort(-importance, kind="stable")[:_TRIED_COLUMNS]
        contrasts = {
            at: Contrast.of(dataset.features, at, theirs, ours, _ROW_ERRORS)
            for at in columns[importance[columns] > 0].tolist()
        }
        two = np.count_nonzero(dataset.sizes) == 2
        others = "the others" if two else f"class {dataset.classes[other]}"
        stand_ins = dataset.features.matrix[ours[spread(len(ours), _STAND_INS)]]
        return cls(dataset, odds, importance, stand_ins, contrasts, others)

    def of_rows(self, rows: np.ndarray) -> list[list[str]]:
        """Up to `MOST_REASONS` sentences for each row, strongest first."""
        features = self.dataset.features
        values = features.matrix[rows]
        plain = self.odds(values)
        found: list[list[tuple[float, str]]] = [[] for _ in rows]
        for at, contrast in self.contrasts.items():
            traits = contrast.traits_of(values[:, at])
            named = np.flatnonzero([trait is not None for trait in traits])
            if not len(named):
                continue
            pulls = np.maximum(plain[named] - self._swapped(values[named], at), 0)
            name, cells = features.schema.columns[at].name, spelled(features, at, rows[named])
            for row, pull, cell in zip(named.tolist(), pulls.tolist(), cells, strict=True):
                trait = traits[row]
                assert trait is not None
                words = cell if trait.single else f"{cell} ({trait.words})"
                shares = f"{percent(trait.base_share)} of its class, {percent(trait.share)}"
                # Where several columns each suffice, the model misses none of them alone.
                strength = pull + trait.weight * self.importance[at]
                found[row].append((strength, f"{name} is {words}: {shares} of {self.others}"))
        return [_strongest(sentences) for sentences in found]

    def _swapped(self, values: np.ndarray, at: int) -> np.ndarray:
        means = []
        for batch in np.array_split(values, 1 + values.size * _STAND_INS // _BATCH_CELLS):
            changed = np.repeat(batch, len(self.stand_ins), axis=0)
            changed[:, at] = np.tile(self.stand_ins[:, at], len(batch))
            means.append(self.odds(changed).reshape(len(batch), -1).mean(axis=1))
        return np.concatenate(means)


def what_sets_apart(
    dataset: Dataset, rows: np.ndarray, rest: np.ndarray, columns: np.ndarray
) -> list[str]:
    """Sentences on how `rows` differ from the `rest`, in the first of these columns."""
    if not len(rest):
        return []
    features, rows, rest = dataset.features, sampled(rows), sampled(rest)
    found = []
    for at in columns[:_REGION_COLUMNS].tolist():
        column = features.schema.columns[at]
        if column.role is not Role.CARRIED and (
            trait := Contrast.of(features, at, rows, rest, _REGION_ERRORS).strongest
        ):
            shares = f"{percent(trait.share)} of these, {percent(trait.base_share)} of the rest"
            found.append((trait.weight, f"{column.name} is {trait.words}: {shares}"))
    return _strongest(found)


def _strongest(found: list[tuple[float, str]]) -> list[str]:
    best = sorted(found, key=lambda pair: -pair[0])[:MOST_REASONS]
    return [sentence for strength, sentence in best if strength >= _LEAST_PULL * best[0][0]]


def neighbours(dataset: Dataset, row: int, count: int = 8) -> np.ndarray:
    """The nearest other rows, nearest first."""
    distances = squared_distances(dataset.matrix, dataset.matrix[[row]]).ravel()
    distances[row] = np.inf
    count = min(count, len(dataset) - 1)
    closest = np.argpartition(distances, count - 1)[:count]
    return closest[np.argsort(distances[closest], kind="stable")]
