"""Choosing among candidates: the clearly rare ones, but no part of the class left out."""

import numpy as np

from smotecls_core.synthesis.segments import Segments
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import Role

SIBLINGS = 4  # candidates for each new row; ten did no better
_HALFWAY_FOCUS = 4
_HALFWAY_FLOOR = 0.6  # half, and a margin for segments that are cut elsewhere
_SEGMENT_PARTS, _SMALLEST_SEGMENT = 10, 0.04
_WATCHED_COLUMNS, _WATCHED_CELLS = 40, 500_000
_GAP_TOLERANCE = 0.03  # as a share of the gap rate
_ROUNDS, _NEAR_ENOUGH = 12, 0.04


def even_share(focus: float) -> float:
    """The share of new rows that all parents get alike."""
    return 0.5 ** (focus / _HALFWAY_FOCUS)


def watched(features: Features, real: np.ndarray, importance: np.ndarray, rows: int) -> Segments:
    """The class's segments in as many columns as is cheap, the important ones first."""
    ranked = np.argsort(-importance, kind="stable")
    ranked = ranked[~np.isin(ranked, features.schema.positions(Role.CARRIED))]
    with_gaps = ranked[np.isnan(real).any(axis=0)[ranked]]
    most = max(_WATCHED_COLUMNS, _WATCHED_CELLS // rows)
    return Segments.of(features, real, np.union1d(ranked[:most], with_gaps[:most]), _SEGMENT_PARTS)


def screen(
    scores: np.ndarray,
    focus: float,
    segments: Segments,
    found: np.ndarray,
    real: np.ndarray,
) -> np.ndarray:
    """The flat positions of one candidate per row of `scores`, whose rows are sets of siblings.

    `found` has each candidate's segments, and `real` each segment's share of the real rows.
    The even share of the sets each give their best, and the best of all others make up the rest.
    A segment that falls short of its floor, or gaps off their rate, get a bonus until they do not.
    """
    count, siblings = scores.shape
    even, floor = round(even_share(focus) * count), _HALFWAY_FLOOR ** (focus / _HALFWAY_FOCUS)
    low, high = floor * real * (real >= _SMALLEST_SEGMENT), np.ones(len(real))
    gaps = segments.gaps
    margin = _GAP_TOLERANCE * np.minimum(real[gaps], 1 - real[gaps]) + 1 / count
    low[gaps], high[gaps] = real[gaps] - margin, real[gaps] + margin
    bonus, step, last = np.zeros(len(real)), np.full(len(real), 2.0), np.zeros(len(real))
    best, least_miss = np.empty(0, dtype=np.intp), np.inf
    for _ in range(_ROUNDS):
        total = scores.ravel().copy()
        for place in np.flatnonzero(np.add.reduceat(np.abs(bonus), segments.starts[:-1])):
            total += bonus[found[:, place]]
        total[siblings * np.arange(even) + total.reshape(count, -1)[:even].argmax(axis=1)] = np.inf
        chosen = np.argpartition(total, -count)[-count:]
        shares = segments.shares(found[chosen])
        short = np.log((shares.clip(low, high) + 1 / count) / (shares + 1 / count))
        if (miss := np.abs(short).max(initial=0)) < least_miss:
            best, least_miss = chosen, miss
        if miss < _NEAR_ENOUGH:
            break
        step *= np.where(short * last < 0, 0.4, np.where(short * last > 0, 1.4, 1))
        bonus += step * short
        last = short
    return best
