"""The DeepSMOTE baseline."""

import numpy as np
from torch import Tensor

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.oversamplers import smote
from smotecls_core.generative.points import Draw, Points

# At equal weights, a decoded row would land half-way to its class's mean.
_PENALTY_WEIGHT = 0.1


class DeepSMOTENetwork(Autoencoder):
    def loss(self, batches: Batches) -> Tensor:
        rows, _ = batches.mixed(self.batch_size)
        classmates = batches.of_one_class(self.batch_size // 2)
        penalty = self.reconstruction(self.encode(classmates).roll(1, dims=0), classmates)
        return self.reconstruction(self.encode(rows), rows) + _PENALTY_WEIGHT * penalty

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        draw = smote(points, code, rng)
        return lambda count: self.decode(draw(count))
