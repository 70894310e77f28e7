"""Files named on the command line: checked before the wait, and written all or not at all."""

import secrets
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import BinaryIO

from smotecls_core.errors import InputError
from smotecls_core.tables.limits import check_bytes


def read_bytes(path: Path) -> bytes:
    check_bytes(path.stat().st_size, path.name)
    return path.read_bytes()


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    taken = [path for path in inputs if path]
    for path in filter(None, outputs):
        if any(_same_file(path, other) for other in taken):
            raise InputError(f"{path} is also the input or another output. Choose another name.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a plain file. Give the name of a file to write.")
        if not path.parent.is_dir():
            raise InputError(f"The folder {path.parent} does not exist. Create it first.")
        taken.append(path)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def write_all(writers: Mapping[Path, Callable[[BinaryIO], object]]) -> None:
    """Write each file beside its place, and move them all in once every one is complete."""
    drafts: dict[Path, Path] = {}
    try:
        for path, write in writers.items():
            final = path.resolve()
            drafts[final] = final.with_name(f".smotecls-{secrets.token_hex(6)}.part")
            # A file that was private stays private when it is replaced.
            drafts[final].touch(final.stat().st_mode & 0o777 if final.exists() else 0o666, False)
            with drafts[final].open("wb") as out:
                write(out)
        for final, draft in drafts.items():
            draft.replace(final)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
