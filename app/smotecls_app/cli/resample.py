"""smotecls resample"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

from smotecls_app.cli import options
from smotecls_app.cli.options import option
from smotecls_app.cli.summary import say_advice
from smotecls_app.cli.terminal import progress_bar, say, show


def resample(
    source: options.SourceOrFolder,
    output: Annotated[
        Path,
        option("A .csv, .tsv, .xlsx, .parquet or new folder.", "-o", "--output", metavar="OUT"),
    ],
    target: options.Target = None,
    method: options.Method = None,
    keep_easy: options.KeepEasy = None,
    keep_hard: options.KeepHard = None,
    ratio: options.Ratio = None,
    seed: options.Seed = None,
    roles: options.Roles = None,
    oversampler: Annotated[
        str | None,
        option(
            "crossover (the default under guided), smote, borderline or adasyn.", metavar="NAME"
        ),
    ] = None,
    focus: Annotated[
        float | None,
        option(
            "How much new rows favour the clearest rare rows: 0 is like all rare rows, 20 like "
            "the clearest. Default 4, or 0 under paper.",
            metavar="F",
        ),
    ] = None,
    link: Annotated[
        list[str] | None,
        option("Columns that a new row takes from one real row. Repeatable.", metavar="COL,COL"),
    ] = None,
    unlink: Annotated[
        list[str] | None,
        option("Ignore the rules found among these columns. Repeatable.", metavar="COL[,COL]"),
    ] = None,
    decisions: Annotated[
        Path | None, option("A filled-in sheet from `smotecls suspects`.", metavar="SHEET")
    ] = None,
    id: options.Id = None,
    keep_filtered: Annotated[
        bool | None, option("Keep filtered rows, and only stop them from being parents.")
    ] = None,
    provenance: Annotated[
        bool | None, option("Add columns that say where each row came from. Never train on them.")
    ] = None,
    image_shape: options.ImageShape = None,
    removed: Annotated[Path | None, option("Also write the removed rows.", metavar="FILE")] = None,
    test_output: Annotated[
        Path | None, option("Write test rows here: by default a fifth of all.", metavar="FILE")
    ] = None,
    test_share: options.TestShare = None,
    group: options.Group = None,
    no_group: options.NoGroup = False,
    time: options.Time = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    scheduler: options.Scheduler = None,
    recipe_file: options.RecipeFile = None,
    save_recipe: Annotated[Path | None, option("Write the recipe used.", metavar="FILE")] = None,
) -> None:
    """Filter the rare classes and fill them up with new rows."""
    from smotecls_core.pipeline.files import Summary, resample_file
    from smotecls_core.pipeline.recipe import DEFAULT_TEST_SHARE
    from smotecls_core.tables.files.disk import check_outputs

    folder = options.is_folder(source, scheduler)
    check_outputs([None if folder else output, removed, test_output], [recipe_file])
    recipe = options.recipe(
        recipe_file, roles, keep_easy, keep_hard, image_shape, no_group, link, unlink,
        target=target, method=method, ratio=ratio, seed=seed, oversampler=oversampler, focus=focus,
        keep_filtered=keep_filtered, provenance=provenance, id=id, test_share=test_share,
        group=group, time=time, sheet=sheet, header=header, encoding=encoding,
    )  # fmt: skip
    write: Callable[..., Summary] = partial(resample_file, test_output=test_output)
    if folder:
        from smotecls_core.partitions.running import resample_folder

        if test_output:  # so that it is refused
            recipe = recipe.replace(test_share=DEFAULT_TEST_SHARE)
        write = partial(resample_folder, scheduler=scheduler)
    with progress_bar("Reading") as progress:
        done = write(
            source, output, recipe, decisions=decisions, removed=removed,
            save_recipe=save_recipe, progress=progress,
        )  # fmt: skip

    say(f"Target {done.recipe.target!r}, method {recipe.method}, seed {recipe.seed}.")
    show(done.counts.reset_index())
    for note in done.notes:
        say(note)
    say_advice(done.prepared, recipe)
    say(f"Wrote {', '.join(map(str, done.written))}.")
