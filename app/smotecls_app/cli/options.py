"""The options that `resample` and `compare` share, and the recipe that they add up to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from smotecls_app.cli.files import read_bytes
from smotecls_core.errors import InputError
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.tables.columns.roles import Role

if TYPE_CHECKING:
    from smotecls_core.pipeline.recipe import Recipe
    from smotecls_core.tables.files.reading import Table


def option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


_SHARE = "0 to 1, or auto (the default). Repeat as CLASS=SHARE for single classes."

Source = Annotated[Path, typer.Argument(metavar="IN", help="A CSV, TSV, xlsx or Parquet file.")]
Target = Annotated[str | None, option("The class column. Guessed if left out.", metavar="COL")]
Method = Annotated[
    str | None,
    option(f"One of {', '.join(METHODS)}. Default guided.", metavar="M"),
]
KeepEasy = Annotated[
    list[str] | None, option(f"Share kept of the typical rare rows: {_SHARE}", metavar="S")
]
KeepHard = Annotated[
    list[str] | None,
    option(f"Share kept of the rare rows that look like another class: {_SHARE}", metavar="S"),
]
Ratio = Annotated[
    float | None,
    option("Each smaller class's final size, as a share of the largest. Default 1.", metavar="R"),
]
Seed = Annotated[int | None, option("The same seed gives the same rows. Default 0.", metavar="N")]
Roles = Annotated[
    list[str] | None,
    option(
        f"Overrule a column's role: {', '.join(Role)}. Repeatable.", "--role", metavar="COL=ROLE"
    ),
]
Group = Annotated[
    str | None, option("Rows that share this column's value are never split up.", metavar="COL")
]
ImageShape = Annotated[
    str | None, option("For spvl, when rows are pixels: such as 28x28.", metavar="HxW")
]
RecipeFile = Annotated[
    Path | None,
    option("Start from a saved recipe; other options overrule it.", "--recipe", metavar="FILE"),
]


def load(
    source: Path,
    recipe_file: Path | None,
    roles: list[str] | None,
    keep_easy: list[str] | None,
    keep_hard: list[str] | None,
    image_shape: str | None,
    **options: Any,
) -> tuple["Table", "Recipe"]:
    """The table, and the recipe with the given options on top."""
    from smotecls_core.pipeline.recipe import Recipe
    from smotecls_core.tables.columns.labels import guess_target
    from smotecls_core.tables.files.reading import read_table

    saved = Recipe.from_json(read_bytes(recipe_file)) if recipe_file else None
    values = dict(saved or {}) | {k: v for k, v in options.items() if v is not None}
    if roles:
        pairs = (text.rpartition("=") for text in roles)
        values["roles"] = values.get("roles", {}) | {name: role.lower() for name, _, role in pairs}
    for name, texts in (("keep_easy", keep_easy), ("keep_hard", keep_hard)):
        if texts:
            shares, earlier = _shares(texts), values.get(name)
            merges = isinstance(shares, dict) and isinstance(earlier, dict)
            values[name] = values[name] | shares if merges else shares
    if image_shape:
        values["image_shape"] = image_shape.lower().split("x")
    recipe = Recipe.of(**{"target": "", **values})
    given = {"keep_easy": keep_easy, "keep_hard": keep_hard, **options}
    for name in ("keep_easy", "keep_hard", "keep_filtered", "oversampler", "focus"):
        if given.get(name) and not recipe.filters:
            raise InputError(
                f"The method {recipe.method} has no thresholds and no SMOTE step. "
                f"Leave --{name.replace('_', '-')} out."
            )
    if image_shape and not METHODS[recipe.method].reads_images:
        raise InputError("Only spvl reads rows as images. Add --method spvl.")
    table = read_table(read_bytes(source), source.name)
    return table, recipe.replace(target=recipe.target or guess_target(table.cells))


def _shares(texts: list[str]) -> str | dict[str, str]:
    by_class = {name: share for name, _, share in (text.rpartition("=") for text in texts)}
    if "" in by_class and len(by_class) > 1:
        raise InputError("Give one share for all classes, or CLASS=SHARE for each, but not both.")
    return by_class.get("", by_class)
