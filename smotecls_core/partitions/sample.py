"""The rows that are learned from: all of the smaller classes, and a sample of the largest."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa

from smotecls_core.errors import InputError
from smotecls_core.partitions.census import Census, Classes
from smotecls_core.partitions.folder import Folder
from smotecls_core.partitions.partition import Partition
from smotecls_core.partitions.workers import Workers
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import Progress
from smotecls_core.tables.columns.labels import guess_target
from smotecls_core.tables.files.parquet import from_arrow
from smotecls_core.tables.files.reading import find_column
from smotecls_core.tables.limits import MAX_CELLS, MAX_ROWS
from smotecls_core.tables.table import Excerpt, Table
from smotecls_core.tables.text import shown, spread

COMMON_ROWS, _COMMON_CELLS = 200_000, 10_000_000
_COMMON_PER_RARE = 2  # at least, so that the largest class is the largest in the sample too
_SEED = 0  # not the user's: the page draws the sample once, and the seed may change afterwards
_GLANCED_PARTITIONS, _GLANCED_ROWS = 8, 4_000

Found = tuple[np.ndarray, pa.Table]  # rising positions in the folder, and their rows


@dataclass(frozen=True, eq=False)
class Sample:
    folder: Folder
    census: Census
    target: str  # as the table spells it
    positions: np.ndarray
    rows: pa.Table

    @classmethod
    def draw(cls, folder: Folder, recipe: Recipe, workers: Workers, progress: Progress) -> "Sample":
        """The sample depends on the rows and their order, and not on how files divide them."""
        target, column = _target(folder, recipe)
        census = Census.take(folder, column, workers, progress.part(0, 0.2))
        # A rank counts the rows of the largest class alone.
        size, ends = _common_rows(census, len(folder.schema)), census.common.cumsum()
        ranks = np.sort(np.random.default_rng(_SEED).choice(ends[-1], size, replace=False))
        shares = np.split(ranks, ranks.searchsorted(ends[:-1]))
        tasks = [
            partial(_drawn, part, census.classes, share - before)
            for part, share, before in zip(
                folder.partitions, shares, ends - census.common, strict=True
            )
        ]
        found = workers.run(tasks, progress.part(0.2, 1), "Gathering the rare rows")
        return cls(folder, census, target, *_joined(found))

    @cached_property
    def table(self) -> Table:
        census, (cells, file_format) = self.census, from_arrow(self.rows)
        omitted, largest = int(census.sizes.sum()) - len(cells), census.classes.largest
        notes, size = list(self.folder.notes), census.sizes[largest]
        if omitted:
            notes.append(
                f"The sample has every row of the smaller classes, and {size - omitted:,} of "
                f"the {size:,} rows of {shown(census.names[largest])}."
            )
        if census.unlabelled:
            notes.append(f"Rows without a label, passed through unchanged: {census.unlabelled:,}.")
        files = [(part.start, part.stamp[0]) for part in self.folder.partitions]
        digest = hashlib.sha256(repr(files).encode() + self.positions.tobytes()).hexdigest()
        excerpt = Excerpt(self.target, self.positions + 1, omitted, tuple(notes), census.unlabelled)
        return Table(cells, self.folder.path.name, digest, file_format, excerpt)

    def adding(self, positions: np.ndarray, workers: Workers, progress: Progress) -> "Sample":
        """With the labelled rows at these positions of the folder too."""
        wanted = np.setdiff1d(positions, self.positions)
        tasks = [
            partial(_fetched, part, self.census.classes, wanted[span])
            for part, span in self.folder.spans(wanted)
            if len(wanted[span])
        ]
        if not tasks:
            return self
        found = workers.run(tasks, progress, "Gathering more rows")
        positions, rows = _joined([(self.positions, self.rows), *found])
        return replace(self, positions=positions, rows=rows).at(positions.argsort())

    def at(self, places: np.ndarray) -> "Sample":
        return replace(self, positions=self.positions[places], rows=self.rows.take(places))


def _target(folder: Folder, recipe: Recipe) -> tuple[str, str]:
    """As a table spells it, and as the files do."""
    glances = [folder.schema.empty_table()]
    if not recipe.target:
        chosen = spread(len(folder.partitions), _GLANCED_PARTITIONS)
        firsts = (next(folder.partitions[at].batches())[1] for at in chosen)
        glances = [batch.take(spread(len(batch), _GLANCED_ROWS)) for batch in firsts]
    cells, file_format = from_arrow(pa.concat_tables(glances))
    glance = Table(cells, folder.path.name, "", file_format)
    target = find_column(glance, recipe.target) if recipe.target else guess_target(cells)
    return target, file_format.header[cells.columns.get_loc(target)]


def _common_rows(census: Census, columns: int) -> int:
    """How many rows of the largest class to draw."""
    *smaller, largest = np.sort(census.sizes).tolist()
    size = max(min(COMMON_ROWS, _COMMON_CELLS // columns), _COMMON_PER_RARE * smaller[-1])
    size, most = min(size, largest), min(MAX_ROWS, MAX_CELLS // columns)
    if sum(smaller) + size > most:
        raise InputError(
            f"The classes of {shown(census.classes.column)} other than the largest have "
            f"{sum(smaller):,} rows. With a sample of the largest that makes "
            f"{sum(smaller) + size:,} to learn from, and the limit is {most:,}. Check the target, "
            "or use a part of the folder."
        )
    return size


def _drawn(partition: Partition, classes: Classes, ranks: np.ndarray) -> Found:
    found, before = [], 0
    for start, batch in partition.batches():
        codes = classes.of(batch)
        common = np.flatnonzero(codes == classes.largest)
        chosen = (codes >= 0) & (codes != classes.largest)
        chosen[common[ranks[(ranks >= before) & (ranks < before + len(common))] - before]] = True
        found.append(_chosen(start, batch, chosen))
        before += len(common)
    return _joined(found)


def _fetched(partition: Partition, classes: Classes, positions: np.ndarray) -> Found:
    found = []
    for start, batch in partition.batches():
        wanted = np.isin(np.arange(start, start + len(batch)), positions)
        found.append(_chosen(start, batch, wanted & (classes.of(batch) >= 0)))
    return _joined(found)


def _chosen(start: int, batch: pa.Table, mask: np.ndarray) -> Found:
    rows = np.flatnonzero(mask)
    return start + rows, batch.take(rows)


def _joined(found: list[Found]) -> Found:
    positions, rows = zip(*found, strict=True)
    return np.concatenate(positions), pa.concat_tables(rows).combine_chunks()
