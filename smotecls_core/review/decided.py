"""Decisions, applied to a data set."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from smotecls_core.filtering.selection import Pins
from smotecls_core.review.decisions import Decision
from smotecls_core.review.ledger import Ledger
from smotecls_core.tables.datasets.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Decided:
    """Rows are the data set's. A relabelled row is vouched for, so it is also pinned as kept."""

    dataset: Dataset  # with the corrected labels
    pins: Pins
    relabelled: np.ndarray

    @classmethod
    def of(cls, dataset: Dataset, ledger: Ledger, standing: Mapping[int, Decision]) -> "Decided":
        """Decisions on rows outside the data set, or for a class that it lacks, are passed over."""
        positions = np.array(list(standing), dtype=np.intp)
        rows = np.searchsorted(dataset.positions, positions).clip(max=len(dataset) - 1)
        inside = dataset.positions[rows] == positions
        actions = np.array([one.action for one in standing.values()], dtype=str)
        codes = ledger.codes([one.label for one in standing.values()])
        relabel = inside & (codes >= 0)
        pins = Pins(
            rows[relabel | inside & (actions == "keep")], rows[inside & (actions == "drop")]
        )
        return cls(_with_codes(dataset, rows[relabel], codes[relabel]), pins, rows[relabel])

    @property
    def sizes(self) -> np.ndarray:
        """Rows per class, less the dropped ones."""
        dataset = self.dataset
        dropped = np.bincount(dataset.codes[self.pins.drop], minlength=len(dataset.classes))
        return dataset.sizes - dropped


def _with_codes(dataset: Dataset, rows: np.ndarray, codes: np.ndarray) -> Dataset:
    if (dataset.codes[rows] == codes).all():
        return dataset
    corrected = replace(dataset, codes=dataset.codes.copy())
    corrected.codes[rows] = codes
    # These are slow to make, and no label has a part in them.
    cached = vars(dataset)
    shared = cached.keys() & {"encoder", "compact", "matrix"}
    vars(corrected).update({name: cached[name] for name in shared})
    return corrected
