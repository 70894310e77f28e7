"""What DFBS and DDHS share: a loss that gathers each class, and rows mixed from real ones."""

import numpy as np
from scipy.spatial.distance import cdist
from torch import Tensor
from torch.nn import functional

from smotecls_core.generative.autoencoder import Autoencoder
from smotecls_core.generative.points import Draw, Points
from smotecls_core.generative.rejection import with_rejection


def centre_loss(latent: Tensor, codes: Tensor) -> Tensor:
    """Spread around the class centres as a share of all spread, which shrinking cannot lower."""
    members = functional.one_hot(codes).to(latent.dtype)
    centres = members.T @ latent / members.sum(dim=0).clamp(min=1)[:, None]
    return functional.mse_loss(latent, members @ centres) / (latent.var(dim=0).mean() + 1e-6)


def mixed_rows(
    network: Autoencoder, donors: np.ndarray, points: Points, code: int, rng: np.random.Generator
) -> Draw:
    """Rows that take each feature from a random donor, and lie nearest their own class's centre."""
    sources, classes = network.data_shape.sources, np.unique(points.codes)
    centres = np.stack([points.of_class(other).mean(axis=0) for other in classes])

    def propose(count: int) -> np.ndarray:
        picks = rng.integers(len(donors), size=(count, sources.max() + 1))
        return np.take_along_axis(donors, picks[:, sources], axis=0)

    def misfit(rows: np.ndarray) -> np.ndarray:
        distances = cdist(network.embed(rows), centres)
        to_others = distances[:, classes != code].min(axis=1, initial=np.inf)
        return distances[:, classes == code][:, 0] - to_others

    return with_rejection(propose, misfit)
