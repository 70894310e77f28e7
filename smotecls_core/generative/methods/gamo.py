"""GAMO: generative adversarial minority oversampling (Mullick, Datta and Das, 2019)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.points import Draw, Points
from smotecls_core.numerics.networks import mlp
from smotecls_core.progress import Progress

_MOST_MIXED_ROWS = 1_000  # per class


class GAMONetwork(Autoencoder):
    """The decoder is the generator's shared part, and the encoder the classifier's first layers."""

    def build(self, generator: torch.Generator, conditions: int = 0) -> None:
        columns, classes, width = self.data_shape.columns, self.data_shape.classes, self.hidden_size
        self.encoder = mlp([columns, width, self.latent_size], generator)
        self.classifier = nn.Sequential(self.encoder, mlp([self.latent_size, classes], generator))
        self.discriminator = mlp([columns + classes, width, width, 1], generator)
        self.decoder = mlp([self.latent_size + classes, width, width], generator)

    def fit(self, batches: Batches, steps: int, progress: Progress) -> np.ndarray:
        generator = batches.generator
        rng = np.random.default_rng(generator.initial_seed())
        self.real, self.mixers = {}, nn.ModuleDict()
        for code in np.unique(batches.codes).tolist():
            rows = rng.permutation(np.flatnonzero(batches.codes == code))[:_MOST_MIXED_ROWS]
            self.real[code] = torch.tensor(batches.matrix[rows], device=generator.device)
            self.mixers[str(code)] = mlp([self.hidden_size, len(rows)], generator)
        return super().fit(batches, steps, progress)

    def loss(self, batches: Batches) -> Tensor:
        """All three players' losses. Each reaches only its own player's weights."""
        rows, codes = batches.mixed(self.batch_size)
        # A class gets as many mixtures as it lacks rows, so the classifier sees equal classes.
        sizes = batches.sizes.float()
        lacking = (sizes.max() - sizes) * (sizes > 0)
        chances = lacking + 1e-6 * sizes
        wanted = torch.multinomial(chances, self.batch_size, True, generator=batches.generator)
        wanted = wanted.sort().values
        noise = rows.new_empty(len(wanted), self.latent_size).normal_(generator=batches.generator)
        mixed = torch.cat([self._mix(noise[wanted == c], c) for c in wanted.unique().tolist()])
        fixed, labels = mixed.detach(), functional.one_hot(wanted, self.data_shape.classes)

        share = lacking.sum() / (lacking + sizes).sum()
        classifier = (1 - share) * functional.cross_entropy(self.classifier(rows), codes)
        classifier += share * functional.cross_entropy(self.classifier(fixed), wanted)
        real, fake = (
            self.discriminator(torch.cat([part, labels], dim=1))
            for part in (batches.members(wanted), fixed)
        )
        discriminator = (functional.softplus(-real) + functional.softplus(fake)).mean()
        own_chance = (_frozen(self.classifier, mixed).softmax(dim=1) * labels).sum(dim=1)
        realism = _frozen(self.discriminator, torch.cat([mixed, labels], dim=1))
        generator = (functional.softplus(-realism)[:, 0] - torch.log(1.001 - own_chance)).mean()
        return classifier + discriminator + generator

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        return lambda count: self.run(
            lambda noise: self._mix(noise, code), rng.standard_normal((count, self.latent_size))
        )

    def _mix(self, noise: Tensor, code: int) -> Tensor:
        """Convex mixtures of the class's real rows."""
        label = noise.new_zeros(len(noise), self.data_shape.classes)
        label[:, code] = 1
        hidden = self.decoder(torch.cat([noise, label], dim=1))
        hidden = functional.layer_norm(hidden, hidden.shape[1:])
        return self.mixers[str(code)](hidden).softmax(dim=1) @ self.real[code]


def _frozen(network: nn.Module, rows: Tensor) -> Tensor:
    """The network's output, with a gradient for the rows and none for its weights."""
    weights = {name: weight.detach() for name, weight in network.named_parameters()}
    return torch.func.functional_call(network, weights, rows)
