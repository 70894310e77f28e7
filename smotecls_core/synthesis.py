"""Step 6: SMOTE between trusted rows, in the data space."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from smotecls_core.dataset import Dataset
from smotecls_core.latent.inspection import Inspection
from smotecls_core.latent.neighbours import nearest
from smotecls_core.resampling import Resampling
from smotecls_core.selection import Selection, check_parents
from smotecls_core.settings import Oversampler, Variant
from smotecls_core.strategy import rows_to_add
from smotecls_core.tables.blending import blend

_BORDER_NEIGHBOURS = {"borderline": 10, "adasyn": 5}


@dataclass(frozen=True)
class Smote:
    """How parents are paired. The least doubtful row is e^focus times as likely as the most.

    Without a focus, new rows flood the overlap, and a classifier can no longer tell a sure rare
    row from a borderline one.
    """

    oversampler: Oversampler
    k_neighbors: int
    focus: float

    @classmethod
    def of(
        cls,
        variant: Variant,
        oversampler: Oversampler,
        k_neighbors: int | None,
        focus: float | None,
    ) -> "Smote":
        usual_neighbours, usual_focus = (15, 4.0) if variant == "guided" else (5, 0.0)
        focus = usual_focus if focus is None else focus
        return cls(oversampler, k_neighbors or usual_neighbours, focus * (oversampler == "smote"))


def synthesise(
    dataset: Dataset,
    selection: Selection,
    targets: Mapping[int, int],
    inspections: Mapping[int, Inspection],
    smote: Smote,
    seed: int,
) -> Resampling:
    """Remove the rows that are not kept, and bring each class up to its target size."""
    check_parents(dataset, selection)
    rng = np.random.default_rng([seed, 1])
    pairs = [np.empty((2, 0), dtype=np.intp)]
    for code, count in rows_to_add(dataset, targets, selection.kept).items():
        parents = np.flatnonzero(selection.trusted & (dataset.codes == code))
        appeal = np.ones(len(parents))
        if code in inspections and inspections[code].judged:
            doubt = rankdata(inspections[code].noise_score[parents]) / len(parents)
            appeal = np.exp(-smote.focus * doubt)
        chances = appeal * _nearness_to_border(dataset, selection, parents, smote.oversampler)

        partners = _partners(dataset.matrix[parents], smote.k_neighbors)
        # One draw over all (row, partner) pairs.
        within_row = appeal[partners] / appeal[partners].sum(axis=1, keepdims=True)
        by_pair = (chances[:, None] / chances.sum() * within_row).ravel()
        drawn = rng.permutation(np.repeat(np.arange(by_pair.size), rng.multinomial(count, by_pair)))
        pairs.append(parents[np.stack([drawn // partners.shape[1], partners.ravel()[drawn]])])
    parent_a, parent_b = np.hstack(pairs)
    weight = rng.random(len(parent_a))
    new = blend(dataset.features, parent_a, parent_b, weight, rng)
    return Resampling(dataset, selection.removed, new, parent_a, parent_b, weight)


def _partners(rows: np.ndarray, count: int) -> np.ndarray:
    """Each row's nearest other rows."""
    found = nearest(rows, rows, count + 1)
    # Among duplicates a row need not come first in its own list; the first is then its twin.
    return np.where(found == np.arange(len(rows))[:, None], found[:, :1], found)[:, 1:]


def _nearness_to_border(
    dataset: Dataset, selection: Selection, parents: np.ndarray, oversampler: Oversampler
) -> np.ndarray | float:
    if oversampler == "smote":
        return 1.0
    others = np.flatnonzero(selection.trusted)
    count = _BORDER_NEIGHBOURS[oversampler] + 1
    neighbours = others[nearest(dataset.matrix[others], dataset.matrix[parents], count)[:, 1:]]
    foreign = (dataset.codes[neighbours] != dataset.codes[parents, None]).mean(axis=1)
    weights = foreign if oversampler == "adasyn" else (foreign >= 0.5) & (foreign < 1)
    # A class that touches no other has no border, and gets plain SMOTE.
    return weights if weights.any() else 1.0
