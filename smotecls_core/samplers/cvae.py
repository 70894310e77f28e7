"""The conditional VAE baseline."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.points import Draw, Points
from smotecls_core.samplers.generative import GenerativeSampler


class _Network(Autoencoder):
    def build(self, generator: torch.Generator, conditions: int = 0) -> None:
        super().build(generator, conditions=self.layout.classes)

    def loss(self, batches: Batches) -> Tensor:
        rows, codes = batches.mixed(self.batch_size)
        labels = functional.one_hot(codes, self.layout.classes)
        latent, kl = self.sample(torch.cat([rows, labels], dim=1), batches.generator)
        error = self.reconstruction(torch.cat([latent, labels], dim=1), rows)
        return error + kl / self.layout.columns

    def encode(self, rows: Tensor) -> Tensor:
        """Rows are placed without their labels, so every class counts equally."""
        classes = self.layout.classes
        return super().encode(functional.pad(rows, (0, classes), value=1 / classes))

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        label = np.arange(self.layout.classes) == code

        def draw(count: int) -> np.ndarray:
            prior = rng.standard_normal((count, self.latent_size))
            return self.decode(np.hstack([prior, np.tile(label, (count, 1))]))

        return draw


class CVAE(GenerativeSampler):
    """Decode draws from the prior of a class-conditioned VAE, with the rare class's label."""

    _network_type = _Network
