"""Step 3: a VAE whose encoder gives one diagonal Gaussian per prior component."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from smotecls_core.filtering.prior import Prior
from smotecls_core.numerics.networks import draw, gaussian_kl, mlp, seeded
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
        self.shortcut: nn.Linear | None = None

    @torch.no_grad()
    def start_from(self, projections: Sequence[tuple[np.ndarray, np.ndarray]]) -> None:
        """Add a linear path, so that each component starts as the given (mean, axes)."""
        weight = np.vstack([axes for _, axes in projections])
        bias = np.concatenate([-axes @ mean for mean, axes in projections])
        self.shortcut = seeded(nn.Linear, self.generator, *weight.T.shape).requires_grad_(False)
        self.shortcut.weight.copy_(torch.from_numpy(weight))
        self.shortcut.bias.copy_(torch.from_numpy(bias))
        for parameter in self.encoder[-1].parameters():
            parameter.zero_()

    def encode(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """Means and log variances, each rows × components × latent axes."""
        offset, log_variance = self.encoder(rows).view(len(rows), -1, 2, self.size).unbind(2)
        if self.shortcut is not None:
            offset = offset + self.shortcut(rows).view_as(offset)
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
        penalty: Callable[[int, Tensor, Tensor], Tensor] | None = None,
    ) -> np.ndarray:
        """Train on `batches` (steps × row numbers) and return the loss of each step.

        `penalty` adds to the loss, given the step, its rows and their offsets from their centres.
        """
        batch_weights = torch.from_numpy(weights[batches].astype(np.float32))
        drawn = torch.multinomial(batch_weights.flatten(0, 1), 1, generator=self.generator)
        drawn = drawn.view(*batches.shape, 1, 1).expand(-1, -1, -1, self.size)

        flags = torch.from_numpy(np.isin(matrix[batches[:8].ravel()], (0, 1)).all(axis=0))

        def loss_at(step: int) -> Tensor:
            rows = torch.from_numpy(matrix[batches[step]])
            mean, log_variance = self.encode(rows)
            component = drawn[step]
            z = draw(mean.gather(1, component), log_variance.gather(1, component), self.generator)
            if self.prior.conditional:
                z = torch.cat([z, component[..., :1]], dim=2)
            decoded = self.decoder(z.squeeze(1))
            error = (decoded - rows).abs()
            if flags.any():
                # Under L1 a decoder gives each flag its commoner value, whatever the code.
                error = torch.where(flags, nn.functional.softplus(decoded) - decoded * rows, error)
            kl = self.kl_bound(mean, log_variance, batch_weights[step])
            loss = (error.sum() + beta * kl) / len(z)
            if penalty is None:
                return loss
            return loss + penalty(step, rows, (mean - self.centres).gather(1, component).squeeze(1))

        return train(
            self, loss_at, steps=len(batches), learning_rate=learning_rate, progress=progress
        )

    def means(self, matrix: np.ndarray, components: np.ndarray) -> np.ndarray:
        """Each row's mean under its given component."""

        @torch.no_grad()
        def of_batch(rows: np.ndarray) -> np.ndarray:
            means = self.encode(torch.from_numpy(matrix[rows]))[0].numpy()
            return means[np.arange(len(rows)), components[rows]]

        return in_batches(of_batch, np.arange(len(matrix)), _ENCODED_ROWS)
