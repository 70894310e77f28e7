"""Files on disk: checked before the wait, and written all or not at all."""

import secrets
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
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
        with writing(path):
            if any(_same_file(path, other) for other in taken):
                raise InputError(
                    f"{path} is also the input or another output. Choose another name."
                )
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not a plain file. Give the name of a file to write.")
            if not path.parent.is_dir():
                raise InputError(f"The folder {path.parent} does not exist. Create it first.")
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
            if path.exists():
                path.open("r+b").close()
        taken.append(path)


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()


def write_all(writers: Mapping[Path, Callable[[BinaryIO], object]]) -> None:
    """Write each file beside its place, and move them all in once every one is complete."""
    check_outputs(writers, ())
    drafts: dict[Path, Path] = {}
    with ExitStack() as cleanup:
        exit_on_signals(cleanup)
        for path, write in writers.items():
            final = path.resolve()
            draft = drafts[path] = final.with_name(f".smotecls-{secrets.token_hex(6)}.part")
            cleanup.callback(draft.unlink, missing_ok=True)
            with writing(path):
                # A file that was private stays private when it is replaced.
                draft.touch(final.stat().st_mode & 0o777 if final.exists() else 0o666, False)
                with draft.open("wb") as out:
                    write(out)
        for path, draft in drafts.items():
            with writing(path):
                draft.replace(path.resolve())


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """The system's error would name the draft."""
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot write {path}: {reason}. Choose another place.") from error


def exit_on_signals(cleanup: ExitStack) -> None:
    """Left to itself, a hang-up or a kill ends Python without cleaning up."""
    for number in signal.Signals:
        if number.name in ("SIGHUP", "SIGTERM") and signal.getsignal(number) == signal.SIG_DFL:
            with suppress(ValueError):  # only the main thread may
                signal.signal(number, lambda received, _: sys.exit(128 + received))
                cleanup.callback(signal.signal, number, signal.SIG_DFL)
