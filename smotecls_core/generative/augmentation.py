"""Random changes to training rows, so that the encoder cannot memorise a rare class."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from smotecls_core.generative.convolution import as_images, as_rows
from smotecls_core.generative.shape import ImageShape
from smotecls_core.numerics.neighbours import nearest

_GAP_ROWS = 1000


def neighbour_gap(matrix: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """How far a typical row is from its nearest neighbour, per column.

    It is 0 for flags and category slots, whose one step any useful noise would drown.
    """
    rows = matrix[rng.permutation(len(matrix))[:_GAP_ROWS]]
    gaps = rows - rows[nearest(rows, rows, 2)[:, -1]]
    measured = rows.min(axis=0) < 0  # measured columns are centred, and the others lie in 0..1
    return np.median(np.sqrt(np.square(gaps).mean(axis=1))) * measured


def jitter(rows: Tensor, strength: Tensor, generator: torch.Generator) -> Tensor:
    """Add Gaussian noise with this standard deviation in each column."""
    return rows + strength * rows.new_empty(rows.shape).normal_(generator=generator)


def warp(rows: Tensor, shape: ImageShape, strength: float, generator: torch.Generator) -> Tensor:
    """Shift, turn, stretch and shear each image by up to this share of its half-width."""
    images = as_images(rows, shape)
    change = rows.new_empty(len(rows), 2, 3)
    change.uniform_(-strength, strength, generator=generator)
    maps = torch.eye(2, 3, dtype=rows.dtype, device=rows.device) + change
    grid = functional.affine_grid(maps, list(images.shape), align_corners=False)
    return as_rows(functional.grid_sample(images, grid, padding_mode="border", align_corners=False))
