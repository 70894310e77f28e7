"""The latent oversamplers of the SPVL paper's Table 3.

imbalanced-learn's ADASYN and Borderline-SMOTE miss the count asked for, or draw nothing, once
the classes are well apart, which is the usual state of a trained latent space.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from smotecls_core.generative.mspo import mspo
from smotecls_core.generative.points import Draw, Points
from smotecls_core.generative.shape import LatentOversampler
from smotecls_core.synthesis.parents import Pairs, border_weights

_NEIGHBOURS = 5


def repeat(points: Points, code: int, rng: np.random.Generator) -> Draw:
    own = points.of_class(code)
    return lambda count: rng.choice(own, count)


def smote(points: Points, code: int, rng: np.random.Generator, kind: str = "smote") -> Draw:
    own = points.of_class(code)
    weights = border_weights(kind, points.latent, points.codes == code)
    pairs = Pairs.among(own, _NEIGHBOURS, weights)

    def draw(count: int) -> np.ndarray:
        start, end = own[pairs.draw(count, rng)]
        return start + rng.random((count, 1), np.float32) * (end - start)

    return draw


OVERSAMPLERS: dict[LatentOversampler, Callable[..., Draw] | None] = {
    "mspo": mspo,
    "smote": smote,
    "adasyn": partial(smote, kind="adasyn"),
    "random": repeat,
    "borderline": partial(smote, kind="borderline"),
    "none": None,
}
