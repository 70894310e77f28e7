"""What a user should know about a table and a recipe, a sentence each."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import listed

if TYPE_CHECKING:
    from smotecls_core.pipeline.prepared import Prepared

_NAMED_COLUMNS = 12


def reading_notes(prepared: "Prepared") -> list[str]:
    table, schema = prepared.table, prepared.dataset.features.schema
    notes = [table.describe(), *table.notes, *prepared.labels.notes, *schema.notes]
    if unlabelled := int((prepared.labels.codes < 0).sum()):
        notes.append(f"Rows without a label, passed through unchanged: {unlabelled:,}.")
    return notes


def role_notes(prepared: "Prepared") -> list[str]:
    columns = defaultdict(list)
    for name, role in prepared.dataset.features.roles.items():
        columns[role].append(name)
    parts = [f"{role}: {listed(names, _NAMED_COLUMNS)}" for role, names in columns.items()]
    cut = any(len(names) > _NAMED_COLUMNS for names in columns.values())
    notes = [f"Column roles. {'; '.join(parts)}." + " `smotecls roles` lists them all." * cut]
    if carried := columns.get(Role.CARRIED):
        notes.append(
            f"Not learned from, and copied from one of each new row's parents: {listed(carried)}."
        )
    return notes


def split_notes(prepared: "Prepared") -> list[str]:
    notes, group, time = [], prepared.group, prepared.time
    if tested := len(prepared.test_positions):
        latest = f", the latest by {time!r}" if time else ""
        share = tested / len(prepared.table.cells)
        notes.append(f"Rows set aside, untouched, for testing: {tested:,} ({share:.0%}){latest}.")
    if group:
        carried = prepared.dataset.features.roles[group] is Role.CARRIED
        unlearned = ", and that column is not learned from" if carried else ""
        notes.append(f"Rows with the same {group!r} stay on one side of every split{unlearned}.")
    if prepared.returning:
        notes.append(
            f"The same {prepared.returning!r} can be on both sides of a split by time, as in real "
            "use. Name it as the group to keep it on one side."
        )
    if barred := len(prepared.barred_positions):
        notes.append(f"Earlier rows of the test rows' groups, in neither file: {barred:,}.")
    if prepared.ties.times is not None and (timeless := int(np.isinf(prepared.ties.times).sum())):
        notes.append(f"Rows without a time, counted as the earliest: {timeless:,}.")
    return notes


def column_notes(table: Table, recipe: Recipe) -> list[str]:
    """How the table's columns differ from those that the recipe was made on."""
    then, now = pd.Index(recipe.columns, dtype="str"), table.cells.columns
    changes = {
        "Columns that the recipe was made on, and this file lacks": then.difference(now, False),
        "Columns that are new since the recipe was made": now.difference(then, False),
    }
    return [
        f"{title}: {listed(list(names))}."
        for title, names in changes.items()
        if len(then) and len(names)
    ]


def decision_notes(prepared: "Prepared", recipe: Recipe) -> list[str]:
    if not recipe.decisions:
        return []
    ledger = prepared.ledger
    made = [(one, review) for review in recipe.decisions for one in review.rows]
    positions = np.concatenate([ledger.locate(review) for review in recipe.decisions])
    notes = [f"{(positions >= 0).sum():,} of {len(made):,} decisions matched a row."]
    lost = [made[at] for at in np.flatnonzero(positions < 0)]
    if names := [one.id or f"row {one.row}" for one, review in lost if review.columns]:
        notes.append(f"Not found here, and so not applied: {listed(names, 6)}.")
    if len(names) < len(lost):
        notes.append("Pins made on another file name only row numbers, and are not applied.")
    standing = ledger.standing(recipe.decisions)
    if tested := int(np.isin(list(standing), prepared.test_positions).sum()):
        notes.append(f"Decisions on test rows, which stay untouched: {tested:,}.")
    labels = sorted({one.label for one in standing.values() if one.label is not None})
    if gone := [name for name, code in zip(labels, ledger.codes(labels), strict=True) if code < 0]:
        notes.append(f"Not a class here, so no row is relabelled to it: {listed(gone)}.")
    return notes
