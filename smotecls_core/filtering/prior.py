"""The customised prior: a Gaussian component for each group."""

from dataclasses import dataclass

import numpy as np

from smotecls_core.filtering.settings import ModelSettings, PriorLayout

# Centres in `Group` order: easy majority, hard majority, easy minority, hard minority.
LAYOUTS: dict[PriorLayout, tuple[tuple[float, float], ...]] = {
    "default": ((-1, 1), (1, 1), (1, -1), (-1, -1)),
    "classes_close": ((-2, 1), (2, 1), (2, -1), (-2, -1)),
    "aligned": ((-1, 1), (1, 1), (-1, -1), (1, -1)),
    "merged": ((1, 1), (1, 1), (-1, -1), (-1, -1)),
}
_VARIANCE = 0.1
_WIDE_TABLE_COLUMNS = 90


@dataclass(frozen=True, eq=False)
class Prior:
    centres: np.ndarray  # components × latent axes
    variance: float
    component_of: np.ndarray  # the component of each `Group`
    conditional: bool = False  # a plain conditional VAE: the class goes to the decoder instead

    @classmethod
    def of(cls, settings: ModelSettings, size: int) -> "Prior":
        by_class = np.array([0, 0, 1, 1])
        if settings.ablation == "no_disentanglement":
            return cls(np.zeros((2, size)), 1.0, by_class, conditional=True)
        if settings.ablation == "no_difficulty":
            plane, component_of = LAYOUTS["merged"][::2], by_class
        else:
            plane = LAYOUTS[settings.prior] if isinstance(settings.prior, str) else settings.prior
            component_of = np.arange(4)
        centres = np.pad(np.array(plane, dtype=float), ((0, 0), (0, size - 2)))
        return cls(centres, _VARIANCE, component_of)

    def fitted(self, points: np.ndarray, group: int) -> np.ndarray:
        """A group's points, moved and stretched to the size of its component.

        A KDE with Scott's bandwidth ranks them as before, so only the picture changes.
        """
        centred = points - points.mean(axis=0, dtype=np.float64)
        variances, axes = np.linalg.eigh(centred.T @ centred / len(points))
        stretch = np.sqrt(self.variance / 2 / np.maximum(variances, 1e-4 * variances.max() + 1e-12))
        return self.centres[self.component_of[group]] + centred @ (axes * stretch) @ axes.T


def published_latent_size(columns: int) -> int:
    return 4 if columns > _WIDE_TABLE_COLUMNS else 2
