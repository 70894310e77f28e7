"""The review sheet's way out to someone who knows the data, and back into the recipe."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.review.answers import read_answers
from smotecls_core.review.layout import choices, title_of
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.files.disk import read_bytes
from smotecls_core.tables.files.options import Reading
from smotecls_core.tables.files.reading import Table, read_table
from smotecls_core.tables.text import legible

if TYPE_CHECKING:
    from smotecls_core.review.suspects import Suspects


def check_top(top: int | None) -> None:
    if top is not None and not (isinstance(top, int | np.integer) and top >= 1):
        raise InputError(f"Bad value for top: {top!r:.60}. Give a whole number, at least 1.")


def suspects_of(dataset: Dataset, settings: Settings, progress: Progress = SILENT) -> "Suspects":
    """Unlike resampling, this also works where the classes are equal in size."""
    from smotecls_core.filtering.inspection import inspect_classes
    from smotecls_core.review.suspects import Suspects

    sizes = dataset.sizes
    codes = [code for code in np.flatnonzero(sizes).tolist() if code != sizes.argmax()]
    variant = METHODS[settings.method if settings.filters else "guided"].load()
    found = inspect_classes(dataset, codes, variant, settings.model, settings.seed, progress)
    return Suspects.of(dataset, found)


def undecided(
    prepared: Prepared, recipe: Recipe, suspects: "Suspects", top: int | None = None
) -> np.ndarray:
    """The rows to ask about. Test rows are not in the data set, so they are never among them."""
    decided = np.isin(suspects.dataset.positions, list(prepared.ledger.standing(recipe.decisions)))
    return suspects.listed(top, without=np.flatnonzero(decided))


def write_sheet(
    prepared: Prepared, suspects: "Suspects", rows: np.ndarray, suffix: str, out: BinaryIO
) -> None:
    from smotecls_core.review.sheet import sheet_of

    sheet = sheet_of(suspects, rows, prepared.ledger)
    # Renamed as in the sheet, or our own columns would be typed like the table's namesakes.
    table = replace(prepared.table, cells=prepared.table.cells.rename(columns=title_of))
    replace(prepared.writer, table=table).write_sheet(
        sheet.round({"doubt": 3}).reset_index(drop=True),
        suffix,
        out,
        choices={"decision": list(choices(prepared.labels.names))},
        widths={"likelier_label": 14, "reason": 90},
    )


def read_sheet(data: bytes, name: str) -> Table:
    return read_table(data, name, Reading(header=True))


def open_sheet(sheet: str | PathLike[str] | pd.DataFrame) -> Table | pd.DataFrame:
    if isinstance(sheet, pd.DataFrame):
        return sheet
    return read_sheet(read_bytes(Path(sheet)), Path(sheet).name)


def check_unanswered(path: Path) -> None:
    """A sheet that someone has filled in cannot be made again, so it is never written over."""
    try:
        cells = read_sheet(read_bytes(path), path.name).cells
    except (InputError, FileNotFoundError):
        return
    if "decision" in cells and (legible(cells["decision"]).fillna("").str.strip() != "").any():
        raise InputError(f"{path} holds decisions, which would be lost. Choose another name.")


def with_answers(
    prepared: Prepared, recipe: Recipe, sheet: Table | pd.DataFrame
) -> tuple[Recipe, str]:
    """The recipe with a sheet's decisions on top, and a sentence on what they are.

    Training uses the labels that the sheet corrects.
    """
    fates = read_answers(sheet, prepared.ledger)
    actions = [action for action, _ in fates.values()]
    counts = ", ".join(f"{actions.count(one):,} to {one}" for one in ("keep", "drop", "relabel"))
    note = f"All {len(fates):,} of the sheet's decisions matched a row: {counts}."
    decisions = prepared.ledger.decide(recipe.decisions, fates, learned=True)
    return recipe.replace(decisions=decisions), note if fates else "The sheet has no decisions."
