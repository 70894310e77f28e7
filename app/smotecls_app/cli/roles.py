"""smotecls roles"""

from smotecls_app.cli import options
from smotecls_app.cli.summary import say_advice
from smotecls_app.cli.terminal import say, show


def roles(
    source: options.Source,
    target: options.Target = None,
    roles: options.Roles = None,
    sheet: options.Sheet = None,
    header: options.Header = None,
    encoding: options.Encoding = None,
    recipe_file: options.RecipeFile = None,
) -> None:
    """Show how a table is read, and every column's role, without training."""
    import pandas as pd

    from smotecls_core.pipeline.notes import reading_notes
    from smotecls_core.pipeline.prepared import Prepared

    table, recipe = options.load(
        source, recipe_file, roles, target=target, sheet=sheet, header=header, encoding=encoding
    )
    prepared = Prepared.of(table, recipe)
    found = {**prepared.dataset.features.roles, prepared.target: "target"}
    show(
        pd.DataFrame([(name, str(found[name])) for name in table.cells], columns=["column", "role"])
    )
    for note in reading_notes(prepared):
        say(note)
    say_advice(prepared, recipe)
