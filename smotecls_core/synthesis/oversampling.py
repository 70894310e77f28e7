"""Step 6: new rows from pairs of trusted rows, in the data space."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from scipy.stats import rankdata

from smotecls_core.filtering.inspection import Inspection
from smotecls_core.filtering.selection import Selection, check_parents
from smotecls_core.numerics.threads import one_blas_thread
from smotecls_core.synthesis.blending import cross, interpolate
from smotecls_core.synthesis.children import Children, Originals
from smotecls_core.synthesis.crossover import crossover
from smotecls_core.synthesis.links import Links
from smotecls_core.synthesis.mixing import Mixing
from smotecls_core.synthesis.parents import Pairs, border_weights
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import rows_to_add
from smotecls_core.synthesis.stock import Stock
from smotecls_core.tables.datasets.dataset import Dataset

_NEAR_TRIES = 4  # after these, a row whose neighbours give only copies takes any partner


@one_blas_thread()
def synthesise(
    dataset: Dataset,
    selection: Selection,
    targets: Mapping[int, int],
    inspections: Mapping[int, Inspection],
    mixing: Mixing,
    links: Links,
    seed: int,
) -> Resampling:
    """Remove the rows that are not kept, and bring each class up to its target size."""
    check_parents(dataset, selection)
    rng, stock = np.random.default_rng([seed, 1]), Stock(dataset.features.matrix)
    originals, broods = Originals(links), [Children.none(links)]

    def mate(pairs: np.ndarray) -> Children:
        if mixing.oversampler == "crossover":
            return cross(links, pairs, rng)
        return interpolate(links, stock, pairs, rng.random(len(pairs[0])), rng)

    def remate(
        first: np.ndarray, parents: np.ndarray, partners: np.ndarray, rows: np.ndarray, tries: int
    ) -> Children:
        own = parents.searchsorted(first[rows])
        near = partners[own, rng.integers(partners.shape[1], size=len(own))]
        second = near if tries < _NEAR_TRIES else rng.integers(len(parents), size=len(own))
        return mate(parents[np.stack([own, second])])

    for code, count in rows_to_add(dataset, targets, selection.kept).items():
        parents = np.flatnonzero(selection.trusted & (dataset.codes == code))
        inspection = inspections[code] if code in inspections and inspections[code].judged else None
        has_room = originals.leave_room(parents, rng)
        if mixing.oversampler == "crossover":
            children, partners = crossover(
                dataset, parents, count, inspection, mixing, originals, has_room, rng
            )
        else:
            pairs = _smote_pairs(dataset, selection.trusted, parents, inspection, mixing)
            children, partners = mate(parents[pairs.draw(count, rng)]), pairs.partners
        if has_room:
            originals.replace_copies(
                children, partial(remate, children.parent_a, parents, partners)
            )
        broods.append(children)
    return Resampling.of(dataset, selection.removed, Children.joined(broods), links)


def _smote_pairs(
    dataset: Dataset,
    trusted: np.ndarray,
    parents: np.ndarray,
    inspection: Inspection | None,
    mixing: Mixing,
) -> Pairs:
    """Under plain SMOTE, the least doubtful row is e^focus times as likely as the most."""
    rows = dataset.encoded(parents)
    if mixing.oversampler != "smote":
        own = dataset.codes[trusted] == dataset.codes[parents[0]]
        border = border_weights(mixing.oversampler, dataset.matrix[trusted], own)
        return Pairs.among(rows, mixing.k_neighbors, border)
    if inspection is None or not mixing.focus:
        return Pairs.among(rows, mixing.k_neighbors)
    doubt = rankdata(inspection.noise_score[parents]) / len(parents)
    return Pairs.among(rows, mixing.k_neighbors, appeal=np.exp(-mixing.focus * doubt))
