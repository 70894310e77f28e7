"""smotecls suspects"""

from functools import partial
from pathlib import Path
from typing import Annotated

from smotecls_app.cli import options
from smotecls_app.cli.options import option
from smotecls_app.cli.summary import say_advice
from smotecls_app.cli.terminal import progress_bar, say, show


def suspects(
    source: options.SourceOrFolder,
    output: Annotated[
        Path,
        option("The sheet to write: .xlsx has a drop-down.", "-o", "--output", metavar="SHEET"),
    ],
    target: options.Target = None,
    id: options.Id = None,
    top: Annotated[
        int | None,
        option("List N rows in all. By default, up to 500 suspects a class.", metavar="N"),
    ] = None,
    seed: options.Seed = None,
    roles: options.Roles = None,
    test_share: options.TestShare = None,
    group: options.Group = None,
    no_group: options.NoGroup = False,
    time: options.Time = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    scheduler: options.Scheduler = None,
    recipe_file: options.RecipeFile = None,
) -> None:
    """List the rows of every class that look mislabelled, for someone who knows the data."""
    import numpy as np
    import pandas as pd

    from smotecls_core.pipeline import handover, notes
    from smotecls_core.pipeline.files import open_table
    from smotecls_core.pipeline.prepared import Prepared
    from smotecls_core.tables.files.disk import check_outputs, write_all
    from smotecls_core.tables.files.writing import output_suffix

    suffix = output_suffix(output.name)
    handover.check_top(top)
    check_outputs([output], [source, recipe_file])
    handover.check_unanswered(output)
    with progress_bar("Reading") as progress:
        recipe = options.recipe(
            recipe_file, roles, no_group=no_group, target=target, id=id, seed=seed,
            test_share=test_share, group=group, time=time, sheet=sheet, header=header,
            encoding=encoding,
        )  # fmt: skip
        if options.is_folder(source, scheduler):
            from smotecls_core.partitions.draft import check_outside
            from smotecls_core.partitions.running import open_folder_for_review

            check_outside(source, [output])
            scoring, progress = progress.part(0, 0.8), progress.part(0.8, 1)
            table, recipe = open_folder_for_review(source, recipe, top, scheduler, scoring)
        else:
            table, recipe = open_table(source, recipe)
        prepared = Prepared.of(table, recipe)
        dataset = prepared.dataset
        found = handover.suspects_of(dataset, recipe, progress.part(0.1, 0.9))
        rows = handover.undecided(prepared, recipe, found, top)
        progress(0.9, "Writing")
        write_all({output: partial(handover.write_sheet, prepared, found, rows, suffix)})

    known_by = repr(prepared.ledger.id) if prepared.ledger.id else "their cells"
    say(
        f"Target {prepared.target!r}, seed {recipe.seed}. Decisions will follow rows by {known_by}."
    )
    listed = np.bincount(dataset.codes[rows], minlength=len(dataset.classes))
    sizes = dataset.sizes.copy()
    sizes[sizes.argmax()] += table.omitted
    show(pd.DataFrame({"class": dataset.classes, "rows": sizes, "listed": listed}))
    about = notes.reading_notes(prepared) + notes.split_notes(prepared)
    for note in about + prepared.fit_notes(recipe):
        say(note)
    say_advice(prepared, recipe)
    say(f"Wrote {output}. Under 'decision', put keep, drop or the right class, or nothing.")
    say("Then give the sheet to `smotecls resample` with --decisions.")
