"""The DFBS baseline (discriminative feature-based sampling)."""

import numpy as np
from torch import Tensor

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.methods.centres import centre_loss, mixed_rows
from smotecls_core.generative.points import Draw, Points


class DFBSNetwork(Autoencoder):
    def loss(self, batches: Batches) -> Tensor:
        rows, codes = batches.mixed(self.batch_size, balance=1.0)
        latent = self.encode(rows)
        return self.reconstruction(latent, rows) + centre_loss(latent, codes)

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        return mixed_rows(self, own, points, code, rng)
