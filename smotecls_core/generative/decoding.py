"""A decoder's output as rows of real cells.

Taken at its word, a decoder gives only the likeliest levels, and overshoots a column's ends. So
it decides which values go together, and the class's real rows decide how often each occurs.
"""

import numpy as np
from scipy.spatial.distance import cdist

from smotecls_core.generative.spaces import PixelEncoder, Space
from smotecls_core.numerics.neighbours import nearest
from smotecls_core.synthesis.children import Children, Originals
from smotecls_core.synthesis.links import Links
from smotecls_core.synthesis.stock import Stock
from smotecls_core.tables.columns.roles import MEASURED

_FITTED_ROWS, _FITTING_ROUNDS = 4_000, 30
_LEAST_CHANCE = 1e-3


def decode(
    decoded: np.ndarray,
    space: Space,
    members: np.ndarray,
    originals: Originals,
    rng: np.random.Generator,
) -> Children:
    """New rows for the class with the real rows `members`. Each one's parent is the nearest."""
    links, encoder = originals.links, space.encoder

    def parents_of(rows: np.ndarray) -> np.ndarray:
        return members[nearest(space.matrix[members], rows, 1)[:, 0]]

    def children(donors: np.ndarray, parents: np.ndarray) -> Children:
        donors[:, links.blocks < 0] = parents[:, None]
        values = links.mend(donors, parents)
        return Children(donors, values, parents, parents.copy(), np.full(len(parents), np.nan))

    if isinstance(encoder, PixelEncoder):
        parents, stock = parents_of(decoded), Stock(space.features.matrix)
        donors = np.repeat(parents[:, None].astype(np.int32), len(links.blocks), axis=1)
        for at, wanted in zip(encoder.positions, encoder.unscale(decoded).T, strict=True):
            if links.alone[at]:
                donors[:, at] = stock.nearest(at, wanted, parents)
        return children(donors, parents)

    draft = _donors(decoded[:_FITTED_ROWS], space, members, links, rng)
    links = links.tightened(space.features.recombine(draft).matrix)
    donors = _donors(decoded, space, members, links, rng)
    new = children(donors, parents_of(encoder.transform(space.features.recombine(donors))))

    def vary(rows: np.ndarray, failures: int) -> Children:
        """One more block comes from a random classmate for every few failures."""
        donors = new.donors[rows]
        for _ in range(1 + failures // 3):
            changed = links.blocks == rng.choice(links.blocks[links.learned], (len(rows), 1))
            donors[changed] = np.broadcast_to(rng.choice(members, (len(rows), 1)), donors.shape)[
                changed
            ]
        return children(donors, new.parent_a[rows])

    if originals.leave_room(members, rng):
        originals.replace_copies(new, vary)
    return new


def _donors(
    decoded: np.ndarray, space: Space, members: np.ndarray, links: Links, rng: np.random.Generator
) -> np.ndarray:
    by_block = np.full((len(decoded), links.blocks.max() + 2), members[0], dtype=np.int32)
    for block in np.unique(links.blocks[links.blocks >= 0]):
        by_block[:, block] = _of_block(decoded, space, members, links, block, rng)
    return by_block.take(links.blocks, axis=1)


def _of_block(
    decoded: np.ndarray,
    space: Space,
    members: np.ndarray,
    links: Links,
    block: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """A real row for each new one, chosen by the block's most varied column."""
    real, members = space.features.matrix, rng.permutation(members)
    columns = np.flatnonzero(links.blocks == block)
    at = max(columns, key=lambda column: len(np.unique(real[members[:_FITTED_ROWS], column])))
    sources = space.data_shape.sources
    slots = np.flatnonzero(np.isin(sources, sources[space.encoder.positions == at]))
    if not len(slots):
        return rng.choice(members, len(decoded))
    if space.features.schema.columns[at].role in MEASURED:
        return members[_by_rank(decoded[:, slots], real[members, at], rng)]
    return members[_by_level(decoded[:, slots], space.matrix[:, slots][members], rng)]


def _by_rank(decoded: np.ndarray, real: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The k-th lowest decoded value becomes the real one at that quantile.

    A second column, if there is one, says how likely a gap is.
    """
    picks = np.resize(np.arange(len(real)), len(decoded))
    picks = picks[np.argsort(real[picks], kind="stable")]
    keys = decoded[:, 0] + 1e-4 * rng.random(len(decoded))
    gappy = decoded[:, -1] + 0.2 * rng.logistic(size=len(keys))
    keys[np.argsort(-gappy)[: np.isnan(real[picks]).sum()]] = np.nan
    found = np.empty_like(picks)
    found[np.argsort(keys)] = picks
    return found


def _by_level(decoded: np.ndarray, real: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Levels drawn by their decoded chances, which are scaled until they add up to the real."""
    levels, own, counts = np.unique(real, axis=0, return_inverse=True, return_counts=True)
    # Between the chances and a level's 0s and 1s, the largest difference is 1 less its chance.
    chances = (1 - cdist(decoded.clip(0, 1), levels, "chebyshev")).clip(min=_LEAST_CHANCE)
    fitted, factors = chances[:_FITTED_ROWS], np.ones(len(levels))
    for _ in range(_FITTING_ROUNDS):
        factors = counts / (fitted.T @ (1 / (fitted @ factors)))
        factors /= factors.max()
    totals = (chances * factors).cumsum(axis=1)
    drawn = (totals[:, :-1] < rng.random((len(totals), 1)) * totals[:, -1:]).sum(axis=1)
    return np.argsort(own)[(counts.cumsum() - counts)[drawn] + rng.integers(counts[drawn])]
