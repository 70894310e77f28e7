"""Rows of the largest class that the sample must not lack: the decided, and the doubtful."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.partitions.census import Classes
from smotecls_core.partitions.partition import Partition
from smotecls_core.partitions.sample import Sample
from smotecls_core.partitions.workers import Workers
from smotecls_core.pipeline.handover import suspects_of
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import Progress
from smotecls_core.review.answers import KnownAs, rows_sought
from smotecls_core.review.fingerprints import combined, from_hex, hash_cells
from smotecls_core.review.ledger import Ledger
from smotecls_core.tables.columns.features import Features, read_like
from smotecls_core.tables.files.parquet import from_arrow
from smotecls_core.tables.table import Table

Sheet: TypeAlias = Table | pd.DataFrame
Scored = tuple[np.ndarray, np.ndarray]  # positions and their log odds

_SHORTLISTED_PER_LISTED = 4  # one booster's order is only roughly that of the doubts


@dataclass(frozen=True, eq=False)
class _Reader:
    """Parses a partition's rows of the largest class as the sample's were."""

    classes: Classes
    target: str
    like: Features  # without rows, which would travel with every task

    @classmethod
    def of(cls, sample: Sample, features: Features) -> "_Reader":
        like = Features(features.schema, np.empty((0, 0)), pd.DataFrame())
        return cls(sample.census.classes, sample.target, like)

    def __call__(self, partition: Partition) -> Iterator[tuple[np.ndarray, Features]]:
        for start, batch in partition.batches():
            rows = np.flatnonzero(self.classes.of(batch) == self.classes.largest)
            if len(rows):
                cells = from_arrow(batch.take(rows))[0].drop(columns=self.target)
                try:
                    yield start + rows, read_like(cells, self.like, exact=False)
                except InputError as error:
                    raise InputError(f"In {partition.path}: {error}") from None


def with_doubtful(
    sample: Sample, recipe: Recipe, top: int | None, workers: Workers, progress: Progress
) -> Sample:
    """With the rows that look most like a smaller class, for the ordinary steps to judge."""
    from smotecls_core.review.suspects import LISTED_PER_CLASS

    if not sample.table.omitted:
        return sample
    dataset = Prepared.of(sample.table, recipe).dataset
    inspections = suspects_of(dataset, recipe, progress.part(0, 0.15)).inspections
    models = [inspection.log_odds for inspection in inspections.values()]
    decided = sum(len(review.rows) for review in recipe.decisions)
    most = _SHORTLISTED_PER_LISTED * max(top or 0, LISTED_PER_CLASS) + decided
    read = _Reader.of(sample, dataset.features)
    tasks = [partial(_likeliest, part, read, models, most) for part in sample.folder.partitions]
    positions, _ = _best(workers.run(tasks, progress.part(0.15, 0.85), "Scoring every row"), most)
    return sample.adding(positions, workers, progress.part(0.85, 1))


def _likeliest(
    partition: Partition,
    read: _Reader,
    models: Sequence[Callable[[np.ndarray], np.ndarray]],
    most: int,
) -> Scored:
    best: Scored = np.empty(0, np.int64), np.empty(0)
    for positions, features in read(partition):
        odds = np.max([model(features.matrix) for model in models], axis=0)
        best = _best([best, (positions, odds)], most)
    return best


def _best(parts: list[Scored], most: int) -> Scored:
    """Among equals, the earlier rows."""
    positions, odds = map(np.concatenate, zip(*parts, strict=True))
    chosen = np.argsort(-odds, kind="stable")[:most]
    return positions[chosen], odds[chosen]


@dataclass(frozen=True, eq=False)
class _Decided:
    """The rows of one review or sheet."""

    numbers: np.ndarray  # that they had
    known_as: KnownAs
    ids: np.ndarray
    prints: np.ndarray
    found: np.ndarray  # where they are in the table, or a negative number


def with_decided(
    sample: Sample, recipe: Recipe, sheet: Sheet | None, workers: Workers, progress: Progress
) -> Sample:
    """With the rows that decisions are about. The folder is searched only if some have moved."""
    if not sample.table.omitted or not (recipe.decisions or sheet is not None):
        return sample

    def look_in(rows: Sample) -> tuple[Ledger, list[_Decided]]:
        ledger = Prepared.of(rows.table, recipe.replace(decisions=())).ledger
        return ledger, list(_decided(ledger, recipe, sheet))

    ledger, decided = look_in(sample)
    numbers = np.concatenate([one.numbers for one in decided])
    numbers = numbers[(numbers >= 1) & (numbers < 2**53)].astype(np.int64)
    wider = sample.adding(numbers - 1, workers, progress.part(0, 0.2))
    if wider is not sample:
        ledger, decided = look_in(wider)
    if moved := [one for one in decided if not _unmoved(one, ledger)]:
        read = _Reader.of(sample, ledger.features)
        blank = replace(
            ledger, cells=pd.DataFrame(), features=read.like, numbers=numbers[:0], _known={},
            labels=replace(ledger.labels, codes=numbers[:0]),
        )  # fmt: skip
        tasks = [partial(_alike, part, read, blank, moved) for part in sample.folder.partitions]
        alike = workers.run(tasks, progress.part(0.2, 0.8), "Finding the decided rows")
        wider = wider.adding(np.concatenate(alike), workers, progress.part(0.8, 1))
        _, decided = look_in(wider)
    # Rows that were only looked at go again, so that a saved recipe gives the same sample.
    needed = np.isin(wider.positions, sample.positions)
    for one in decided:
        needed[one.found[one.found >= 0]] = True
    return wider if needed.all() else wider.at(np.flatnonzero(needed))


def _decided(ledger: Ledger, recipe: Recipe, sheet: Sheet | None) -> Iterator[_Decided]:
    for review in recipe.decisions:
        known_as = review.id, review.columns
        yield _Decided(
            np.array([one.row for one in review.rows]),
            known_as,
            hash_cells(pd.Series([one.id for one in review.rows], dtype="str")),
            from_hex([one.cells for one in review.rows], ledger.index(*known_as).prints.shape[1]),
            ledger.locate(review),
        )
    if sheet is not None:
        numbers, sought, known_as = rows_sought(sheet, ledger)
        found = ledger.index(*known_as).find(sought)
        yield _Decided(numbers, known_as, sought.ids, sought.prints, found)


def _unmoved(decided: _Decided, ledger: Ledger) -> bool:
    found = decided.found
    return bool((found >= 0).all() and (ledger.numbers[found] == decided.numbers).all())


def _alike(partition: Partition, read: _Reader, blank: Ledger, moved: list[_Decided]) -> np.ndarray:
    """The positions of rows with a decided row's ID or cells. The ledger chooses among them."""
    found = [np.empty(0, np.int64)]
    for positions, features in read(partition):
        ledger = replace(blank, cells=features.source, features=features, _known={})
        for one in moved:
            index = ledger.index(*one.known_as)
            found.append(positions[pd.Series(index.ids).isin(one.ids[one.ids > 0])])
            if index.prints.shape[1]:
                sought = pd.Series(combined(one.prints)).value_counts()
                twins = pd.Series(combined(index.prints), positions)
                twins = twins[twins.isin(sought.index)]
                # Twins may run to millions. One more than is sought shows that there are several.
                turn = twins.groupby(twins).cumcount()
                found.append(twins.index[turn <= twins.map(sought)].to_numpy())
    return np.concatenate(found)
