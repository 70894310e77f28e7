"""The conditional VAE baseline."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.points import Draw, Points


class CVAENetwork(Autoencoder):
    def build(self, generator: torch.Generator, conditions: int = 0) -> None:
        super().build(generator, conditions=self.data_shape.classes)

    def loss(self, batches: Batches) -> Tensor:
        rows, codes = batches.mixed(self.batch_size)
        labels = functional.one_hot(codes, self.data_shape.classes)
        latent, kl = self.sample(torch.cat([rows, labels], dim=1), batches.generator)
        error = self.reconstruction(torch.cat([latent, labels], dim=1), rows)
        return error + kl / self.data_shape.columns

    def encode(self, rows: Tensor) -> Tensor:
        """Rows are placed without their labels, so every class counts equally."""
        classes = self.data_shape.classes
        return super().encode(functional.pad(rows, (0, classes), value=1 / classes))

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        label = np.arange(self.data_shape.classes) == code

        def draw(count: int) -> np.ndarray:
            prior = rng.standard_normal((count, self.latent_size))
            return self.decode(np.hstack([prior, np.tile(label, (count, 1))]))

        return draw
