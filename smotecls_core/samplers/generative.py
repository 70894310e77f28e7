"""What the samplers that decode new rows from a network share."""

from collections.abc import Mapping
from contextlib import nullcontext
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.utils._param_validation import Interval

from smotecls_core.dataset import Dataset
from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.batches import Batches
from smotecls_core.generative.devices import generator_on
from smotecls_core.generative.layout import Layout
from smotecls_core.generative.model import GenerativeModel
from smotecls_core.generative.points import Points
from smotecls_core.generative.spaces import Space
from smotecls_core.latent.training import one_torch_thread
from smotecls_core.progress import SILENT, Progress
from smotecls_core.resampling import Resampling
from smotecls_core.samplers.base import TableSampler
from smotecls_core.strategy import rows_to_add


class GenerativeSampler(TableSampler):
    """Subclasses name their network.

    Parameters
    ----------
    sampling_strategy : as in imbalanced-learn. A float is the ratio ρ.
    roles : the roles of any columns whose guessed role is wrong.
    steps : training steps. The default does not grow with the table.
    device : where torch trains, such as "cuda".
    random_state : on the CPU, the same seed gives the same rows.
    """

    _network_type: ClassVar[type[Autoencoder]]
    _parameter_constraints: ClassVar[dict[str, Any]] = TableSampler._parameter_constraints | {
        "steps": [Interval(Integral, 1, None, closed="left"), None],
        "device": [str, torch.device],
    }

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        roles: Mapping[Any, str] | None = None,
        steps: int | None = None,
        device: str = "cpu",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.roles = roles
        self.steps = steps
        self.device = device
        self.random_state = random_state

    def learn(self, dataset: Dataset, seed: int, progress: Progress = SILENT) -> GenerativeModel:
        """Train the network. The model can then resample to any targets."""
        self._validate_params()
        generator = generator_on(self.device, seed)
        space = self._space(dataset)
        network = self._network(space.layout, generator)
        batches = Batches(space.matrix, dataset.codes, generator)
        steps = self.steps or network.default_steps
        with nullcontext() if space.layout.image_shape else one_torch_thread():
            losses = network.fit(batches, steps, progress.part(0, 0.95))
        points = Points(network.embed(space.matrix, progress.part(0.95, 1)), dataset.codes)
        return GenerativeModel(dataset, space, network, losses, points)

    def resample(
        self, dataset: Dataset, targets: dict[int, int], seed: int, progress: Progress = SILENT
    ) -> Resampling:
        rows_to_add(dataset, targets)  # refuses a one-row class before the wait, not after it
        model = self.learn(dataset, seed, progress.part(0, 0.85))
        return model.resample(targets, seed, progress.part(0.85, 1))

    def _space(self, dataset: Dataset) -> Space:
        return Space.of(dataset)

    def _network(self, layout: Layout, generator: torch.Generator) -> Autoencoder:
        return self._network_type(layout, generator)
