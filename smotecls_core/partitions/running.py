"""From a folder on disk to a table to look at, or to a resampled folder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from smotecls_core.partitions.copying import Copier
from smotecls_core.partitions.draft import Draft, check_output_folder
from smotecls_core.partitions.folder import Folder
from smotecls_core.partitions.sample import Sample
from smotecls_core.partitions.searching import Sheet, with_decided, with_doubtful
from smotecls_core.partitions.workers import Workers
from smotecls_core.pipeline.files import FileName, Summary, load_recipe
from smotecls_core.pipeline.handover import open_sheet, with_answers
from smotecls_core.pipeline.output import Output
from smotecls_core.pipeline.prepared import Prepared, check_suits_folder
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import SILENT, Progress
from smotecls_core.synthesis.sizes import rows_to_add, size_at_ratio
from smotecls_core.tables.files.disk import check_outputs, write_all
from smotecls_core.tables.files.writing import output_suffix
from smotecls_core.tables.table import Table

if TYPE_CHECKING:
    from smotecls_core.pipeline.run import Run

BROOD_CELLS = 20_000_000  # new rows are made and written this many cells at a time


def open_folder(
    path: FileName, recipe: Recipe, scheduler: str | None = None, progress: Progress = SILENT
) -> tuple[Table, Recipe]:
    """The rows that `resample_folder` learns from, and the recipe with a target."""
    with Workers.at(scheduler) as workers:
        sample, recipe = _gather(Path(path), recipe, None, workers, progress)
    return sample.table, recipe


def open_folder_for_review(
    path: FileName,
    recipe: Recipe,
    top: int | None = None,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> tuple[Table, Recipe]:
    """Like `open_folder`, with the most doubtful rows of the largest class too."""
    with Workers.at(scheduler) as workers:
        sample, recipe = _gather(Path(path), recipe, None, workers, progress.part(0, 0.2))
        return with_doubtful(sample, recipe, top, workers, progress.part(0.2, 1)).table, recipe


def resample_folder(
    source: FileName,
    output: FileName,
    recipe: FileName | Recipe | None = None,
    *,
    decisions: FileName | pd.DataFrame | None = None,
    removed: FileName | None = None,
    save_recipe: FileName | None = None,
    scheduler: str | None = None,
    progress: Progress = SILENT,
    **settings: Any,
) -> Summary:
    """`resample_file` for a folder of Parquet files, which need not fit in memory.

    `output` is a new folder, and appears whole or not at all. `scheduler` is the address of a Dask
    cluster whose workers see both folders; without one, this machine's threads do the work.
    """
    source, output = Path(source), Path(output)
    removed, save_recipe = (Path(path) if path else None for path in (removed, save_recipe))
    suffix = output_suffix(removed.name) if removed else ""
    check_output_folder(output, source, [removed, save_recipe])
    check_outputs([removed, save_recipe], [_as_path(decisions)])
    check_outputs([removed], [_as_path(recipe)])
    recipe = load_recipe(recipe, **settings).replace(format=".parquet")
    sheet = None if decisions is None else open_sheet(decisions)

    with Draft.of(output) as draft, Workers.at(scheduler) as workers:
        sample, recipe = _gather(source, recipe, sheet, workers, progress.part(0, 0.25))
        prepared, notes = Prepared.of(sample.table, recipe), []
        if sheet is not None:
            recipe, note = with_answers(prepared, recipe, sheet)
            prepared, notes = prepared.corrected(recipe), [note]

        from smotecls_core.pipeline.run import Run

        run = Run.train(prepared, recipe, progress.part(0.25, 0.4))
        result, counts = _write(run, sample, draft, workers, progress.part(0.4, 1))
        draft.check(int(counts["after"].sum()) + sample.census.unlabelled)
        saved, notes = run.saved_recipe(), [*run.notes(), *notes]
        if (described := len(result.resampling.new)) < counts["new"].sum():
            notes.append(f"What follows on new rows was measured on {described:,} of them.")
        notes += result.notes()
        writers: dict[Path, Callable[[BinaryIO], object]] = {}
        if removed:
            writers[removed] = partial(prepared.write_rows, result.removed_positions, suffix)
        if save_recipe:
            writers[save_recipe] = lambda out: out.write(saved.to_json().encode())
        write_all(writers)
        draft.publish()
    return Summary(saved, counts, notes, [output, *writers], prepared)


def _as_path(given: object) -> Path | None:
    return Path(given) if isinstance(given, str | PathLike) else None


def _gather(
    path: Path, recipe: Recipe, sheet: Sheet | None, workers: Workers, progress: Progress
) -> tuple[Sample, Recipe]:
    check_suits_folder(recipe)
    share = 0.4 if recipe.decisions or sheet is not None else 1
    sample = Sample.draw(Folder.open(path), recipe, workers, progress.part(0, share))
    recipe = recipe.replace(target=sample.target)
    return with_decided(sample, recipe, sheet, workers, progress.part(share, 1)), recipe


def _write(
    run: "Run", sample: Sample, draft: Draft, workers: Workers, progress: Progress
) -> tuple[Output, pd.DataFrame]:
    """The last of the outputs, which differ only in their new rows, and the folder's counts."""
    new = 0
    for number, output in enumerate(_broods(run, progress.part(0, 0.3))):
        copier = Copier(sample, draft, _origin_columns(output, run.recipe))
        copier.write_new(output, number)
        counts = output.counts()
        new += counts["new"]
    copier.write_real(output, workers, progress.part(0.3, 1))
    omitted = sample.table.omitted * (
        counts.index == sample.census.names[sample.census.classes.largest]
    )
    after = counts["after"] - counts["new"] + new + omitted
    return output, counts.assign(before=counts["before"] + omitted, new=new, after=after)


def _broods(run: "Run", progress: Progress) -> Iterator[Output]:
    """The ordinary output, as many times as it takes to fill the classes of the whole folder."""
    size = size_at_ratio(run.recipe.ratio, run.largest)
    full = dict.fromkeys(run.targets, size)
    lacking = rows_to_add(run.dataset, full, run.selection.kept)
    count = 1 + sum(lacking.values()) * len(run.prepared.table.cells.columns) // BROOD_CELLS
    seeds = [run.recipe.seed, *np.random.SeedSequence(run.recipe.seed).generate_state(count - 1)]
    for number, seed in enumerate(seeds):
        progress(number / count, "Making new rows")
        targets = {code: size - rows + (rows + number) // count for code, rows in lacking.items()}
        recipe = run.recipe.model_copy(update={"seed": int(seed)})
        yield replace(run, recipe=recipe).output(full | targets)


def _origin_columns(output: Output, recipe: Recipe) -> pa.Schema:
    if not recipe.provenance:
        return pa.schema([])
    origins = output.origins(np.empty(0, np.intp))
    return pa.Schema.from_pandas(origins, preserve_index=False).remove_metadata()
