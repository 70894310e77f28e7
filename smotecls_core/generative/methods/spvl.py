"""SPVL's networks and their alternating training (the paper's Algorithm 1)."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from smotecls_core.generative.augmentation import jitter, neighbour_gap, warp
from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.convolution import ImageDecoder, ImageEncoder
from smotecls_core.generative.points import Draw, Points, representatives
from smotecls_core.generative.shape import DataShape, LatentOversampler
from smotecls_core.numerics.networks import mlp
from smotecls_core.numerics.training import train
from smotecls_core.progress import Progress


@dataclass(frozen=True)
class Regimen:
    steps: int
    batch_size: int
    learning_rate: float
    weight_decay: float
    latent_size: int
    reconstruction_weight: float
    kl_weight: float
    balance: float  # of the encoder's batches, as in `Batches.mixed`
    margin: float  # per unit of a class's log rarity
    smoothing: float  # of the labels
    augmentation: float  # noise in neighbour gaps for tables, and `warp`'s strength for images


TABLES = Regimen(
    steps=400,
    batch_size=128,
    learning_rate=0.005,
    weight_decay=1.0,
    latent_size=16,
    reconstruction_weight=5.0,
    kl_weight=0.01,
    balance=1.0,
    margin=0.5,
    smoothing=0.1,
    augmentation=3.0,
)
IMAGES = Regimen(
    steps=1200,
    batch_size=64,
    learning_rate=0.003,
    weight_decay=0.05,
    latent_size=32,
    reconstruction_weight=20.0,
    kl_weight=0.01,
    balance=1.0,
    margin=0.5,
    smoothing=0.1,
    augmentation=0.1,
)

_STEPS_PER_ROUND = 80
_MOST_ROUNDS = 5
_CLASSIFIER_STEPS = 50
_CLASSIFIER_BATCH = 256
_CLASSIFIER_WIDTH = 64
_CLASSIFIER_RATE = 0.005
# Smoothed labels bound the scores, so an unbounded margin would give every row to a rare class.
_MOST_RARITY = 20.0


class SPVLNetwork(Autoencoder):
    """A VAE, and an MLP that classifies its latent positions."""

    hidden_size = 128

    def __init__(
        self, data_shape: DataShape, generator: torch.Generator, oversampler: LatentOversampler
    ) -> None:
        regimen = IMAGES if data_shape.image_shape else TABLES
        self.latent_size = regimen.latent_size
        super().__init__(data_shape, generator, oversampler)
        self.regimen, self.default_steps = regimen, regimen.steps
        self.adds_rows = self.oversampler is not None
        self.classifier = mlp([self.latent_size, _CLASSIFIER_WIDTH, data_shape.classes], generator)
        self.noise = torch.zeros((), dtype=torch.float32)

    def build(self, generator: torch.Generator, conditions: int = 0) -> None:
        if shape := self.data_shape.image_shape:
            self.encoder = ImageEncoder(shape, 2 * self.latent_size, generator)
            self.decoder = ImageDecoder(shape, self.latent_size, generator)
        else:
            super().build(generator, conditions)

    def loss(self, batches: Batches) -> Tensor:
        """Equations 3 and 5. The classifier is fixed here, but its gradient shapes the encoder."""
        regimen, generator = self.regimen, batches.generator
        rows, codes = batches.mixed(regimen.batch_size, regimen.balance)
        if shape := self.data_shape.image_shape:
            rows = warp(rows, shape, regimen.augmentation, generator)
            latent, kl = self.sample(rows, generator)
            to_decode = latent
        else:
            latent, kl = self.sample(jitter(rows, self.noise, generator), generator)
            # A decoder that learned from noisy rows would pull its output toward the mean.
            rows = rows[: len(rows) // 2]
            to_decode, _ = self.sample(rows, generator)
        return (
            regimen.reconstruction_weight * self.reconstruction(to_decode, rows)
            + regimen.kl_weight * kl
            + self._classification(latent, codes)
        )

    def drawer(self, own: np.ndarray, points: Points, code: int, rng: np.random.Generator) -> Draw:
        assert self.oversampler is not None
        draw = self.oversampler(points, code, rng)
        return lambda count: self.decode(draw(count))

    def fit(self, batches: Batches, steps: int, progress: Progress) -> np.ndarray:
        """Rounds of VAE steps, each followed by oversampling and the classifier's steps."""
        rng = np.random.default_rng(batches.generator.initial_seed())
        if not self.data_shape.image_shape:
            noise = self.regimen.augmentation * neighbour_gap(batches.matrix, rng)
            self.noise = torch.tensor(noise, dtype=torch.float32, device=batches.generator.device)
        round_length = max(_STEPS_PER_ROUND, math.ceil(steps / _MOST_ROUNDS))
        rounds = progress.part(0, 0.95)

        def loss_at(step: int) -> Tensor:
            if step and step % round_length == 0:
                self._fit_classifier(batches, rng, rounds.part(step / steps, step / steps))
                self.train()
            return self.loss(batches)

        losses = train(
            nn.ModuleList([self.encoder, self.decoder]),
            loss_at,
            steps=steps,
            learning_rate=self.regimen.learning_rate,
            weight_decay=self.regimen.weight_decay,
            progress=rounds,
        )
        self._fit_classifier(batches, rng, progress.part(0.95, 1))
        return losses

    def probabilities(self, matrix: np.ndarray) -> np.ndarray:
        """A row per row and a column per class."""
        return self.run(lambda rows: self.classifier(self.encode(rows)).softmax(dim=1), matrix)

    def _fit_classifier(self, real: Batches, rng: np.random.Generator, progress: Progress) -> None:
        self.eval()
        known = representatives(real.codes, rng)
        points = Points(self.embed(real.matrix[known], progress.part(0, 0.4)), real.codes[known])
        points = self._balanced(points, rng, progress.part(0.4, 0.8))
        batches = Batches(points.latent, points.codes, real.generator)
        margins = self._margins(real.sizes)
        train(
            self.classifier,
            lambda _: self._classification(*batches.mixed(_CLASSIFIER_BATCH), margins),
            steps=_CLASSIFIER_STEPS,
            learning_rate=_CLASSIFIER_RATE,
            progress=progress.part(0.8, 1),
        )

    def _balanced(self, points: Points, rng: np.random.Generator, progress: Progress) -> Points:
        if self.oversampler is None:
            return points
        sizes = np.bincount(points.codes)
        lacking = np.where(sizes > 0, sizes.max() - sizes, 0)
        latent = [points.latent]
        for code in np.flatnonzero(lacking).tolist():
            progress(code / len(sizes), "Oversampling the latent space")
            latent.append(self.oversampler(points, code, rng)(lacking[code]))
        codes = np.concatenate([points.codes, np.repeat(np.arange(len(sizes)), lacking)])
        return Points(np.concatenate(latent), codes)

    def _classification(
        self, latent: Tensor, codes: Tensor, margins: Tensor | float = 0.0
    ) -> Tensor:
        scores = self.classifier(latent) - margins
        return functional.cross_entropy(scores, codes, label_smoothing=self.regimen.smoothing)

    def _margins(self, sizes: Tensor) -> Tensor:
        """How far each class must win: a rare one's unseen rows stray further than its known."""
        sizes = functional.pad(sizes.float(), (0, self.data_shape.classes - len(sizes)))
        rarity = (sizes.max() / sizes).clamp(max=_MOST_RARITY)
        return self.regimen.margin * rarity.log() * (sizes > 0)
