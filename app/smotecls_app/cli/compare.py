"""smotecls compare"""

from pathlib import Path
from typing import Annotated

from smotecls_app.cli import options
from smotecls_app.cli.files import check_outputs, write_all
from smotecls_app.cli.options import option
from smotecls_app.cli.terminal import progress_bar, say, show
from smotecls_core.errors import InputError
from smotecls_core.evaluation.names import CLASSIFIERS, DEFAULT_METHODS, EXTRA_METHODS


def compare(
    source: options.Source,
    output: Annotated[
        Path | None, option("Write each fold's scores as CSV.", "-o", "--output", metavar="FILE")
    ] = None,
    target: options.Target = None,
    extra: Annotated[
        list[str] | None,
        option(f"Also try: {', '.join(EXTRA_METHODS)}, or all. Repeatable.", metavar="M"),
    ] = None,
    classifier: Annotated[
        list[str] | None,
        option(f"Only these of: {', '.join(CLASSIFIERS)}. Repeatable.", metavar="C"),
    ] = None,
    folds: Annotated[int, option("Default 5.", metavar="N")] = 5,
    group: options.Group = None,
    threshold_map: Annotated[
        bool,
        option(
            "Score a grid of thresholds instead, with xgboost or one --classifier.",
            "--threshold-map",
        ),
    ] = False,
    scheduler: Annotated[str | None, option("Run on a Dask cluster.", metavar="ADDRESS")] = None,
    method: options.Method = None,
    keep_easy: options.KeepEasy = None,
    keep_hard: options.KeepHard = None,
    ratio: options.Ratio = None,
    seed: options.Seed = None,
    roles: options.Roles = None,
    image_shape: options.ImageShape = None,
    recipe_file: options.RecipeFile = None,
) -> None:
    """Find out by cross-validation whether resampling helps on this table."""
    check_outputs([output], [source, recipe_file])
    if output and output.suffix.lower() != ".csv":
        raise InputError(f"Scores are written as CSV, so {output} should end in .csv.")
    if threshold_map and (extra or len(classifier or []) > 1):
        raise InputError("The threshold map takes one --classifier, and no --extra.")

    with progress_bar("Reading") as progress:
        table, recipe = options.load(
            source, recipe_file, roles, keep_easy, keep_hard, image_shape,
            target=target, method=method, ratio=ratio, seed=seed, group=group,
        )  # fmt: skip

        from smotecls_core.evaluation.comparison import cross_validate
        from smotecls_core.evaluation.thresholds import expected_gain, map_thresholds
        from smotecls_core.evaluation.verdict import summary, verdict
        from smotecls_core.pipeline.workflow import Prepared
        from smotecls_core.tables.datasets.splits import split_folds

        prepared = Prepared.of(table, recipe)
        dataset = prepared.dataset
        splits = split_folds(dataset, folds, prepared.groups(recipe.group), recipe.seed)
        if threshold_map:
            name = classifier[0] if classifier else "xgboost"
            scores = map_thresholds(
                dataset, recipe, splits, name, scheduler=scheduler, progress=progress
            )
        else:
            named = [name for name in extra or [] if name != "all"]
            methods = [*DEFAULT_METHODS, *named, *EXTRA_METHODS * ("all" in (extra or []))]
            scores = cross_validate(
                dataset, recipe, splits, methods, classifier or list(CLASSIFIERS),
                scheduler=scheduler, progress=progress,
            ).scores  # fmt: skip

    if output:
        write_all({output: lambda out: scores.to_csv(out, index=False)})
    say(f"Target {prepared.target!r}, {folds} folds, seed {recipe.seed}.")
    if threshold_map:
        grid = scores.pivot_table("auprc", "keep_hard", "keep_easy").map("{:.3f}".format)
        show(grid.add_prefix("keep_easy ").rename_axis(columns=None).reset_index())
        say(expected_gain(scores))
        return
    rows = summary(scores)
    for name, sentence in verdict(scores).items():
        say()
        say(f"{CLASSIFIERS[name]}: {sentence}")
        show(rows[rows["Classifier"] == CLASSIFIERS[name]].drop(columns="Classifier"))
