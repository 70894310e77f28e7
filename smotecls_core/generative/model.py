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
from smotecls_core.numerics.neighbours import nearest
from smotecls_core.numerics.training import one_torch_thread
from smotecls_core.progress import SILENT, Progress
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
        self, targets: dict[int, int], seed: int, progress: Progress = SILENT
    ) -> Resampling:
        """Bring each class code in `targets` up to that many rows."""
        space, rng = self.space, np.random.default_rng(seed)
        counts = rows_to_add(self.dataset, targets) if self.network.adds_rows else {}
        known = representatives(self.dataset.codes, rng)
        rows = np.empty((sum(counts.values()), space.data_shape.columns), dtype=np.float32)
        parents = np.empty(len(rows), dtype=np.intp)
        start = 0
        for code, count in counts.items():
            part = slice(start, start + count)
            stretch = progress.part(part.start / len(rows), part.stop / len(rows))
            self._fill(rows[part], code, known, rng, stretch.part(0, 0.7))
            members = np.flatnonzero(self.dataset.codes == code)
            closest = nearest(space.matrix[members], rows[part], 1, stretch.part(0.7, 1))
            parents[part] = members[closest[:, 0]]
            start += count
        largest = int(self.dataset.sizes.argmax())
        removed = np.empty(0, dtype=np.intp)
        if counts and largest not in targets:
            removed = self.network.removed(self.points, largest, rng, progress.part(1, 1))
        new = decode(rows, space, parents, rng)
        return Resampling(self.dataset, removed, new, parents, parents, np.full(len(rows), np.nan))

    def _fill(
        self,
        rows: np.ndarray,
        code: int,
        known: np.ndarray,
        rng: np.random.Generator,
        progress: Progress,
    ) -> None:
        points = Points(self.points.latent[known], self.points.codes[known])
        own = self.space.matrix[known[points.codes == code]]
        draw = self.network.drawer(own, points, code, rng)
        piece = self.network.rows_at_once
        for start in range(0, len(rows), piece):
            progress(start / len(rows), "Drawing new rows")
            rows[start : start + piece] = draw(min(piece, len(rows) - start))
