"""What every method returns: the rows to remove and the rows to add."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotecls_core.synthesis.children import Children
from smotecls_core.synthesis.links import Links
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.datasets.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Resampling:
    """Changes to a `Dataset`. Row numbers are the data set's own.

    New row i takes the share `weight[i]` from `parent_b[i]`, and the rest from `parent_a[i]`. A
    decoded row has its nearest real row of the same class as both parents, and NaN as its weight.
    """

    dataset: Dataset
    removed: np.ndarray
    new: Features
    parent_a: np.ndarray
    parent_b: np.ndarray
    weight: np.ndarray
    links: Links

    @classmethod
    def of(
        cls, dataset: Dataset, removed: np.ndarray, children: Children, links: Links
    ) -> "Resampling":
        real = links.features
        if children.donors.shape[1]:
            new = real.recombine(children.donors, children.values)
        else:
            cells = pd.DataFrame(children.values, columns=real.source.columns, copy=False)
            new = Features(real.schema, children.values, cells.astype(real.source.dtypes.iloc[0]))
        origin = children.parent_a, children.parent_b, children.weight
        return cls(dataset, removed, new, *origin, links)

    @property
    def new_codes(self) -> np.ndarray:
        return self.dataset.codes[self.parent_a]

    def kept_positions(self, input_rows: int) -> np.ndarray:
        """The input rows that stay, those without a label included."""
        return np.delete(np.arange(input_rows), self.dataset.positions[self.removed])

    def provenance(self, kept: np.ndarray) -> pd.DataFrame:
        """A row per output row, for the `kept` input positions followed by the new rows."""
        positions = self.dataset.positions
        return pd.DataFrame(
            {
                "synthetic": np.repeat([False, True], [len(kept), len(self.weight)]),
                "parent_a": np.concatenate([kept, positions[self.parent_a]]),
                "parent_b": np.concatenate([kept, positions[self.parent_b]]),
                "weight": np.concatenate([np.zeros(len(kept)), self.weight]),
            },
            copy=False,
        )
