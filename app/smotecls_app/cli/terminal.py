"""Messages, tables and the progress bar. Users' text is never read as markup or control codes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from smotecls_core.progress import Progress

if TYPE_CHECKING:
    import pandas as pd


def printable(text: object) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(text))


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(printable(text).encode(encoding, "replace").decode(encoding))


def complain(text: str, status: int = 1) -> int:
    print(f"Error: {printable(text)}", file=sys.stderr)
    return status


def show(frame: "pd.DataFrame") -> None:
    cells = frame.map(lambda value: f"{value:,}" if isinstance(value, int) else printable(value))
    for line in cells.to_string(index=False).splitlines():
        say(line.rstrip())


@contextmanager
def progress_bar(first_step: str) -> Iterator[Progress]:
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(first_step, total=1)
        yield Progress(lambda done, step: bar.update(task, completed=done, description=step))
