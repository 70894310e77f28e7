"""Choosing among candidates: the clearly rare ones, but no part of the class left out."""

import numpy as np

from smotecls_core.synthesis.segments import Segments
from smotecls_core.tables.columns.features import Features

P = dict(K=4, floor=0.6, even=4, power=0.5, noise=1, parts=10, imp=1, rounds=12, hub=1, best=1)  # noqa: C408
_WATCHED_COLUMNS = 40
_GAP_TOLERANCE = 0.03  # as a share of the gap rate


def even_share(focus: float) -> float:
    """The share of new rows that all parents get alike: all at focus 0, and half at 4."""
    return 2 ** (-focus / P["even"])


def watched(features: Features, real: np.ndarray, importance: np.ndarray) -> Segments:
    """Screening can only shift what its model uses, and what goes with that."""
    ranked = np.argsort(-importance, kind="stable")[: np.count_nonzero(importance + 1)]
    with_gaps = ranked[np.isnan(real).any(axis=0)[ranked]]
    columns = np.union1d(ranked[:_WATCHED_COLUMNS], with_gaps[:_WATCHED_COLUMNS])
    return Segments.of(features, real, columns, P["parts"])


def screen(
    scores: np.ndarray,
    even: int,
    segments: Segments,
    found: np.ndarray,
    real: np.ndarray,
    floor: float,
) -> np.ndarray:
    """The flat positions of one candidate per row of `scores`, whose rows are sets of siblings.

    The first `even` sets each give their best, and the best of all others make up the number.
    A segment that falls short of its floor, or gaps off their rate, get a bonus until they do not.
    """
    count, siblings = scores.shape
    low, high = floor * real * (real >= 0.04), np.ones(len(real))
    gaps = segments.gaps
    margin = _GAP_TOLERANCE * np.minimum(real[gaps], 1 - real[gaps]) + 1 / count
    low[gaps], high[gaps] = real[gaps] - margin, real[gaps] + margin
    bonus, step, last = np.zeros(len(real)), np.full(len(real), 2.0), np.zeros(len(real))
    best, least_miss = np.empty(0, dtype=np.intp), np.inf
    for _ in range(P["rounds"]):
        total = scores.ravel().copy()
        for place in np.flatnonzero(np.add.reduceat(np.abs(bonus), segments.starts[:-1])):
            total += bonus[found[:, place]]
        total[siblings * np.arange(even) + total.reshape(count, -1)[:even].argmax(axis=1)] = np.inf
        chosen = np.argpartition(total, -count)[-count:]
        shares = segments.shares(found[chosen])
        short = np.log((shares.clip(low, high) + 1 / count) / (shares + 1 / count))
        if (miss := np.abs(short).max(initial=0)) < least_miss:
            best, least_miss = chosen, miss
        if miss < 0.04:
            break
        step *= np.where(short * last < 0, 0.4, np.where(short * last > 0, 1.4, 1))
        bonus += step * short
        last = short
    return best
