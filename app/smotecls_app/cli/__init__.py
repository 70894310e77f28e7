"""The command line. Commands import the engine when they run, so that help is immediate."""

import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from smotecls_app.cli import options
from smotecls_app.cli.compare import compare
from smotecls_app.cli.resample import resample
from smotecls_app.cli.roles import roles
from smotecls_app.cli.suspects import suspects
from smotecls_app.cli.terminal import complain, progress_bar
from smotecls_app.named import NAMED
from smotecls_core.errors import InputError

cli = typer.Typer(
    help="See which rare rows look mislabelled, drop them, and oversample the rest.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@cli.command()
def app(
    folder: Annotated[
        Path | None,
        typer.Argument(help="A folder of Parquet files to open: its rare rows and a sample."),
    ] = None,
    target: options.Target = None,
    recipe_file: options.RecipeFile = None,
    scheduler: options.Scheduler = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="Address to listen on. The page has no login.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(help="Another host name to answer to, such as a proxy's. Repeatable."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Open the workbench in a browser."""
    from smotecls_app.server import serve

    if folder is not None and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. To open a file, drop it on the page.")
    if folder is not None:
        from smotecls_core.partitions.running import open_folder

        recipe = options.recipe(recipe_file, target=target).replace(format=".parquet")
        with progress_bar("Reading") as progress:
            NAMED.opened = open_folder(folder, recipe, scheduler, progress)
    elif target or recipe_file or scheduler:
        raise InputError("--target, --recipe and --scheduler go with a folder. Name one.")
    serve(host, port, allow_host or [], browser)


cli.command()(resample)
cli.command()(suspects)
cli.command()(compare)
cli.command()(roles)


def main() -> None:
    # Being told to stop unwinds like Ctrl-C, which removes half-written files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = cli(sys.argv[1:] or ["--help"], prog_name="smotecls", standalone_mode=False)
    except typer.TyperException as error:
        status = complain(f"{error.format_message()} See --help.", 2)
    except InputError as error:
        status = complain(str(error))
    except OSError as error:
        status = complain(f"{error.strerror}: {error.filename}" if error.filename else str(error))
    except MemoryError:
        status = complain("Not enough memory for this table. Try fewer rows or a lower --ratio.")
    sys.exit(status)
