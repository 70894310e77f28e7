"""smotecls resample"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, BinaryIO

from smotecls_app.cli import options
from smotecls_app.cli.files import check_outputs, write_all
from smotecls_app.cli.options import option
from smotecls_app.cli.terminal import progress_bar, say, show
from smotecls_core.errors import InputError


def resample(
    source: options.Source,
    output: Annotated[
        Path,
        option("Where to write: .csv, .tsv, .xlsx or .parquet.", "-o", "--output", metavar="OUT"),
    ],
    target: options.Target = None,
    method: options.Method = None,
    keep_easy: options.KeepEasy = None,
    keep_hard: options.KeepHard = None,
    ratio: options.Ratio = None,
    seed: options.Seed = None,
    roles: options.Roles = None,
    oversampler: Annotated[
        str | None, option("smote (the default), borderline or adasyn.", metavar="NAME")
    ] = None,
    focus: Annotated[
        float | None,
        option("How strongly smote prefers sure parents; 0 treats all alike.", metavar="F"),
    ] = None,
    keep_filtered: Annotated[
        bool | None, option("Keep filtered rows, and only stop them from being parents.")
    ] = None,
    provenance: Annotated[
        bool | None, option("Add columns that say where each row came from. Never train on them.")
    ] = None,
    image_shape: options.ImageShape = None,
    removed: Annotated[Path | None, option("Also write the removed rows.", metavar="FILE")] = None,
    test_output: Annotated[
        Path | None, option("Set test rows aside before training, and write them.", metavar="FILE")
    ] = None,
    test_share: Annotated[
        float | None, option("How many test rows. Default 0.2.", metavar="S")
    ] = None,
    group: options.Group = None,
    recipe_file: options.RecipeFile = None,
    save_recipe: Annotated[Path | None, option("Write the recipe used.", metavar="FILE")] = None,
) -> None:
    """Filter the rare classes and fill them up with new rows."""
    from smotecls_core.pipeline.recipe import DEFAULT_TEST_SHARE
    from smotecls_core.tables.files.writing import output_suffix

    suffixes = {path: output_suffix(path.name) for path in (output, removed, test_output) if path}
    check_outputs([output, removed, test_output, save_recipe], [source])
    check_outputs(suffixes, [recipe_file])

    with progress_bar("Reading") as progress:
        table, recipe = options.load(
            source, recipe_file, roles, keep_easy, keep_hard, image_shape,
            target=target, method=method, ratio=ratio, seed=seed, oversampler=oversampler,
            keep_filtered=keep_filtered, provenance=provenance, test_share=test_share, group=group,
            focus=focus,
        )  # fmt: skip
        if test_output and not recipe.test_share:
            recipe = recipe.replace(test_share=DEFAULT_TEST_SHARE)
        if recipe.test_share and not test_output:
            # Those rows must land somewhere, or they would be lost from the output.
            suffix = suffixes[output]
            test_output = output.with_name(f"{output.name[: -len(suffix)]}-test{suffix}")
            if test_output.exists():
                raise InputError(
                    f"{test_output} exists. Say where test rows go with --test-output."
                )
            suffixes[test_output] = suffix

        from smotecls_core.pipeline.learning import learn
        from smotecls_core.pipeline.workflow import Output, Prepared

        prepared = Prepared.of(table, recipe)
        pins = prepared.pins(recipe)
        learned = learn(prepared.dataset, recipe, progress.part(0.1, 0.8))
        progress(0.8, "Making new rows")
        result = Output(prepared, learned.resample(recipe, pins))

        progress(0.9, "Writing")
        writers: dict[Path, Callable[[BinaryIO], object]] = {
            output: partial(result.write, suffixes[output], provenance=recipe.provenance)
        }
        for path, rows in (
            (removed, result.removed_positions),
            (test_output, prepared.test_positions),
        ):
            if path:
                writers[path] = partial(prepared.write_rows, rows, suffixes[path])
        if save_recipe:
            writers[save_recipe] = lambda out: out.write(recipe.to_json().encode())
        write_all(writers)

    say(f"Target {prepared.target!r}, method {recipe.method}, seed {recipe.seed}.")
    show(result.counts().reset_index())
    for note in [*learned.notes(recipe), prepared.describe_roles(), *prepared.notes(recipe)]:
        say(note)
    say(f"Wrote {', '.join(map(str, writers))}.")
