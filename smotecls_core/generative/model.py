"""A trained network with its data set: slow to learn once, then quick to draw from."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.decoding import decode
from smotecls_core.generative.points import Points, representatives
from smotecls_core.generative.spaces import Space
from smotecls_core.numerics.training import one_torch_thread
from smotecls_core.progress import Progress
from smotecls_core.synthesis.children import Children, Originals
from smotecls_core.synthesis.links import Groups, Links
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import rows_to_add
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.datasets.dataset import Dataset


@dataclass(frozen=True, eq=False)
class GenerativeModel:
    """Nothing changes it after training, so threads can share it."""

    dataset: Dataset
    space: Space
    network: Autoencoder
    losses: np.ndarray
    points: Points  # of every row

    @classmethod
    def fit(
        cls,
        dataset: Dataset,
        space: Space,
        network: Autoencoder,
        steps: int | None,
        generator: torch.Generator,
        progress: Progress,
    ) -> "GenerativeModel":
        batches = Batches(space.matrix, dataset.codes, generator)
        with nullcontext() if space.data_shape.image_shape else one_torch_thread():
            losses = network.fit(batches, steps or network.default_steps, progress.part(0, 0.95))
        points = Points(network.embed(space.matrix, progress.part(0.95, 1)), dataset.codes)
        return cls(dataset, space, network, losses, points)

    @property
    def nbytes(self) -> int:
        """Roughly the memory that it holds, besides the data set's own cells."""
        weights = sum(parameter.nbytes for parameter in self.network.parameters())
        return weights + self.space.matrix.nbytes + self.points.latent.nbytes

    def embed(self, features: Features) -> np.ndarray:
        """Latent positions of real or new rows, a row per row."""
        return self.network.embed(self.space.encoder.transform(features))

    def resample(
        self, targets: dict[int, int], seed: int, links: Groups = (), unlinks: Groups = ()
    ) -> Resampling:
        """Bring each class code in `targets` up to that many rows."""
        space, codes, rng = self.space, self.dataset.codes, np.random.default_rng(seed)
        counts = rows_to_add(self.dataset, targets) if self.network.adds_rows else {}
        is_table = space.data_shape.image_shape is None
        linked = Links.of(space.features, links, unlinks, search=is_table and bool(counts))
        known, originals = representatives(codes, rng), Originals(linked)
        broods = [Children.none(linked)]
        for code, count in counts.items():
            rows = self._draw(count, code, known, rng)
            broods.append(decode(rows, space, np.flatnonzero(codes == code), originals, rng))
        largest = int(self.dataset.sizes.argmax())
        removed = np.empty(0, dtype=np.intp)
        if counts and largest not in targets:
            removed = self.network.removed(self.points, largest, rng)
        return Resampling.of(self.dataset, removed, Children.joined(broods), linked)

    def _draw(
        self, count: int, code: int, known: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        points = Points(self.points.latent[known], self.points.codes[known])
        own = self.space.matrix[known[points.codes == code]]
        draw = self.network.drawer(own, points, code, rng)
        piece = self.network.rows_at_once
        return np.vstack([draw(min(piece, count - start)) for start in range(0, count, piece)])
