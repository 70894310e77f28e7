"""Step 3: a VAE whose encoder gives one diagonal Gaussian per prior component."""

import numpy as np
import torch
from torch import Tensor, nn

from smotecls_core.filtering.prior import Prior
from smotecls_core.numerics.networks import draw, gaussian_kl, mlp
from smotecls_core.numerics.threads import in_batches
from smotecls_core.numerics.training import train
from smotecls_core.progress import Progress

_ENCODED_ROWS = 4_096


class MixtureVAE(nn.Module):
    def __init__(self, columns: int, prior: Prior, seed: int) -> None:
        super().__init__()
        self.prior = prior
        self.generator = torch.Generator().manual_seed(seed)
        self.centres = torch.tensor(prior.centres, dtype=torch.float32)
        components, size = prior.centres.shape
        hidden = [8 * size, 4 * size, 2 * size]
        widened = [components * width for width in [*hidden, 2 * size]]
        self.encoder = mlp([columns, *widened], self.generator)
        self.decoder = mlp([size + prior.conditional, *hidden[::-1], columns], self.generator)

    def encode(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Means and log variances, each rows × components × latent axes."""
        offset, log_variance = self.encoder(rows).view(len(rows), -1, 2, self.size).unbind(2)
        return self.centres + offset, log_variance.clamp(-20, 5)

    @property
    def size(self) -> int:
        return self.centres.shape[1]

    def kl_bound(self, mean: Tensor, log_variance: Tensor, weights: Tensor) -> Tensor:
        """Each component's KL to its prior, weighted, summed over the rows."""
        return (weights * gaussian_kl(mean, log_variance, self.centres, self.prior.variance)).sum()

    def fit(
        self,
        matrix: np.ndarray,
        weights: np.ndarray,
        batches: np.ndarray,
        *,
        beta: float,
        learning_rate: float,
        progress: Progress,
    ) -> np.ndarray:
        """Train on `batches` (steps × row numbers) and return the loss of each step."""
        batch_weights = torch.from_numpy(weights[batches].astype(np.float32))
        drawn = torch.multinomial(batch_weights.flatten(0, 1), 1, generator=self.generator)
        drawn = drawn.view(*batches.shape, 1, 1).expand(-1, -1, -1, self.size)

        def loss_at(step: int) -> Tensor:
            rows = torch.from_numpy(matrix[batches[step]])
            mean, log_variance = self.encode(rows)
            component = drawn[step]
            z = draw(mean.gather(1, component), log_variance.gather(1, component), self.generator)
            if self.prior.conditional:
                z = torch.cat([z, component[..., :1]], dim=2)
            error = nn.functional.l1_loss(self.decoder(z.squeeze(1)), rows, reduction="sum")
            return (error + beta * self.kl_bound(mean, log_variance, batch_weights[step])) / len(z)

        return train(
            self, loss_at, steps=len(batches), learning_rate=learning_rate, progress=progress
        )

    def means(self, matrix: np.ndarray) -> np.ndarray:
        """Rows × components × latent axes."""

        @torch.no_grad()
        def of_batch(rows: np.ndarray) -> np.ndarray:
            return self.encode(torch.tensor(rows))[0].numpy()

        return in_batches(of_batch, matrix, _ENCODED_ROWS)
