"""The way from feature columns to a network's matrix and back, for tables and for images."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np
import pandas as pd

from smotecls_core.dataset import Dataset
from smotecls_core.errors import InputError
from smotecls_core.generative.layout import ImageShape, Layout
from smotecls_core.tables.encoding import Encoder
from smotecls_core.tables.features import Features, read_features
from smotecls_core.tables.roles import FLAGS, Role


@dataclass(frozen=True, eq=False)
class Space:
    """A data set's rows as a network sees them."""

    features: Features
    matrix: np.ndarray
    encoder: "Encoder | PixelEncoder"
    layout: Layout

    @classmethod
    def of(cls, dataset: Dataset, image_shape: Sequence[int] | None = None) -> "Space":
        classes = len(dataset.classes)
        if image_shape is None:
            layout = Layout(_sources(dataset), classes)
            return cls(dataset.features, dataset.matrix, dataset.encoder, layout)
        shape = _checked(image_shape)
        pixels = _pixel_columns(dataset.features, shape)
        features = _as_numbers(dataset.features, pixels)
        encoder = PixelEncoder.fit(features, pixels)
        layout = Layout(np.arange(len(pixels)), classes, shape)
        return cls(features, encoder.transform(features), encoder, layout)


@dataclass(frozen=True, eq=False)
class PixelEncoder:
    """Scales all pixels to 0..1 by one range: its own range would make a faint pixel bright."""

    pixels: np.ndarray  # column positions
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
        values = _as_numbers(features, self.pixels).matrix[:, self.pixels]
        scaled = ((values - self.low.min()) / self._span).clip(0, 1)
        return np.nan_to_num(np.ascontiguousarray(scaled, dtype=np.float32), copy=False)

    def decode(
        self, matrix: np.ndarray, features: Features, donors: np.ndarray, rng: np.random.Generator
    ) -> Features:
        """As `Encoder.decode`, but rounding to the nearest value, which leaves no speckle."""
        donor = features.take(donors)
        columns = [features.schema.columns[at] for at in self.pixels]
        values = (self.low.min() + matrix * self._span).clip(self.low, self.high)
        np.rint(values, out=values, where=[c.whole or c.role in FLAGS for c in columns])
        rows = donor.matrix.copy()
        rows[:, self.pixels] = values
        rows[np.isnan(donor.matrix)] = np.nan
        return replace(donor, matrix=rows, synthetic=True)


def _sources(dataset: Dataset) -> np.ndarray:
    schema = dataset.features.schema
    first_of_block = {
        schema.columns[at].name: schema.columns[block.columns[0]].name
        for block in schema.blocks
        for at in block.columns
    }
    names = [first_of_block.get(name, name) for name in dataset.encoder.sources]
    return pd.Series(names, dtype=object).factorize(use_na_sentinel=False)[0]


def _checked(shape: Sequence[int]) -> ImageShape:
    if len(shape) not in (2, 3) or not all(isinstance(n, Integral) and n > 0 for n in shape):
        raise InputError(
            "The image shape must be (height, width) or (height, width, channels) in whole "
            f"numbers above 0, not {shape}."
        )
    return int(shape[0]), int(shape[1]), int(shape[2]) if len(shape) == 3 else 1


def _pixel_columns(features: Features, shape: ImageShape) -> np.ndarray:
    """Every column, or else those that are not carried along."""
    learned = features.schema.positions(*(set(Role) - {Role.CARRIED}))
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
