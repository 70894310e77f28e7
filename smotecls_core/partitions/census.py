"""The first pass: how many rows each class has in each partition."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.errors import InputError
from smotecls_core.partitions.folder import Folder, decoded
from smotecls_core.partitions.partition import Partition
from smotecls_core.partitions.workers import Workers
from smotecls_core.progress import Progress
from smotecls_core.tables.columns.labels import read_labels
from smotecls_core.tables.files.parquet import from_arrow
from smotecls_core.tables.limits import MAX_CLASSES
from smotecls_core.tables.text import shown

_MINIATURE_ROWS = 200_000
_MOST_SPELLINGS = 10 * MAX_CLASSES


@dataclass(frozen=True, eq=False)
class Classes:
    """What a worker needs to tell a row's class."""

    column: str  # as the files spell it
    cells: pa.Array  # every distinct label cell
    codes: np.ndarray  # the class of each, or -1
    largest: int

    def of(self, batch: pa.Table) -> np.ndarray:
        return self.codes[_places(batch[self.column], self.cells)]


@dataclass(frozen=True, eq=False)
class Census:
    classes: Classes
    names: tuple[str, ...]
    sizes: np.ndarray
    unlabelled: int
    common: np.ndarray  # rows of the largest class, by partition

    @classmethod
    def take(cls, folder: Folder, column: str, workers: Workers, progress: Progress) -> "Census":
        if pa.types.is_nested(folder.schema.field(column).type):
            raise _not_classes(column)
        tasks = [partial(_count, part, column) for part in folder.partitions]
        found = workers.run(tasks, progress, "Counting the classes")
        cells, counts = _added_up(found, column)

        # The column in small, so that the rules for a file's labels decide what a class is.
        copies = np.ceil(counts * min(1, _MINIATURE_ROWS / counts.sum())).astype(int)
        miniature = pa.table({column: cells.take(np.arange(len(cells)).repeat(copies))})
        labels = read_labels(from_arrow(miniature)[0].iloc[:, 0])
        codes = labels.codes[copies.cumsum() - 1]
        sizes = np.bincount(codes + 1, counts).astype(np.int64)
        largest = int(sizes[1:].argmax())
        common = np.array([n[codes[_places(seen, cells)] == largest].sum() for seen, n in found])
        classes = Classes(column, cells, codes, largest)
        return cls(classes, labels.names, sizes[1:], int(sizes[0]), common)


Counts = tuple[pa.Array, np.ndarray]  # distinct cells, and how often each occurs


def _count(partition: Partition, column: str) -> Counts:
    total: list[Counts] = []
    for _, batch in partition.batches(column):
        cells, counts = pc.value_counts(_plain(batch[column])).flatten()
        total = [_added_up([*total, (cells, counts.to_numpy())], column)]
    return total[0]


def _added_up(parts: list[Counts], column: str) -> Counts:
    seen = pa.concat_arrays([cells for cells, _ in parts])
    cells = pc.unique(seen)
    if len(cells) > _MOST_SPELLINGS:
        raise _not_classes(column)
    counts = np.bincount(_places(seen, cells), np.concatenate([counts for _, counts in parts]))
    return cells, counts.astype(np.int64)


def _not_classes(column: str) -> InputError:
    return InputError(
        f"The target {shown(column)} does not hold classes. Choose a column whose labels repeat, "
        f"with at most {MAX_CLASSES:,} classes."
    )


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    return cells.cast(decoded(cells.type))


def _places(cells: pa.ChunkedArray, distinct: pa.Array) -> np.ndarray:
    return pc.index_in(_plain(cells), distinct).to_numpy()
