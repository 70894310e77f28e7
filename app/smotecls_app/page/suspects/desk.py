"""The suspects of the table on screen, and all that a user can do about them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import uuid4

import numpy as np
import pandas as pd

from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import guarded
from smotecls_app.page.suspects.state import Review
from smotecls_core.errors import InputError
from smotecls_core.filtering.groups import Group
from smotecls_core.pipeline.handover import read_sheet, with_answers
from smotecls_core.review.decisions import Action, Decisions, all_learned
from smotecls_core.review.fingerprints import hash_cells
from smotecls_core.review.suspects import Suspects
from smotecls_core.tables.text import shown

KIND = "Rows to list"
KINDS = ("Rare, looks common", "Common, looks rare", "Decided", "All")

_ROWS_IN_VIEW = 10
_SHOWN_COLUMNS = 100
_DONE = {
    "keep": "Kept",
    "drop": "Dropped",
    "relabel": "Relabelled",
    None: "Withdrew the decision on",
}


def on(state: State, action: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """A widget's callback that runs a `Desk` method on the state as it is by then."""
    return guarded(state, perform, state, action, *arguments)


def perform(state: State, action: Callable[..., object], *arguments: Any) -> None:
    if state.trained is not None:
        try:
            action(Desk(View.of(state, state.trained)), *arguments)
        except InputError as error:
            state.own(Review).refusal = str(error)


@dataclass(frozen=True, eq=False)
class Desk:
    """Rows are the data set's, and positions the table's."""

    view: View

    @property
    def review(self) -> Review:
        return self.view.state.own(Review)

    @property
    def suspects(self) -> Suspects:
        view = self.view
        return view.state.memo(
            "suspects", view.trained.key, lambda: Suspects.of(view.dataset, view.inspections)
        )

    @property
    def positions(self) -> np.ndarray:
        return self.view.dataset.positions

    def rows(self, positions: list[int]) -> np.ndarray:
        """Less any that have become test rows."""
        rows = np.searchsorted(self.positions, positions).clip(max=len(self.positions) - 1)
        return rows[self.positions[rows] == positions]

    @cached_property
    def decided(self) -> np.ndarray:
        pins, mask = self.view.run.pins, np.zeros(len(self.positions), dtype=bool)
        mask[pins.keep] = mask[pins.drop] = True
        return mask

    def of_kind(self, kind: str) -> np.ndarray:
        groups = self.view.inspection.groups
        masks = (groups == Group.HARD_MINORITY, groups == Group.HARD_MAJORITY, self.decided)
        return dict(zip(KINDS, masks, strict=False)).get(kind, np.ones(len(groups), dtype=bool))

    def queue(self) -> np.ndarray:
        """The chosen kind of rows, most doubtful first."""
        ranked = self.suspects.ranked
        return ranked[self.of_kind(self.view.state.choices.get(KIND) or KINDS[0])[ranked]]

    def listed(self) -> np.ndarray:
        if not self.review.picked:
            return self.queue()
        rows = self.rows(self.review.picked)
        return rows[np.argsort(-self.suspects.doubt[rows], kind="stable")]

    def fates(self, rows: np.ndarray) -> np.ndarray:
        run, classes = self.view.run, np.array(self.view.dataset.classes, dtype=object)
        fates = [
            (
                np.isin(rows, run.decided.relabelled),
                "Relabelled " + classes[run.dataset.codes[rows]],
            ),
            (np.isin(rows, run.pins.keep), "Kept by you"),
            (np.isin(rows, run.pins.drop), "Dropped by you"),
            (~run.selection.kept[rows], "Filtered out"),
            (~run.selection.trusted[rows], "Kept, not a parent"),
        ]
        return np.select([mask for mask, _ in fates], [word for _, word in fates], "Kept")

    def cells(self, rows: np.ndarray, **leading: object) -> pd.DataFrame:
        """Number, ID, label and the `leading` columns, then the cells that matter most."""
        dataset, ledger = self.suspects.dataset, self.view.trained.prepared.ledger
        names = ledger.cells.columns[self.suspects.columns[:_SHOWN_COLUMNS]]
        cells = ledger.cells[names.drop(ledger.id, errors="ignore")].iloc[self.positions[rows]]
        ours: dict[str, object] = {"Row": self.view.numbers(rows)}
        if ledger.id is not None:
            ours["ID"] = ledger.ids(self.positions[rows])
        ours |= {"Label": np.array(dataset.classes)[dataset.codes[rows]], **leading}
        cells = cells.rename(columns={name: f"{name} (in the table)" for name in ours})
        return pd.concat([pd.DataFrame(ours), cells.reset_index(drop=True)], axis=1)

    def next_suspect(self) -> None:
        """The first undecided row after the last one looked at, or else before it."""
        review, queue = self.review, self.queue()
        seen = np.flatnonzero(self.positions[queue] == review.cursor)
        waiting = np.flatnonzero(~self.decided[queue])
        later = waiting[waiting > seen[0]] if len(seen) else waiting
        review.pick([], review.place)
        if not len(waiting):
            review.message = "Every row of this list is decided."
            return
        at = int((later if len(later) else waiting)[0])
        review.select([int(self.positions[queue[at]])], review.place)
        review.skipped, review.reached = at - at % _ROWS_IN_VIEW, uuid4().hex

    def find(self, box: str, text: str) -> None:
        """By what was typed into the box "row" or "id"."""
        review, ledger, text = self.review, self.view.trained.prepared.ledger, text.strip()
        review.pick([], "list")
        review.typed = typed = {box: text}
        if not text:
            return
        if box == "id":
            known = ledger.index(ledger.id, ledger.columns).ids
        else:
            known, text = hash_cells(pd.Series(ledger.numbers, dtype=float)), text.replace(",", "")
        found = np.flatnonzero(known == hash_cells(pd.Series([text]))[0]).tolist()
        if not found:
            wanted = "the ID" if box == "id" else "the number"
            raise InputError(f"No row has {wanted} {shown(text)}.")
        if not len(rows := self.rows(found)):
            why = (
                "has no label" if ledger.labels.codes[found[0]] < 0 else "is set aside for testing"
            )
            raise InputError(f"Row {ledger.numbers[found[0]]:,} {why}, so it takes no decision.")
        review.pick(self.positions[rows].tolist(), "list")
        review.typed = typed

    def new_label(self) -> int:
        """The user's choice, or else the likeliest other class of most selected rows."""
        if self.review.new_label is not None:
            return self.review.new_label
        return int(np.bincount(self.suspects.rival[self.rows(self.review.selected)]).argmax())

    def decide(self, action: Action | None) -> None:
        """On the selected rows. None withdraws their decisions."""
        review, prepared = self.review, self.view.trained.prepared
        positions = self.positions[self.rows(review.selected)].tolist()
        if not positions:
            return
        fates: dict[int, Any] = dict.fromkeys(positions, action and (action, None))
        first = self.view.trained.prepared.table.numbers[positions[0]]
        done = f"row {first:,}" if len(positions) == 1 else f"{len(positions):,} rows"
        if action == "relabel":
            code = self.new_label()
            label, own = prepared.labels.names[code], prepared.labels.codes
            fates = {at: ("keep", None) if own[at] == code else (action, label) for at in positions}
            done += f" as “{label}”"
        self._adopt(prepared.ledger.decide(self.view.recipe.decisions, fates))
        review.select([], review.place)
        review.message = f"{_DONE[action]} {done}."

    def undo(self) -> None:
        if self.review.earlier:
            self._train_on(self.review.earlier.pop())
            self.review.select([], self.review.place)
            self.review.message = "Undone."

    def train_again(self) -> None:
        self._adopt(all_learned(self.view.recipe.decisions))
        self.review.close()

    def load_sheet(self, data: bytes, name: str) -> None:
        view = self.view
        recipe, note = with_answers(view.trained.prepared, view.recipe, read_sheet(data, name))
        self._adopt(recipe.decisions)
        self.review.close()
        self.review.message = self.review.news = note

    def _adopt(self, decisions: Decisions) -> None:
        if decisions != self.view.recipe.decisions:
            self.review.remember(self.view.recipe.decisions)
            self._train_on(decisions)

    def _train_on(self, decisions: Decisions) -> None:
        state, self.review.news = self.view.state, ""
        state.change(decisions=decisions)
        if state.trained is None:
            state.start_training()
