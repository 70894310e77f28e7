"""The DDHS baseline, a hybrid of over- and undersampling by latent density."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.densest import densest
from smotecls_core.generative.methods.centres import centre_loss, mixed_rows
from smotecls_core.generative.points import Draw, Points
from smotecls_core.numerics.networks import mlp

_DONOR_SHARE = 0.75
_MAJORITY_SHARE = 0.5


class DDHSNetwork(Autoencoder):
    def build(self, generator: torch.Generator, conditions: int = 0) -> None:
        super().build(generator)
        self.classifier = mlp([self.latent_size, self.data_shape.classes], generator)

    def loss(self, batches: Batches) -> Tensor:
        rows, codes = batches.mixed(self.batch_size, balance=1.0)
        latent = self.encode(rows)
        classification = functional.cross_entropy(self.classifier(latent), codes)
        return self.reconstruction(latent, rows) + centre_loss(latent, codes) + classification

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        donors = own[densest(points.of_class(code), _DONOR_SHARE, rng)]
        return mixed_rows(self, donors, points, code, rng)

    def removed(self, points: Points, code: int, rng: np.random.Generator) -> np.ndarray:
        kept = densest(points.of_class(code), _MAJORITY_SHARE, rng)
        return np.delete(np.flatnonzero(points.codes == code), kept)
