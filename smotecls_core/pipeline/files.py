"""From a file on disk to files on disk. The command adds only options and printing to this."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.pipeline.handover import open_sheet, with_answers
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import DEFAULT_TEST_SHARE, Recipe
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.columns.labels import guess_target
from smotecls_core.tables.files.disk import check_outputs, read_bytes, write_all
from smotecls_core.tables.files.reading import Table, find_column, read_table
from smotecls_core.tables.files.writing import output_suffix

FileName = str | PathLike[str]


@dataclass(frozen=True, eq=False)
class Summary:
    """What `resample_file` did."""

    recipe: Recipe
    counts: pd.DataFrame  # a row per class
    notes: list[str]
    written: list[Path]
    prepared: Prepared = field(repr=False)


def load_recipe(recipe: FileName | Recipe | None, **settings: Any) -> Recipe:
    """A saved recipe, or the default one, with these settings on top."""
    if recipe is None:
        recipe = Recipe(target="")
    elif not isinstance(recipe, Recipe):
        recipe = Recipe.from_json(read_bytes(Path(recipe)))
    return recipe.replace(**settings)


def open_table(path: FileName, recipe: Recipe) -> tuple[Table, Recipe]:
    """The table as the recipe says to read it, and the recipe with a target."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder, and this takes one file. Name a file in it.")
    table = read_table(read_bytes(Path(path)), Path(path).name, recipe.reading)
    target = find_column(table, recipe.target) if recipe.target else guess_target(table.cells)
    return table, recipe.replace(target=target)


def resample_file(
    source: FileName,
    output: FileName,
    recipe: FileName | Recipe | None = None,
    *,
    decisions: FileName | pd.DataFrame | None = None,
    removed: FileName | None = None,
    test_output: FileName | None = None,
    save_recipe: FileName | None = None,
    progress: Progress = SILENT,
    **settings: Any,
) -> Summary:
    """Write the same bytes as the page and `smotecls resample` do for this table and recipe.

    `decisions` is a filled-in review sheet, and `settings` overrule the recipe's keys. Test rows
    go to `test_output`, or else beside the output. All files are written, or none.
    """
    recipe_file = None if recipe is None or isinstance(recipe, Recipe) else Path(recipe)
    sheet_file = (
        None if decisions is None or isinstance(decisions, pd.DataFrame) else Path(decisions)
    )
    recipe = load_recipe(recipe, **settings)
    if test_output and not recipe.test_share:
        recipe = recipe.replace(test_share=DEFAULT_TEST_SHARE)
    output = Path(output)
    if recipe.test_share and not test_output:
        test_output = _beside(output)
    removed, test_output, save_recipe = (
        Path(path) if path else None for path in (removed, test_output, save_recipe)
    )
    suffixes = {path: output_suffix(path.name) for path in (output, removed, test_output) if path}
    check_outputs([output, removed, test_output, save_recipe], [Path(source), sheet_file])
    check_outputs(suffixes, [recipe_file])

    table, recipe = open_table(source, recipe.replace(format=suffixes[output]))
    prepared, notes = Prepared.of(table, recipe), []
    if decisions is not None:
        recipe, note = with_answers(prepared, recipe, open_sheet(decisions))
        prepared, notes = prepared.corrected(recipe), [note]

    # Imported only now, so that bad input is refused before the libraries have loaded.
    from smotecls_core.pipeline.run import Run

    run = Run.train(prepared, recipe, progress.part(0.1, 0.8))
    progress(0.8, "Making new rows")
    result, saved = run.output(), run.saved_recipe()

    progress(0.9, "Writing")
    writers: dict[Path, Callable[[BinaryIO], object]] = {
        output: partial(result.write, suffixes[output], provenance=recipe.provenance)
    }
    for path, rows in ((removed, result.removed_positions), (test_output, prepared.test_positions)):
        if path:
            writers[path] = partial(prepared.write_rows, rows, suffixes[path])
    if save_recipe:
        writers[save_recipe] = lambda out: out.write(saved.to_json().encode())
    write_all(writers)
    notes = [*run.notes(), *notes, *result.notes(), *prepared.writer.notes(suffixes[output])]
    return Summary(saved, result.counts(), notes, list(writers), prepared)


def _beside(output: Path) -> Path:
    """Test rows must land somewhere, or they would be lost."""
    suffix = output_suffix(output.name)
    path = output.with_name(f"{output.name[: -len(suffix)]}-test{suffix}")
    if path.exists():
        raise InputError(f"{path} exists. Say where test rows go with --test-output (test_output).")
    return path
