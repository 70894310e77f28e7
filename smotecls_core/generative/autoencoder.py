"""The encoder and decoder that every method here is built on."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from smotecls_core.generative.batches import Batches
from smotecls_core.generative.oversamplers import OVERSAMPLERS
from smotecls_core.generative.points import Draw, Points
from smotecls_core.generative.shape import DataShape, LatentOversampler
from smotecls_core.numerics.networks import draw, gaussian_kl, mlp
from smotecls_core.numerics.training import train
from smotecls_core.progress import SILENT, Progress

_CELLS_AT_ONCE = 2**18


class Autoencoder(nn.Module, ABC):
    """A method is a subclass with a `loss` and a `drawer`."""

    default_steps = 500
    batch_size = 128
    learning_rate = 0.005
    latent_size = 16
    hidden_size = 64
    adds_rows = True

    encoder: nn.Module
    decoder: nn.Module

    def __init__(
        self, data_shape: DataShape, generator: torch.Generator, oversampler: LatentOversampler
    ) -> None:
        super().__init__()
        self.data_shape, self.oversampler = data_shape, OVERSAMPLERS[oversampler]
        self.latent_size = min(self.latent_size, max(2, data_shape.columns))
        self.build(generator)

    def build(self, generator: torch.Generator, conditions: int = 0) -> None:
        """Make the layers. Both halves take `conditions` more inputs."""
        columns, hidden = self.data_shape.columns, [self.hidden_size] * 2
        self.encoder = mlp([columns + conditions, *hidden, 2 * self.latent_size], generator)
        self.decoder = mlp([self.latent_size + conditions, *hidden, columns], generator)

    @property
    def rows_at_once(self) -> int:
        """Enough rows to be efficient, and few enough to cancel between them."""
        return max(8, min(4096, _CELLS_AT_ONCE // self.data_shape.columns))

    @abstractmethod
    def loss(self, batches: Batches) -> Tensor:
        """The loss of one training step."""

    @abstractmethod
    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        """Draws new rows of a class, given its `own` real rows and every class's `points`."""

    def removed(self, points: Points, code: int, rng: np.random.Generator) -> np.ndarray:
        """Which rows to drop from the largest class, whose code this is."""
        return np.empty(0, dtype=np.intp)

    def fit(self, batches: Batches, steps: int, progress: Progress) -> np.ndarray:
        """Train, and return each step's loss."""
        return train(
            self,
            lambda _: self.loss(batches),
            steps=steps,
            learning_rate=self.learning_rate,
            progress=progress,
        )

    def encode(self, rows: Tensor) -> Tensor:
        """Latent positions: the means, for a variational encoder."""
        return self.encoder(rows)[:, : self.latent_size]

    def sample(self, inputs: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
        """A draw from each row's posterior, and the mean KL to the standard normal prior."""
        mean, log_variance = self.encoder(inputs).chunk(2, dim=1)
        log_variance = log_variance.clamp(max=8.0)  # an outlier must not overflow the exponential
        return draw(mean, log_variance, generator), gaussian_kl(mean, log_variance).mean()

    def reconstruction(self, latent: Tensor, rows: Tensor) -> Tensor:
        """Mean squared error per cell."""
        return functional.mse_loss(self.decoder(latent), rows)

    def embed(self, matrix: np.ndarray, progress: Progress = SILENT) -> np.ndarray:
        return self.run(self.encode, matrix, progress)

    def decode(self, latent: np.ndarray) -> np.ndarray:
        return self.run(self.decoder, latent)

    def run(
        self, layers: Callable[[Tensor], Tensor], inputs: np.ndarray, progress: Progress = SILENT
    ) -> np.ndarray:
        """Apply part of the network to an array, a piece at a time."""
        device = next(self.parameters()).device
        piece = self.rows_at_once
        outputs = []
        for start in range(0, max(1, len(inputs)), piece):
            progress(start / max(1, len(inputs)), "Placing the rows")
            rows = torch.tensor(inputs[start : start + piece], dtype=torch.float32, device=device)
            with torch.no_grad():
                outputs.append(layers(rows).cpu().numpy())
        return np.concatenate(outputs)
