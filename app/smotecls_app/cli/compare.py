"""smotecls compare"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, BinaryIO

from smotecls_app.cli import options
from smotecls_app.cli.options import option
from smotecls_app.cli.summary import say_advice
from smotecls_app.cli.terminal import progress_bar, say, show
from smotecls_core.errors import InputError
from smotecls_core.evaluation.names import (
    AIMS,
    CLASSIFIERS,
    DEFAULT_METHODS,
    EXTRA_METHODS,
    check_names,
)
from smotecls_core.tables.files.disk import check_outputs, write_all

if TYPE_CHECKING:
    import pandas as pd

    from smotecls_core.evaluation.gains import Choosers
    from smotecls_core.evaluation.recommendation import Recommendation


def compare(
    source: options.Source,
    output: Annotated[
        Path | None, option("Write each fold's scores as CSV.", "-o", "--output", metavar="FILE")
    ] = None,
    report: Annotated[
        Path | None, option("Write a report that opens offline.", metavar="FILE.html")
    ] = None,
    recommend: Annotated[
        Path | None,
        option("Try a few plans instead, and write the best as a recipe.", metavar="RECIPE.json"),
    ] = None,
    aim: Annotated[
        str | None, option(f"For --recommend: {', '.join(AIMS)}. Default ranking.", metavar="A")
    ] = None,
    threshold_map: Annotated[
        bool, option("Score a grid of thresholds instead.", "--threshold-map")
    ] = False,
    target: options.Target = None,
    extra: Annotated[
        list[str] | None,
        option(f"Also try: {', '.join(EXTRA_METHODS)}, or all. Repeatable.", metavar="M"),
    ] = None,
    classifier: Annotated[
        list[str] | None,
        option(
            f"Only these of: {', '.join(CLASSIFIERS)}. Repeatable. --recommend and the map take "
            "one, by default xgboost.",
            metavar="C",
        ),
    ] = None,
    folds: Annotated[
        int | None, option("Default 5, or as many as the rarest class allows.", metavar="N")
    ] = None,
    repeats: Annotated[int, option("Shuffle into folds this many times.", metavar="N")] = 1,
    group: options.Group = None,
    no_group: options.NoGroup = False,
    time: options.Time = None,
    scheduler: Annotated[str | None, option("Run on a Dask cluster.", metavar="ADDRESS")] = None,
    method: options.Method = None,
    keep_easy: options.KeepEasy = None,
    keep_hard: options.KeepHard = None,
    ratio: options.Ratio = None,
    seed: options.Seed = None,
    roles: options.Roles = None,
    image_shape: options.ImageShape = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    recipe_file: options.RecipeFile = None,
) -> None:
    """Find out by cross-validation whether resampling helps on this table, and what to do."""
    check_outputs([output, report, recommend], [source, recipe_file])
    for path, suffix in ((output, ".csv"), (report, ".html"), (recommend, ".json")):
        if path and path.suffix.lower() != suffix:
            raise InputError(
                f"{path} is written as {suffix[1:].upper()}: end its name in {suffix}."
            )
    compares = bool(report) or not (recommend or threshold_map)
    if threshold_map and (recommend or report):
        raise InputError("Run --threshold-map on its own, without --recommend or --report.")
    if (threshold_map or recommend) and len(classifier or []) > 1:
        raise InputError("--recommend and --threshold-map take one --classifier.")
    if extra and not compares:
        raise InputError("--extra adds to the comparison, which this run does not make.")
    if aim and not recommend:
        raise InputError("--aim is for --recommend. Add --recommend RECIPE.json.")
    aim = (aim or "ranking").lower()
    check_names([aim], AIMS, "aim")
    methods = [*DEFAULT_METHODS]
    for name in extra or []:
        methods += EXTRA_METHODS if name == "all" else [name]

    with progress_bar("Reading") as progress:
        table, recipe = options.load(
            source, recipe_file, roles, keep_easy, keep_hard, image_shape, no_group=no_group,
            target=target, method=method, ratio=ratio, seed=seed, group=group, time=time,
            sheet=sheet, header=header, encoding=encoding,
        )  # fmt: skip

        from smotecls_core.evaluation.classifiers import default_classifier, installed_classifiers
        from smotecls_core.evaluation.comparison import cross_validate
        from smotecls_core.evaluation.recommendation import choose_plan, try_plans
        from smotecls_core.evaluation.study import Study, describe_settings
        from smotecls_core.evaluation.thresholds import map_thresholds
        from smotecls_core.pipeline.prepared import Prepared
        from smotecls_core.pipeline.run import Run

        prepared = Prepared.of(table, recipe)
        study = Study.of(prepared, recipe, folds, repeats)
        say_advice(prepared, recipe)
        judge = classifier[0] if classifier else default_classifier()
        task = (study.dataset, recipe, study.splits)
        how: dict[str, Any] = {"scheduler": scheduler, "progress": progress}
        writers: dict[Path, Callable[[BinaryIO], object]] = {}
        advice = None
        if threshold_map:
            scores = map_thresholds(*task, judge, **how)
        if recommend:
            scores = try_plans(*task, judge, **how)
            advice = choose_plan(scores, recipe, aim, study.choosers)
            writers[recommend] = _text(recipe.replace(**advice.changes).to_json())
        if compares:
            comparison = cross_validate(
                *task, methods, classifier or installed_classifiers(), **how
            )
            scores = comparison.scores
            comparison.check()
        if report:
            from smotecls_core.views.report import render_report

            progress(1, "Writing the report")
            named = f"{study.description} {describe_settings(recipe)}"
            run = Run.train(prepared, recipe)
            writers[report] = _text(render_report(run, comparison, named, advice))
        if output:
            writers[output] = lambda out: scores.to_csv(out, index=False)
        write_all(writers)

    say(study.description)
    if threshold_map:
        _show_map(scores, judge, study.choosers)
    if compares:
        say(describe_settings(recipe))
        _show_comparison(scores)
    if advice:
        _show_advice(advice)
    elif compares:
        say("To find the settings that suit your classifier, add --recommend RECIPE.json.")
    if writers:
        say(f"Wrote {', '.join(map(str, writers))}.")


def _text(text: str) -> Callable[[BinaryIO], object]:
    return lambda out: out.write(text.encode(errors="replace"))


def _show_map(cells: "pd.DataFrame", judge: str, choosers: "Choosers") -> None:
    from smotecls_core.evaluation.thresholds import expected_gain, mean_grid

    grid = mean_grid(cells).map("{:.3f}".format, na_action="ignore").fillna("too few rows")
    say(f"AUPRC with {CLASSIFIERS[judge]}:")
    show(grid.add_prefix("keep_easy ").rename_axis(columns=None).reset_index())
    say(expected_gain(cells, choosers))


def _show_comparison(scores: "pd.DataFrame") -> None:
    from smotecls_core.evaluation.verdict import SUMMARY_NOTE, failures, summary, verdict

    rows = summary(scores)
    for name, sentence in verdict(scores).items():
        say()
        say(f"{CLASSIFIERS[name]}: {sentence}")
        if len(own := rows[rows["Classifier"] == CLASSIFIERS[name]]):
            show(own.drop(columns="Classifier"))
    say()
    for sentence in [*failures(scores), SUMMARY_NOTE]:
        say(sentence)


def _show_advice(advice: "Recommendation") -> None:
    from smotecls_core.evaluation.gains import PLUS_MINUS

    say()
    show(advice.table()[["Plan", "AUPRC", "F1", "Recall", "Brier"]])
    say(PLUS_MINUS)
    say()
    say(f"Recommended: {advice}")
