"""The labelled rows of a table, in the form that the methods learn from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.labels import Labels
from smotecls_core.tables.datasets.encoding import Encoder


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with a class each. The encoder is fitted on these rows and no others."""

    features: Features
    codes: np.ndarray  # each row's class, as an index into `classes`
    classes: tuple[str, ...]
    positions: np.ndarray  # where each row stands in the input
    related: np.ndarray | None = None  # equal for the rows of one person or case

    @classmethod
    def of(cls, features: Features, labels: Labels) -> "Dataset":
        whole = cls(features, labels.codes, labels.names, np.arange(len(labels.codes)))
        labelled = labels.codes >= 0
        return whole if labelled.all() else whole.take(np.flatnonzero(labelled))

    def take(self, rows: np.ndarray) -> "Dataset":
        related = None if self.related is None else self.related[rows]
        return Dataset(
            self.features.take(rows), self.codes[rows], self.classes, self.positions[rows], related
        )

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def sizes(self) -> np.ndarray:
        """Rows per class."""
        return np.bincount(self.codes, minlength=len(self.classes))

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder.fit(self.features)

    @cached_property
    def compact(self) -> np.ndarray:
        """What `matrix` is made from. One-hot columns would make a table many times as wide."""
        return self.encoder.compact(self.features)

    @cached_property
    def matrix(self) -> np.ndarray:
        """Scaled float32 features, a row per row."""
        return self.encoder.expand(self.compact)

    def encoded(self, rows: np.ndarray) -> np.ndarray:
        """These rows of `matrix`, without making all of it."""
        return self.encoder.expand(self.compact[rows])
