"""Crossover for one class: which rows are paired, and which of their children are kept."""

import numpy as np

from smotecls_core.filtering.inspection import Inspection
from smotecls_core.numerics.neighbours import squared_distances
from smotecls_core.synthesis.blending import cross
from smotecls_core.synthesis.children import Children, Originals
from smotecls_core.synthesis.mixing import Mixing
from smotecls_core.synthesis.screening import SIBLINGS, even_share, screen, watched
from smotecls_core.tables.datasets.dataset import Dataset

_POOL_ROWS = 500  # partners are sought within random pools of the class, at linear cost
_LARGE_CLASS = 5_000  # from here on, in pools of half that size
_LEAST_APPEAL = 0.1  # of a likely wrong row: any less, and its segments would lack candidates
_MOST_SCREENED_ROWS, _MOST_SCREENED_CELLS = 20_000, 4_000_000


def crossover(
    dataset: Dataset,
    parents: np.ndarray,
    count: int,
    inspection: Inspection | None,
    mixing: Mixing,
    originals: Originals,
    avoid_copies: bool,
    rng: np.random.Generator,
) -> tuple[Children, np.ndarray]:
    """The children, and each parent's partners as positions in `parents`."""
    links, real = originals.links, dataset.features.matrix[parents]
    rows, appeal = dataset.encoded(parents), np.ones(len(parents))
    if inspection:
        rows *= np.sqrt(inspection.importance[dataset.encoder.positions], dtype=np.float32)
        appeal = np.maximum(inspection.credence[parents] ** (mixing.focus / 2), _LEAST_APPEAL)
    partners = _partners(rows, mixing.k_neighbors, appeal, rng)
    order = rng.permutation(len(parents))
    ends = appeal[order].cumsum(dtype=float)

    def turns(count: int) -> np.ndarray:
        """First parents in proportion to their appeal, as evenly as whole numbers allow."""
        spots = (np.arange(count) + rng.random()) * ends[-1] / max(1, count)
        return rng.permutation(order.take(ends.searchsorted(spots), mode="clip"))

    def children_of(first: np.ndarray) -> Children:
        second = partners[first, rng.integers(partners.shape[1], size=len(first))]
        return cross(links, parents[np.stack([first, second])], rng)

    if not inspection:
        return children_of(turns(count)), partners
    screened = min(count, _MOST_SCREENED_ROWS, _MOST_SCREENED_CELLS // real.shape[1])
    candidates = children_of(turns(screened).repeat(SIBLINGS))
    # The highest scores are a draw without replacement, in proportion to a power of the odds.
    scores = rng.gumbel(size=len(candidates))
    if mixing.focus:
        scores += mixing.focus / 2 * inspection.log_odds(candidates.values)
    if avoid_copies:
        scores -= 1e3 * originals.include(candidates.values)
    segments = watched(dataset.features, real, inspection.importance, len(candidates))
    found, shares = segments(candidates.values), segments.shares(segments(real))
    chosen = screen(scores.reshape(screened, -1), mixing.focus, segments, found, shares)
    kept = candidates.take(rng.permutation(chosen))
    if screened == count:
        return kept, partners
    # Beyond that many, the parents of the kept children have more, which go unscreened.
    nearer = parents.searchsorted(np.where(kept.weight > 0.5, kept.parent_b, kept.parent_a))
    evenly = round(even_share(mixing.focus) * count)
    first = np.append(turns(evenly), np.resize(nearer, count - evenly))
    children = children_of(rng.permutation(first))
    children.put(np.arange(screened), kept)
    return children, partners


def _partners(
    rows: np.ndarray, count: int, appeal: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """For each row, others near it, listed as often as they should be drawn."""
    count = min(count, len(rows) - 1)
    size = max(count + 1, _POOL_ROWS if len(rows) < _LARGE_CLASS else _POOL_ROWS // 2)
    partners = np.empty((len(rows), count), dtype=np.intp)
    for pool in np.array_split(rng.permutation(len(rows)), max(1, len(rows) // size)):
        own = rows[pool]
        distances = squared_distances(own, own)
        np.fill_diagonal(distances, np.inf)
        partners[pool] = pool[np.argpartition(distances, count - 1, axis=1)[:, :count]]
    # A row that is many others' neighbour would otherwise pull the new rows toward itself.
    totals = (appeal / np.bincount(partners.ravel(), minlength=len(rows)).clip(1))[partners].cumsum(
        axis=1
    )
    totals *= 2 * count / totals[:, -1:]
    ends = (totals + rng.uniform(0.01, 0.99, (len(rows), 1))).astype(np.intp)
    return partners.repeat(np.diff(ends, prepend=0).ravel()).reshape(len(rows), -1)
