"""Pictures of what a generative method drew."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import Role
from smotecls_core.views.dataspace import project

LATENT_ROWS = 2_000
_RAREST_ROWS = 30
_IMAGES_ACROSS, _IMAGES_DOWN = 16, 12
_IMAGE_PIXELS = 48


@dataclass(frozen=True, eq=False)
class LatentPicture:
    points: np.ndarray
    codes: np.ndarray
    new: np.ndarray

    @classmethod
    def of(
        cls, resampling: Resampling, embed: Callable[[Features], np.ndarray], seed: int
    ) -> "LatentPicture":
        """Real and new rows are thinned alike, so that the picture keeps their proportions."""
        dataset, rng = resampling.dataset, np.random.default_rng(seed)
        chance = LATENT_ROWS / len(dataset)
        floor = _RAREST_ROWS / dataset.sizes[dataset.codes]
        real = np.flatnonzero(rng.random(len(dataset)) < np.maximum(chance, floor))
        new = np.flatnonzero(rng.random(len(resampling.weight)) < chance)
        parts = [dataset.features.take(real), resampling.new.take(new)]
        latent = np.vstack([embed(part) for part in parts if len(part)])
        codes = np.concatenate([dataset.codes[real], resampling.new_codes[new]])
        return cls(project(latent, "PCA", seed), codes, np.arange(len(codes)) >= len(real))


def image_lines(resampling: Resampling, shape: tuple[int, ...]) -> dict[int, np.ndarray]:
    """For each class code, a line of its new images as one picture, with values from 0 to 1."""
    codes = resampling.new_codes
    shown = np.unique(codes)[:_IMAGES_DOWN].tolist()
    lines = [
        np.resize(np.flatnonzero(codes == code)[:_IMAGES_ACROSS], _IMAGES_ACROSS) for code in shown
    ]
    rows = resampling.new.take(np.concatenate(lines))
    columns = [name for name, role in rows.roles.items() if role != Role.CARRIED]
    pixels = np.nan_to_num(np.column_stack([rows.values(name).astype(float) for name in columns]))
    pixels = (pixels - pixels.min()) / (np.ptp(pixels) or 1)
    height, width = shape[:2]
    grid = pixels.reshape(len(lines), _IMAGES_ACROSS, height, width, -1).swapaxes(1, 2)
    grid = grid.reshape(len(lines) * height, _IMAGES_ACROSS * width, -1)
    zoom = math.ceil(_IMAGE_PIXELS / width)
    grid = grid.repeat(zoom, axis=0).repeat(zoom, axis=1)
    grid = grid if grid.shape[2] == 3 else grid.mean(axis=2)
    return dict(zip(shown, np.split(grid, len(shown)), strict=True))
