"""A recipe applied to a file. The page and the command line both go through here."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.filtering.selection import NO_PINS, Pins
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import smaller_classes
from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.columns.labels import Labels, guess_target, read_labels
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import hold_out
from smotecls_core.tables.files.reading import Table, find_column, read_table
from smotecls_core.tables.files.writing import typed_cells, write_table
from smotecls_core.tables.limits import check_bytes


def load_table(path: str | Path, target: str | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """X and y from any file that the page reads. The target is guessed if left out."""
    path = Path(path)
    check_bytes(path.stat().st_size, path.name)
    table = read_table(path.read_bytes(), path.name)
    target = guess_target(table.cells) if target is None else find_column(table, target)
    cells = typed_cells(table, [table.cells])
    return cells.drop(columns=target), cells[target]


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table with its target chosen, its columns parsed and its test rows set aside."""

    table: Table
    target: str
    labels: Labels
    dataset: Dataset
    test_positions: np.ndarray

    @classmethod
    def of(cls, table: Table, recipe: Recipe) -> "Prepared":
        target = find_column(table, recipe.target)
        labels = read_labels(table.cells[target])
        roles = {find_column(table, name): role for name, role in recipe.roles.items()}
        if target in roles:
            raise InputError(f"{target!r} is the target, so it takes no role. Remove that role.")
        if recipe.group is not None:
            group = find_column(table, recipe.group)
            if group == target:
                raise InputError(f"{target!r} is the target. Choose another column to group by.")
            # A blend of two groups' numbers would put a new row in a third group.
            roles.setdefault(group, Role.CARRIED)
        cells = table.cells.drop(columns=target)
        dataset = Dataset.of(read_features(cells, roles, table), labels)
        prepared = cls(table, target, labels, dataset, np.empty(0, dtype=np.intp))
        if not recipe.test_share:
            return prepared
        train, test = hold_out(
            dataset, recipe.test_share, prepared.groups(recipe.group), recipe.seed
        )
        return cls(table, target, labels, dataset.take(train), dataset.positions[test])

    def groups(self, column: str | None) -> pd.Series | None:
        """That column's cell for each row of the data set."""
        if column is None:
            return None
        return self.table.cells[find_column(self.table, column)].iloc[self.dataset.positions]

    def pins(self, recipe: Recipe) -> Pins:
        """The recipe's pins as data set rows; none if they were made on another file."""
        pinned = recipe.pins
        if pinned is None or pinned.file_sha256 != self.table.digest or not recipe.filters:
            return NO_PINS
        dataset = self.dataset
        rare = np.flatnonzero(np.isin(dataset.codes, smaller_classes(dataset.sizes)))
        numbers = pd.Index(dataset.positions[rare] + 1)
        if both := set(pinned.keep) & set(pinned.drop):
            raise InputError(f"Row {min(both)} is pinned as both kept and dropped. Choose one.")
        if stray := pd.Index(pinned.keep + pinned.drop).difference(numbers).tolist():
            raise InputError(f"Row {stray[0]} is not a rare training row. Remove its pin.")
        return Pins(*(rare[numbers.get_indexer(rows)] for rows in (pinned.keep, pinned.drop)))

    def describe_roles(self) -> str:
        """Each role with its columns, or with their number where there are many."""
        columns = defaultdict(list)
        for name, role in self.dataset.features.roles.items():
            columns[role].append(name)
        parts = [f"{role}: {_listed(names)}" for role, names in columns.items()]
        return f"Column roles. {'; '.join(parts)}."

    def notes(self, recipe: Recipe) -> list[str]:
        """What a user should know about the output, a sentence each."""
        notes = []
        roles = self.dataset.features.roles
        if carried := [name for name, role in roles.items() if role == Role.CARRIED]:
            names = _listed(carried)
            notes.append(
                f"Not learned from, and copied from each new row's nearer parent: {names}."
            )
        if unlabelled := int((self.labels.codes < 0).sum()):
            notes.append(f"Rows without a label, passed through unchanged: {unlabelled:,}.")
        if left_out := self.table.file_format.left_out:
            notes.append(f"Not read as data, and so not written back: {' and '.join(left_out)}.")
        if len(self.test_positions):
            notes.append(f"Rows set aside, untouched, for testing: {len(self.test_positions):,}.")
        if recipe.pins and recipe.pins.file_sha256 != self.table.digest:
            notes.append("The recipe's pins were made on another file, so they are not applied.")
        return notes

    def write_rows(self, positions: np.ndarray, suffix: str, out: BinaryIO) -> None:
        write_table(self.table, [self.table.cells.iloc[positions]], suffix, out)


@dataclass(frozen=True, eq=False)
class Output:
    prepared: Prepared
    resampling: Resampling

    @cached_property
    def kept_positions(self) -> np.ndarray:
        kept = self.resampling.kept_positions(len(self.prepared.table.cells))
        return kept[~np.isin(kept, self.prepared.test_positions)]

    @property
    def removed_positions(self) -> np.ndarray:
        return self.prepared.dataset.positions[self.resampling.removed]

    def counts(self) -> pd.DataFrame:
        """A row per class: rows before, removed, new and after."""
        dataset, classes = self.prepared.dataset, len(self.prepared.dataset.classes)
        removed = np.bincount(dataset.codes[self.resampling.removed], minlength=classes)
        new = np.bincount(self.resampling.new_codes, minlength=classes)
        before = dataset.sizes
        return pd.DataFrame(
            {"before": before, "removed": removed, "new": new, "after": before - removed + new},
            index=pd.Index(dataset.classes, name="class"),
        )

    def write(self, suffix: str, out: BinaryIO, provenance: bool = False) -> None:
        """The kept rows in input order, then the new rows."""
        table, target = self.prepared.table, self.prepared.target
        new = self.resampling.new.cells.copy(deep=False)
        labels = self.prepared.labels.cells(self.resampling.new_codes)
        new.insert(table.cells.columns.get_loc(target), target, labels.set_axis(new.index))
        parts = [table.cells.iloc[self.kept_positions], new]
        if provenance:
            origins, real = self._origins(), len(self.kept_positions)
            parts = [
                pd.concat([part, extra.set_axis(part.index)], axis=1)
                for part, extra in zip(parts, (origins[:real], origins[real:]), strict=True)
            ]
        write_table(table, parts, suffix, out)

    def _origins(self) -> pd.DataFrame:
        origins = self.resampling.provenance(self.kept_positions)
        origins[["parent_a", "parent_b"]] += 1  # files count rows from 1, as the page does
        while origins.columns.isin(self.prepared.table.cells.columns).any():
            origins = origins.add_prefix("smotecls_")
        return origins


def _listed(names: list[str], most: int = 12) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more
