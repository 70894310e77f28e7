"""The latent oversamplers of the SPVL paper's Table 3.

imbalanced-learn's ADASYN and Borderline-SMOTE miss the count asked for, or draw nothing, once
the classes are well apart, which is the usual state of a trained latent space.
"""

from collections.abc import Callable

import numpy as np

from smotecls_core.generative.mspo import mspo
from smotecls_core.generative.points import Draw, Points
from smotecls_core.latent.neighbours import nearest

Oversampler = Callable[[Points, int, np.random.Generator], Draw]

_NEIGHBOURS = 5
_BORDER_NEIGHBOURS = 10


def repeat(points: Points, code: int, rng: np.random.Generator) -> Draw:
    own = points.of_class(code)
    return lambda count: rng.choice(own, count)


def smote(points: Points, code: int, rng: np.random.Generator) -> Draw:
    return _interpolation(points.of_class(code), None, rng)


def adasyn(points: Points, code: int, rng: np.random.Generator) -> Draw:
    return _interpolation(points.of_class(code), _foreign_share(points, code, _NEIGHBOURS), rng)


def borderline(points: Points, code: int, rng: np.random.Generator) -> Draw:
    foreign = _foreign_share(points, code, _BORDER_NEIGHBOURS)
    return _interpolation(points.of_class(code), (foreign >= 0.5) & (foreign < 1), rng)


OVERSAMPLERS: dict[str, Oversampler | None] = {
    "mspo": mspo,
    "smote": smote,
    "adasyn": adasyn,
    "random": repeat,
    "borderline": borderline,
    "none": None,
}


def _foreign_share(points: Points, code: int, neighbours: int) -> np.ndarray:
    """For each point of the class, the share of its neighbours that belong to another."""
    around = nearest(points.latent, points.of_class(code), neighbours + 1)[:, 1:]
    return (points.codes[around] != code).mean(axis=1)


def _interpolation(own: np.ndarray, weights: np.ndarray | None, rng: np.random.Generator) -> Draw:
    """SMOTE from points chosen by weight, or evenly where no point has any."""
    chances = weights / weights.sum() if weights is not None and weights.any() else None
    around = nearest(own, own, _NEIGHBOURS + 1)[:, min(1, len(own) - 1) :]

    def draw(count: int) -> np.ndarray:
        starts = rng.choice(len(own), count, p=chances)
        ends = around[starts, rng.integers(around.shape[1], size=count)]
        return own[starts] + rng.random((count, 1), np.float32) * (own[ends] - own[starts])

    return draw
