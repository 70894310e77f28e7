"""A column that follows from another: a city's country, an age's band, an income's logarithm."""

import math
from collections.abc import Iterator

import numpy as np

from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.synthesis.rules.sample import Sample

_FEWEST_REPEATS = 0.1  # as a share of the rows: a few near-twins agree on everything
_GLANCE = 48
_FOLLOWS = "{} follows from {}"


def find_dependences(sample: Sample) -> Iterator[Rule]:
    lower, equal = sample.ranks
    filled = ~np.isnan(sample.values)
    for cause in range(len(sample.positions)):
        rows = sample.order[: filled[:, cause].sum(), cause]
        repeats = np.flatnonzero(np.diff(lower[rows, cause]) == 0)
        # What the commonest value, such as 0, fixes says nothing about the other values.
        others = lower[rows, cause] != np.bincount(lower[rows, cause]).argmax()
        telling = rows[repeats[others[repeats]]]
        if len(telling) < max(1, _FEWEST_REPEATS * others.sum()):
            continue
        first, again = rows[repeats], rows[repeats + 1]
        glance = slice(None, None, 1 + len(first) // _GLANCE)
        effects = np.flatnonzero((lower[first[glance]] == lower[again[glance]]).all(axis=0))
        effects = effects[effects != cause]
        effects = effects[(lower[:, effects][first] == lower[:, effects][again]).all(axis=0)]
        # The chance that each repeat agrees, among the rows where the cause has a value.
        for effect in effects:
            shares = np.bincount(lower[rows, effect])[lower[telling, effect]] / len(rows)
            if -np.log(shares).sum() > sample.bar:
                yield sample.together(_FOLLOWS, effect, cause)

    distinct = (filled / equal).sum(axis=0)
    graded = sample.measured & (distinct > 5)
    # Gaps in only one of the two weaken the correlation.
    likely = np.abs(sample.correlations) > np.minimum.outer(*[filled.mean(axis=0)] * 2) ** 4 - 0.05
    for a, b in np.argwhere(np.triu(likely, 1) & graded & graded[:, None]):
        pairs = np.unique(lower[:, a].astype(int) * len(sample) + lower[:, b], return_index=True)[1]
        pairs = pairs[filled[pairs, a] & filled[pairs, b]]
        steps = np.diff(lower[pairs, b])[np.diff(lower[pairs, a]) > 0]
        rises = (np.diff(lower[pairs, b]) >= 0).all() or (steps <= 0).all()
        if rises and math.lgamma(1 + np.count_nonzero(steps)) > sample.bar:
            yield sample.together(_FOLLOWS, *((a, b) if distinct[a] < distinct[b] else (b, a)))
