"""The options that the commands share, and the recipe that they add up to."""

import csv
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from smotecls_core.errors import InputError
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.tables.columns.roles import Role

if TYPE_CHECKING:
    from smotecls_core.pipeline.recipe import Recipe
    from smotecls_core.tables.files.reading import Table


def option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, show_default=False)


_SHARE = "0 to 1, or auto (the default). Repeat as CLASS=SHARE for single classes."

Source = Annotated[Path, typer.Argument(metavar="IN", help="A table: text, Excel or Parquet.")]
SourceOrFolder = Annotated[
    Path,
    typer.Argument(metavar="IN", help="A table: text, Excel, Parquet, or a folder of Parquet."),
]
Scheduler = Annotated[
    str | None, option("For a folder: work on this Dask cluster, not here.", metavar="ADDRESS")
]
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
    option(
        "Each smaller class's final size, as a share of the largest. Default 1; 0 only cleans.",
        metavar="R",
    ),
]
Seed = Annotated[int | None, option("The same seed gives the same rows. Default 0.", metavar="N")]
Roles = Annotated[
    list[str] | None,
    option(
        f"Overrule a column's role: {', '.join(Role)}. Repeatable.", "--role", metavar="COL=ROLE"
    ),
]
Group = Annotated[
    str | None,
    option("Rows that share this column's value are never split up. Guessed.", metavar="COL"),
]
NoGroup = Annotated[bool, option("Guess no group column.", "--no-group")]
Time = Annotated[
    str | None,
    option("Test on the latest rows by this column; folds only look forward.", metavar="COL"),
]
TestShare = Annotated[
    float | None, option("The share of rows set aside for testing before training.", metavar="S")
]
Id = Annotated[
    str | None, option("The column by which decisions follow a row. Guessed.", metavar="COL")
]
Sheet = Annotated[str | None, option("The workbook's sheet to read.", metavar="NAME")]
Header = Annotated[bool | None, option("Whether the first line holds column names. Guessed.")]
Encoding = Annotated[str | None, option("Of a text file, such as cp1250. Guessed.", metavar="E")]
ImageShape = Annotated[
    str | None, option("For spvl, when rows are pixels: such as 28x28.", metavar="HxW")
]
RecipeFile = Annotated[
    Path | None,
    option("Start from a saved recipe; other options overrule it.", "--recipe", metavar="FILE"),
]


def recipe(
    recipe_file: Path | None,
    roles: list[str] | None = None,
    keep_easy: list[str] | None = None,
    keep_hard: list[str] | None = None,
    image_shape: str | None = None,
    no_group: bool = False,
    links: list[str] | None = None,
    unlinks: list[str] | None = None,
    **options: Any,
) -> "Recipe":
    """The saved recipe, or the default one, with the given options on top."""
    from smotecls_core.pipeline.files import load_recipe

    saved = load_recipe(recipe_file)
    values = {name: value for name, value in options.items() if value is not None}
    if no_group and values.setdefault("group", ""):
        raise InputError("Give --group or --no-group, but not both.")
    if roles:
        pairs = (text.rpartition("=") for text in roles)
        values["roles"] = saved.roles | {name: role.lower() for name, _, role in pairs}
    for name, texts in (("keep_easy", keep_easy), ("keep_hard", keep_hard)):
        if texts:
            shares, earlier = _shares(texts), getattr(saved, name)
            merges = isinstance(shares, dict) and isinstance(earlier, dict)
            values[name] = earlier | shares if merges else shares
    for name, texts in (("links", links), ("unlinks", unlinks)):
        if texts:
            values[name] = [*getattr(saved, name), *csv.reader(texts, skipinitialspace=True)]
    if image_shape:
        values["image_shape"] = image_shape.lower().replace("×", "x").split("x")
    chosen = saved.replace(**values)
    for name in ("keep_easy", "keep_hard", "keep_filtered", "oversampler", "focus"):
        if values.get(name) and not chosen.filters:
            raise InputError(
                f"The method {chosen.method} has no thresholds and no SMOTE step. "
                f"Leave --{name.replace('_', '-')} out."
            )
    if image_shape and not METHODS[chosen.method].reads_images:
        raise InputError("Only spvl reads rows as images. Add --method spvl.")
    return chosen


def load(source: Path, *arguments: Any, **options: Any) -> tuple["Table", "Recipe"]:
    """The table, and the `recipe` for these options."""
    from smotecls_core.pipeline.files import open_table

    return open_table(source, recipe(*arguments, **options))


def is_folder(source: Path, scheduler: str | None) -> bool:
    if scheduler is not None and source.is_file():
        raise InputError(f"{source} is one file, and --scheduler is for a folder. Leave it out.")
    return source.is_dir()


def _shares(texts: list[str]) -> str | dict[str, str]:
    by_class = {name: share for name, _, share in (text.rpartition("=") for text in texts)}
    if "" in by_class and len(by_class) > 1:
        raise InputError("Give one share for all classes, or CLASS=SHARE for each, but not both.")
    return by_class.get("", by_class)
