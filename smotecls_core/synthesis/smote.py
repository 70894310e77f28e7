"""Step 6: SMOTE between trusted rows, in the data space."""

from collections.abc import Mapping

import numpy as np
from scipy.stats import rankdata

from smotecls_core.filtering.inspection import Inspection
from smotecls_core.filtering.selection import Selection, check_parents
from smotecls_core.synthesis.blending import blend
from smotecls_core.synthesis.mixing import Mixing
from smotecls_core.synthesis.parents import Pairs, border_weights
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import rows_to_add
from smotecls_core.tables.datasets.dataset import Dataset


def synthesise(
    dataset: Dataset,
    selection: Selection,
    targets: Mapping[int, int],
    inspections: Mapping[int, Inspection],
    smote: Mixing,
    seed: int,
) -> Resampling:
    """Remove the rows that are not kept, and bring each class up to its target size."""
    check_parents(dataset, selection)
    rng = np.random.default_rng([seed, 1])
    pairs = [np.empty((2, 0), dtype=np.intp)]
    for code, count in rows_to_add(dataset, targets, selection.kept).items():
        parents = np.flatnonzero(selection.trusted & (dataset.codes == code))
        appeal = np.ones(len(parents))
        if smote.oversampler == "smote" and code in inspections and inspections[code].judged:
            doubt = rankdata(inspections[code].noise_score[parents]) / len(parents)
            appeal = np.exp(-smote.focus * doubt)
        border: np.ndarray | float = 1.0
        if smote.oversampler != "smote":
            trusted = dataset.matrix[selection.trusted], dataset.codes[selection.trusted] == code
            border = border_weights(smote.oversampler, *trusted)
        among = Pairs.among(dataset.matrix[parents], smote.k_neighbors, border, appeal)
        pairs.append(parents[among.draw(count, rng)])
    parent_a, parent_b = np.hstack(pairs)
    weight = rng.random(len(parent_a))
    new = blend(dataset.features, parent_a, parent_b, weight)
    return Resampling(dataset, selection.removed, new, parent_a, parent_b, weight)
