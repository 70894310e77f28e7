"""Decisions and a table's rows: which row each one is about, and the record of a new one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.review.decisions import MAX_DECISIONS, Action, Decision, Decisions, Review
from smotecls_core.review.fingerprints import as_hex, fingerprints, from_hex, hash_cells
from smotecls_core.review.matching import MISSING, Index, Sought
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.identifiers import is_named_id
from smotecls_core.tables.columns.labels import Labels
from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.text import legible, spread

Fate = tuple[Action, str | None]  # with the new label
Value = TypeVar("Value")

_REMEMBERED = 16


def guess_id(cells: pd.DataFrame, roles: Mapping[Any, Role]) -> Any:
    """The carried column that best names a row: called an ID, or a code that never repeats."""
    best, best_score = None, 0.0
    for name in (name for name, role in roles.items() if role is Role.CARRIED):
        text = legible(cells[name].take(spread(len(cells), 5_000))).str.strip()
        distinct = text[text != ""].nunique() / len(text)
        is_code = distinct == 1 and text.str.fullmatch(r"[\w-]*\d[\w-]*").all()
        score = distinct + 0.5 if is_named_id(name) and distinct > 0.05 else float(is_code)
        if score > best_score:
            best, best_score = name, score
    return best


@dataclass(frozen=True, eq=False)
class Ledger:
    """A whole table, test rows included, as decisions know it. Positions are the table's."""

    cells: pd.DataFrame
    features: Features
    labels: Labels
    id: str | None
    digest: str
    numbers: np.ndarray  # by which users know the rows; rising
    _known: dict[Any, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for name in self.features.roles if name != self.id)

    def positions(self, numbers: np.ndarray) -> np.ndarray:
        """Where the rows with these numbers are, or MISSING."""
        at = self.numbers.searchsorted(numbers).clip(max=len(self.numbers) - 1)
        return np.where(self.numbers[at] == numbers, at, MISSING)

    def ids(self, positions: np.ndarray) -> list[str | None]:
        if self.id is None:
            return [None] * len(positions)
        text = legible(self.cells[self.id].take(positions)).fillna("").str.strip()
        return [cell or None for cell in text.tolist()]

    def values(self, name: str) -> pd.Series:
        """Numbers and dates count by their value, and other cells by their text."""
        measured = self.features.schema.columns[self.features.position(name)].role in MEASURED
        return self.features.values(name) if measured else self.cells[name]

    def index(self, id: str | None, columns: tuple[str, ...]) -> Index:
        """The rows by that ID column and those others, any of which this table may lack."""

        def build() -> Index:
            rows, known = len(self.cells), self.features.roles
            ids = hash_cells(self.cells[id]) if id in known else np.zeros(rows, dtype=np.uint64)
            values = (self.values(name) if name in known else None for name in columns)
            counts = hash_cells(pd.Series(np.arange(rows + 1.0)))
            # A column that has been added cannot tell the sought rows apart, so it is no loss.
            whole = len(columns) >= 0.8 * len(self.columns)
            counted = bool(pd.Series(ids).isin(counts).all())
            return Index(ids, fingerprints(values, rows), self.labels.codes, whole, counted)

        return self._remembered((id, columns), build)

    def codes(self, labels: Sequence[str | None]) -> np.ndarray:
        """Each label's class, however the file has been saved, or -1."""
        names, wanted = self.labels.names, pd.Series(labels, dtype="str").fillna("").str.strip()
        codes = pd.Index(names).get_indexer(wanted)
        ours = pd.Series(hash_cells(pd.Series(names, dtype="str").str.casefold()))
        ours = ours[~ours.duplicated(keep=False) & (ours > 0)]
        alike = pd.Index(ours).get_indexer(hash_cells(wanted.str.casefold()))
        return np.where(codes >= 0, codes, np.append(ours.index, -1)[alike])

    def locate(self, review: Review) -> np.ndarray:
        """The position of each decision's row, or a negative number."""
        return self._remembered(review, lambda: self._locate(review))

    def _locate(self, review: Review) -> np.ndarray:
        positions = self.positions(np.array([one.row for one in review.rows], dtype=np.intp))
        if not review.columns and review.id is None:
            return np.where(review.file_sha256 == self.digest, positions, MISSING)
        index = self.index(review.id, review.columns)
        ids = pd.Series([one.id for one in review.rows], dtype="str")
        return index.find(
            Sought(
                positions,
                hash_cells(ids) * index.ids.any(),
                from_hex([one.cells for one in review.rows], index.prints.shape[1]),
                self.codes([one.was for one in review.rows]),
                np.array([one.distinct for one in review.rows], dtype=bool),
            )
        )

    def standing(self, decisions: Decisions) -> dict[int, Decision]:
        """The decision in force for each position that has one."""
        return {
            position: one
            for review in decisions
            for position, one in zip(self.locate(review).tolist(), review.rows, strict=True)
            if position >= 0
        }

    def decide(
        self, decisions: Decisions, fates: Mapping[int, Fate | None], learned: bool = False
    ) -> Decisions:
        """With these positions' fates in place of earlier ones. None withdraws a decision.

        Decisions that match no row here are kept, since their rows may come back.
        """
        fresh = {
            position: (fate, learned and fate[0] == "relabel")
            for position, fate in fates.items()
            if fate is not None
        }
        if len(fresh) + sum(len(review.rows) for review in decisions) > MAX_DECISIONS:
            raise InputError(f"A recipe holds up to {MAX_DECISIONS:,} decisions. Pick fewer rows.")
        return self._merged(decisions, list(fates), self._recorded(fresh))

    def renewed(self, decisions: Decisions) -> Decisions:
        """The same decisions, with each matched row described as it stands in this table."""
        standing = self.standing(decisions)
        fresh = {at: ((one.action, one.label), one.learned) for at, one in standing.items()}
        return self._merged(decisions, list(standing), self._recorded(fresh))

    def _merged(self, decisions: Decisions, withdrawn: list[int], new: list[Decision]) -> Decisions:
        ours = Review(file_sha256=self.digest, id=self.id, columns=self.columns, rows=())
        reviews = []
        for review in decisions:
            left = list(compress(review.rows, ~np.isin(self.locate(review), withdrawn)))
            if review.replace(rows=()) == ours:
                new = left + new
            else:
                reviews.append(review.replace(rows=left))
        reviews.append(ours.replace(rows=sorted(new, key=lambda one: one.row)))
        return tuple(review for review in reviews if review.rows)

    def _recorded(self, standing: Mapping[int, tuple[Fate, bool]]) -> list[Decision]:
        if not standing:
            return []
        index, positions = self.index(self.id, self.columns), np.array(list(standing))
        names = (*self.labels.names, None)
        rows = []
        for position, id in zip(positions.tolist(), self.ids(positions), strict=True):
            (action, label), learned = standing[position]
            rows.append(
                Decision(
                    row=int(self.numbers[position]),
                    action=action,
                    label=label,
                    learned=learned,
                    was=names[self.labels.codes[position]],
                    id=id,
                    cells=as_hex(index.prints[position]),
                    distinct=bool(index.distinct[position]),
                )
            )
        return rows

    def _remembered(self, key: Any, compute: Callable[[], Value]) -> Value:
        value = self._known.pop(key, None)
        self._known[key] = value = compute() if value is None else value
        for old in list(self._known)[:-_REMEMBERED]:
            self._known.pop(old, None)
        return value
