"""A table made ready for training, as a recipe says."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import BinaryIO

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.pipeline import notes
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.review.decided import Decided
from smotecls_core.review.ledger import Ledger, guess_id
from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.columns.labels import Labels, read_labels
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.leaks import Leak, find_leaks
from smotecls_core.tables.datasets.splits import set_aside
from smotecls_core.tables.datasets.ties import Ties, guess_group
from smotecls_core.tables.files.reading import Table, find_column
from smotecls_core.tables.files.writing import Writer


def group_column(table: Table, recipe: Recipe) -> str | None:
    """Under a split by time none is guessed: people who come back are then as in real use."""
    if recipe.group is None and not recipe.time:
        return guess_group(table.cells.drop(columns=find_column(table, recipe.target)))
    return find_column(table, recipe.group) if recipe.group else None


def asked_roles(table: Table, recipe: Recipe) -> dict[str, Role]:
    """A role for a column that has gone since the recipe was made is reported, not refused."""
    gone = set(recipe.columns) - set(table.cells.columns)
    return {
        find_column(table, name): role for name, role in recipe.roles.items() if name not in gone
    }


def check_excerpt(table: Table, recipe: Recipe) -> None:
    """A folder's sample must not lead to a recipe that the whole folder cannot follow."""
    if table.excerpt is None:
        return
    if find_column(table, recipe.target) != table.excerpt.target:
        raise InputError(
            f"This sample of the folder was drawn for the target {table.excerpt.target!r}. "
            "For another, start smotecls again with --target."
        )
    check_suits_folder(recipe)


def check_suits_folder(recipe: Recipe) -> None:
    if recipe.test_share:
        raise InputError(
            "Test rows cannot be set aside from a folder. Move the files to test on, such as the "
            "latest, to another folder first."
        )
    if recipe.method == "ddhs":
        raise InputError(
            "DDHS thins out the largest class, of which a folder gives only a sample. "
            "Choose another method."
        )


def _no_rows() -> np.ndarray:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table with its target chosen, its columns parsed and its test rows set aside."""

    table: Table
    target: str
    labels: Labels  # as in the file
    group: str | None
    time: str | None
    returning: str | None  # names people or cases that a split by time may put on both sides
    ties: Ties
    ledger: Ledger
    dataset: Dataset  # the training rows, after the decisions that come before training
    test_positions: np.ndarray = field(default_factory=_no_rows)
    barred_positions: np.ndarray = field(default_factory=_no_rows)  # fit on neither side
    dropped_positions: np.ndarray = field(default_factory=_no_rows)  # before training

    @classmethod
    def of(cls, table: Table, recipe: Recipe) -> "Prepared":
        target, group = find_column(table, recipe.target), group_column(table, recipe)
        check_excerpt(table, recipe)
        time, id = (find_column(table, name) if name else None for name in (recipe.time, recipe.id))
        labels, roles = read_labels(table.cells[target]), asked_roles(table, recipe)
        if target in roles:
            raise InputError(f"{target!r} is the target, so it takes no role. Remove that role.")
        for name, use in ((group, "to group by"), (time, "as the time"), (id, "as the ID")):
            if name == target:
                raise InputError(f"{target!r} is the target. Choose another column {use}.")
        cells = table.cells.drop(columns=target)
        returning = guess_group(cells.drop(columns=time)) if time and recipe.group is None else None
        carried = dict.fromkeys(filter(None, (group, returning, id)), Role.CARRIED)
        features = read_features(cells, carried | roles, table)
        ties = Ties.of(features, cells.get(group), cells.get(time), table)
        id = id or guess_id(cells, features.roles)
        ledger = Ledger(cells, features, labels, id, table.digest, table.numbers)

        related = None if ties.related is None else ties.related[labels.codes >= 0]
        dataset = replace(Dataset.of(features, labels), related=related)
        prepared = cls(table, target, labels, group, time, returning, ties, ledger, dataset)
        if recipe.test_share:
            aside = set_aside(dataset, recipe.test_share, ties, recipe.seed)
            prepared = replace(
                prepared,
                dataset=aside.train,
                test_positions=aside.test_positions,
                barred_positions=aside.barred_positions,
            )
        return prepared.corrected(recipe)

    def corrected(self, recipe: Recipe) -> "Prepared":
        """After the decisions that come before training. The split never depends on them."""
        standing = self.ledger.standing(recipe.decisions)
        early = {at: one for at, one in standing.items() if recipe.learns_from(one)}
        if not early:
            return self
        decided = Decided.of(self.dataset, self.ledger, early)
        dataset, dropped = decided.dataset, decided.pins.drop
        if len(dropped):
            dataset = dataset.take(np.delete(np.arange(len(dataset)), dropped))
        gone = np.union1d(self.dropped_positions, self.dataset.positions[dropped])
        return replace(self, dataset=dataset, dropped_positions=gone)

    def decided(self, recipe: Recipe) -> Decided:
        return Decided.of(self.dataset, self.ledger, self.ledger.standing(recipe.decisions))

    @cached_property
    def leaks(self) -> list[Leak]:
        return find_leaks(self.dataset)

    @cached_property
    def writer(self) -> Writer:
        return Writer(self.table, self.dataset.features.schema)

    def notes(self, recipe: Recipe) -> list[str]:
        """What a user should know about the output, a sentence each."""
        return [
            *notes.reading_notes(self),
            *notes.role_notes(self),
            *notes.split_notes(self),
            *self.fit_notes(recipe),
        ]

    def fit_notes(self, recipe: Recipe) -> list[str]:
        """How well a recipe that may come from another file fits this one."""
        return notes.column_notes(self.table, recipe) + notes.decision_notes(self, recipe)

    def write_rows(self, positions: np.ndarray, suffix: str, out: BinaryIO) -> None:
        self.writer.write([self.table.cells.iloc[positions]], suffix, out)
