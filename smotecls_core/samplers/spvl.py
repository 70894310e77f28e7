"""SPVL as an imbalanced-learn sampler."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.utils._param_validation import StrOptions

from smotecls_core.dataset import Dataset
from smotecls_core.generative.layout import Layout
from smotecls_core.generative.oversamplers import OVERSAMPLERS
from smotecls_core.generative.spaces import Space
from smotecls_core.generative.spvl import SPVLNetwork
from smotecls_core.samplers.generative import GenerativeSampler


class SPVL(GenerativeSampler):
    """Oversample in a VAE's latent space, keeping each class's covariance, and decode the draws.

    Parameters
    ----------
    image_shape : (height, width) or (height, width, channels), if each row holds an image's pixels.
    latent_oversampler : "mspo", or for comparison "smote", "adasyn", "random" or "borderline".
        With "none" no rows are added.

    The other parameters are those of `GenerativeSampler`.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = GenerativeSampler._parameter_constraints | {
        "image_shape": [tuple, list, None],
        "latent_oversampler": [StrOptions(set(OVERSAMPLERS))],
    }

    def __init__(
        self,
        *,
        sampling_strategy: Any = "auto",
        image_shape: Sequence[int] | None = None,
        latent_oversampler: str = "mspo",
        roles: Mapping[Any, str] | None = None,
        steps: int | None = None,
        device: str = "cpu",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        super().__init__(
            sampling_strategy=sampling_strategy,
            roles=roles,
            steps=steps,
            device=device,
            random_state=random_state,
        )
        self.image_shape = image_shape
        self.latent_oversampler = latent_oversampler

    def _space(self, dataset: Dataset) -> Space:
        return Space.of(dataset, self.image_shape)

    def _network(self, layout: Layout, generator: torch.Generator) -> SPVLNetwork:
        return SPVLNetwork(layout, generator, self.latent_oversampler)
