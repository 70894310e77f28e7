"""An encoder and a decoder for images that are stored as rows of pixels."""

import math

import torch
from torch import Tensor, nn

from smotecls_core.generative.shape import ImageShape
from smotecls_core.numerics.networks import mlp, seeded

_LARGEST_GRID = 8


def as_images(rows: Tensor, shape: ImageShape) -> Tensor:
    return rows.reshape(-1, *shape).permute(0, 3, 1, 2)


def as_rows(images: Tensor) -> Tensor:
    return images.permute(0, 2, 3, 1).flatten(1)


class ImageEncoder(nn.Module):
    def __init__(self, shape: ImageShape, outputs: int, generator: torch.Generator) -> None:
        super().__init__()
        self.shape = shape
        halvings, grid = _pyramid(shape)
        width = 32
        layers = _block(shape[2], width, generator, kernel=5, stride=2)
        for stage in range(1, halvings):
            layers += _block(width if stage == 1 else 2 * width, 2 * width, generator, stride=2)
        layers += _block(2 * width, 2 * width, generator)
        self.convolutions = nn.Sequential(*layers)
        self.head = mlp([2 * width * math.prod(grid), 128, outputs], generator)

    def forward(self, rows: Tensor) -> Tensor:
        return self.head(as_rows(self.convolutions(as_images(rows, self.shape))))


class ImageDecoder(nn.Module):
    """Its pixels run from 0 to 1."""

    def __init__(self, shape: ImageShape, inputs: int, generator: torch.Generator) -> None:
        super().__init__()
        self.shape = shape
        halvings, grid = _pyramid(shape)
        width = 16
        self.grid = (*grid, width)
        self.head = mlp([inputs, 128, math.prod(self.grid)], generator)
        layers: list[nn.Module] = []
        for channels in [width] * (halvings - 1) + [shape[2]]:
            # On a CPU, shuffling channels into pixels is faster than a transposed convolution.
            convolution = seeded(nn.Conv2d, generator, width, 4 * channels, 3, padding=1)
            layers += [nn.ReLU(), convolution, nn.PixelShuffle(2)]
        self.convolutions = nn.Sequential(*layers)

    def forward(self, latent: Tensor) -> Tensor:
        images = self.convolutions(as_images(self.head(latent), self.grid))
        return as_rows(images[:, :, : self.shape[0], : self.shape[1]]).sigmoid()


def _pyramid(shape: ImageShape) -> tuple[int, tuple[int, int]]:
    """How often to halve the image, and the grid that is left."""
    halvings = max(2, math.ceil(math.log2(max(shape[:2]) / _LARGEST_GRID)))
    return halvings, (math.ceil(shape[0] / 2**halvings), math.ceil(shape[1] / 2**halvings))


def _block(
    inputs: int, outputs: int, generator: torch.Generator, kernel: int = 3, stride: int = 1
) -> list[nn.Module]:
    return [
        seeded(nn.Conv2d, generator, inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs, dtype=torch.float32, device=generator.device),
        nn.ReLU(inplace=True),
    ]
