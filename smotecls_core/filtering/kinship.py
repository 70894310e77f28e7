"""Which rows must not vouch for each other."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from smotecls_core.numerics.threads import in_batches
from smotecls_core.tables.datasets.dataset import Dataset

# A row that occurs more often is a common kind of case rather than a copy, and its labels are
# evidence about each other.
_MOST_COPIES = 16
_SHUFFLE = 0  # not the user's seed: a removal that a seed could undo would not be sound


@dataclass(frozen=True, eq=False)
class Kinship:
    """Codes by row. They follow from the rows' content, so the table's order does not matter."""

    order: np.ndarray  # the rows, shuffled, with copies together
    twins: np.ndarray  # equal for rows with equal features
    units: np.ndarray  # equal for copies and for related rows, which are held out together

    @classmethod
    def of(cls, dataset: Dataset) -> "Kinship":
        rng = np.random.default_rng(_SHUFFLE)
        columns = int(dataset.compact.shape[1])
        factors = rng.integers(2**63, size=columns, dtype=np.uint64) | 1

        def hashed(rows: np.ndarray) -> np.ndarray:
            bits = (rows + np.float32(0)).view(np.uint32)  # the sum turns -0 into 0
            return (bits ^ (bits >> 15)).astype(np.uint64) @ factors

        keys = in_batches(hashed, dataset.compact, 1 + 2**17 // columns)
        _, twins, counts = np.unique(keys, return_inverse=True, return_counts=True)
        by_content = np.argsort(twins * len(dataset.classes) + dataset.codes, kind="stable")
        sorted_twins = twins[by_content]
        starts = (np.diff(sorted_twins, prepend=-1) > 0) | (counts[sorted_twins] > _MOST_COPIES)
        units = np.empty_like(twins)
        units[by_content] = rng.permutation(starts.sum())[starts.cumsum() - 1]
        order = by_content[np.argsort(units[by_content], kind="stable")]
        if dataset.related is not None:
            cases = units.max() + 1 + np.unique(dataset.related, return_inverse=True)[1]
            ties = sparse.coo_array((np.ones(len(units)), (units, cases)), (cases.max() + 1,) * 2)
            units = connected_components(ties, directed=False)[1][units]
        return cls(order, twins, units)

    def shared(self, values: np.ndarray) -> np.ndarray:
        """The values, with their mean for each set of twins."""
        return (np.bincount(self.twins, values) / np.bincount(self.twins))[self.twins]

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """How much each of these rows counts as evidence: copies count as one."""
        pairs = self.twins[rows].astype(np.int64) * len(self.units) + self.units[rows]
        _, at, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        return 1 / counts[at]
