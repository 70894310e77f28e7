"""The way from feature columns to a network's matrix and back, for tables and for images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.generative.shape import DataShape, ImageShape
from smotecls_core.tables.columns.features import Features, read_features
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.encoding import Encoder


@dataclass(frozen=True, eq=False)
class Space:
    """A data set's rows as a network sees them."""

    features: Features
    matrix: np.ndarray
    encoder: "Encoder | PixelEncoder"
    data_shape: DataShape

    @classmethod
    def of(cls, dataset: Dataset, image_shape: Sequence[int] | None = None) -> "Space":
        classes = len(dataset.classes)
        if image_shape is None:
            data_shape = DataShape(_sources(dataset), classes)
            return cls(dataset.features, dataset.matrix, dataset.encoder, data_shape)
        height, width, channels = (*image_shape, 1)[:3]
        shape = (height, width, channels)
        pixels = _pixel_columns(dataset.features, shape)
        features = _as_numbers(dataset.features, pixels)
        encoder = PixelEncoder.fit(features, pixels)
        data_shape = DataShape(np.arange(len(pixels)), classes, shape)
        return cls(features, encoder.transform(features), encoder, data_shape)


@dataclass(frozen=True, eq=False)
class PixelEncoder:
    """Scales all pixels to 0..1 by one range: its own range would make a faint pixel bright."""

    positions: np.ndarray  # of the pixel columns
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def fit(cls, features: Features, pixels: np.ndarray) -> "PixelEncoder":
        low, high = (extreme.reduce(features.matrix)[pixels] for extreme in (np.fmin, np.fmax))
        return cls(pixels, np.nan_to_num(low), np.nan_to_num(high))

    @property
    def _span(self) -> float:
        return float(self.high.max() - self.low.min()) or 1.0

    def transform(self, features: Features) -> np.ndarray:
        values = _as_numbers(features, self.positions).matrix[:, self.positions]
        scaled = ((values - self.low.min()) / self._span).clip(0, 1)
        return np.nan_to_num(np.ascontiguousarray(scaled, dtype=np.float32), copy=False)

    def unscale(self, matrix: np.ndarray) -> np.ndarray:
        return (self.low.min() + matrix * self._span).clip(self.low, self.high)


def _sources(dataset: Dataset) -> np.ndarray:
    schema = dataset.features.schema
    first_of_block = {
        schema.columns[at].name: schema.columns[block.columns[0]].name
        for block in schema.blocks
        for at in block.columns
    }
    names = [first_of_block.get(name, name) for name in dataset.encoder.sources]
    return pd.Series(names, dtype=object).factorize(use_na_sentinel=False)[0]


def _pixel_columns(features: Features, shape: ImageShape) -> np.ndarray:
    """Every column, or else those that are not carried along."""
    learned = features.schema.learned
    for columns in (np.arange(len(features.schema.columns)), learned):
        if len(columns) == math.prod(shape):
            return columns
    sides = " × ".join(map(str, shape if shape[2] > 1 else shape[:2]))
    raise InputError(
        f"An image of {sides} needs {math.prod(shape):,} pixel columns, but there are "
        f"{len(learned):,}. Correct the shape, or give other columns the role 'carried'."
    )


def _as_numbers(features: Features, pixels: np.ndarray) -> Features:
    """Read the pixels again as numbers if some were taken for codes or IDs."""
    columns = [features.schema.columns[at] for at in pixels]
    misread = {
        column.name: Role.CONTINUOUS
        for column in columns
        if column.levels or column.role in (Role.CARRIED, Role.DATE)
    }
    return read_features(features.cells, features.roles | misread) if misread else features
