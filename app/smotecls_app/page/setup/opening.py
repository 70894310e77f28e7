"""Opening a file, a sample or a recipe."""

from typing import Any

import pandas as pd

from smotecls_app.named import NAMED
from smotecls_app.page.common.state import Source, State
from smotecls_app.training import warm_up
from smotecls_core import samples
from smotecls_core.errors import InputError
from smotecls_core.pipeline.prepared import asked_roles, check_excerpt
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.tables.columns.labels import guess_target
from smotecls_core.tables.files.reading import find_column, read_table
from smotecls_core.tables.table import Table

SIMULATION, BREAST_CANCER = "simulation.csv", "breast-cancer.csv"
SHEETS = "sheets"  # among the choices: a workbook's sheets, while the chosen one cannot be read


def open_source(state: State, source: Source) -> None:
    # A recipe that a tab handed in is for the file that it had open, and no other.
    waiting = state.waiting if state.lost in (None, source.name) else None
    _read(state, source, waiting or Recipe(target=""))
    if state.table is None:
        state.waiting = waiting
    elif waiting:
        open_recipe(state, waiting)


def open_simulation(state: State) -> None:
    frame, truth = samples.simulation()
    open_source(state, Source(_as_file(frame), SIMULATION, truth == "noise"))


def open_breast_cancer(state: State) -> None:
    warm_up().outcome.result()  # it is importing scikit-learn
    open_source(state, Source(_as_file(samples.breast_cancer()), BREAST_CANCER))


def open_folder(state: State) -> None:
    assert NAMED.opened is not None
    table, recipe = NAMED.opened
    handed_in = state.waiting and state.lost in (None, table.name)
    open_source(state, Source(b"", table.name, table=table))
    if not handed_in:
        state.adopt(_in_own_names(recipe, table), afresh=True)


def _as_file(frame: pd.DataFrame) -> bytes:
    return frame.to_csv(index=False, lineterminator="\n").encode()


def read_again(state: State, **reading: Any) -> None:
    """With another sheet, header or encoding. The settings stay if the sheet and columns do."""
    assert state.source is not None
    before, recipe, waiting = state.table, state.recipe.replace(**reading), state.waiting
    sheets = before.file_format.sheets if before else state.choices.get(SHEETS, ())
    _read(state, state.source, recipe)
    if state.table is None:
        state.waiting, state.choices[SHEETS] = waiting, sheets
    elif waiting:
        open_recipe(state, waiting.replace(**recipe.reading.model_dump()))
    elif (
        before and "sheet" not in reading and before.cells.columns.equals(state.table.cells.columns)
    ):
        state.recipe = recipe


def _read(state: State, source: Source, recipe: Recipe) -> None:
    """Start over on this file, and take from the recipe only how to read it."""
    state.start_over()
    state.source, state.recipe = source, Recipe(target="", **recipe.reading.model_dump())
    try:
        table = source.table or read_table(source.data, source.name, recipe.reading)
    except InputError as error:
        state.unreadable = str(error)
    else:
        state.recipe = state.recipe.replace(target=_usual_target(table))
        state.table = table


def open_recipe(state: State, recipe: Recipe) -> None:
    """Without a table, it waits for one. One that does not fit the table changes nothing."""
    source, table = state.source, state.table
    if source is None or table is None:
        state.waiting, state.lost = recipe, None
        if source is not None and recipe.reading != state.recipe.reading:
            open_source(state, source)
        return
    if recipe.reading != state.recipe.reading:
        table = source.table or read_table(source.data, source.name, recipe.reading)
    recipe = _in_own_names(recipe, table)
    check_excerpt(table, recipe)
    if table is not state.table:
        state.start_over()
        state.source, state.table = source, table
    state.adopt(recipe, afresh=True)
    state.settings_open = False
    if state.trained is None:
        state.start_training()


def _usual_target(table: Table) -> str:
    return table.excerpt.target if table.excerpt else guess_target(table.cells)


def _in_own_names(recipe: Recipe, table: Table) -> Recipe:
    """With columns spelled as the table has them, which is how the page's boxes list them."""
    named = {use: getattr(recipe, use) for use in ("target", "group", "time", "id")}
    found = {use: find_column(table, name) for use, name in named.items() if name}
    found.setdefault("target", _usual_target(table))
    return recipe.replace(**found, roles=asked_roles(table, recipe))
