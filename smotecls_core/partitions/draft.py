"""An output folder: written out of sight, and moved into place when it is whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from smotecls_core.errors import InputError
from smotecls_core.tables.files.disk import exit_on_signals, writing
from smotecls_core.tables.files.writing import SUFFIXES


def check_output_folder(output: Path, source: Path, files: Iterable[Path | None]) -> None:
    """`files` are the other outputs. Nothing is ever written over a folder that holds anything."""
    if output.name.lower().endswith(tuple(set(SUFFIXES) - {".parquet"})):
        raise InputError(f"A folder is written as a folder of Parquet files, not as {output.name}.")
    with writing(output):
        if output.exists() and (not output.is_dir() or any(output.iterdir())):
            raise InputError(f"{output} exists. Remove it, or choose another name.")
    if os.path.ismount(output.resolve()):
        raise InputError(f"{output} is a disk's top folder. Name a new folder inside it.")
    if not output.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist. Create it first.")
    others = [path for path in files if path]
    check_outside(source, [output, *others])
    check_outside(output, others)


def check_outside(folder: Path, paths: Iterable[Path]) -> None:
    """What lies in a folder would be read as a part of its table."""
    for path in paths:
        if path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"{path} would lie inside {folder}. Choose a place outside it.")


@dataclass(frozen=True)
class Draft:
    """Half-written files lie beside the folder to be, so a lost worker leaves nothing in it."""

    output: Path
    scratch: Path

    @classmethod
    @contextmanager
    def of(cls, output: Path) -> Iterator["Draft"]:
        """Whatever has not been published is removed at the end."""
        output = output.resolve()
        draft = cls(output, output.with_name(f".smotecls-{secrets.token_hex(6)}.part"))
        with ExitStack() as cleanup:
            exit_on_signals(cleanup)
            cleanup.callback(draft._discard)
            with writing(output):
                draft._folder.mkdir(parents=True)
                if output.exists():  # a folder that was private stays private
                    for folder in (draft.scratch, draft._folder):
                        shutil.copymode(output, folder)
            yield draft

    @property
    def _folder(self) -> Path:
        return self.scratch / "folder"

    def place(self, name: Path) -> Path:
        """Where to `write` a file. Workers make no folders, lest one revive a discarded draft."""
        with writing(self.output):
            (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self._folder / name

    def write(
        self, path: Path, batches: Iterable[pa.Table], schema: pa.Schema, compression: str
    ) -> None:
        if not self.scratch.is_dir():
            raise InputError(
                f"A worker cannot see {self.output.parent}. A cluster's workers must be able to "
                "write there, under the same path."
            )
        part = self.scratch / secrets.token_hex(8)
        with writing(self.output):
            with pq.ParquetWriter(part, schema, compression=compression) as out:
                for batch in batches:
                    out.write_table(batch.select(schema.names).cast(schema))
            part.replace(path)

    def check(self, rows: int) -> None:
        """The files, as this machine sees them, must hold that many rows."""
        with writing(self.output):
            files = (path for path in self._folder.rglob("*.parquet") if path.is_file())
            written = sum(pq.read_metadata(path).num_rows for path in files)
            if written != rows:
                raise InputError(
                    f"Only {written:,} of {rows:,} rows reached {self.output.parent}, so nothing "
                    "was kept. Check that all workers share that disk."
                )

    def publish(self) -> None:
        with writing(self.output):
            if self.output.exists():
                self.output.rmdir()
            self._folder.rename(self.output)

    def _discard(self) -> None:
        # Under another name, a worker that is still writing cannot add to it.
        with suppress(OSError):
            shutil.rmtree(self.scratch.rename(self.scratch.with_suffix(".gone")))
