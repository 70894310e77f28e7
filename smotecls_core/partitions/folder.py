"""A folder of Parquet files as one table, known from its paths and footers alone."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from smotecls_core.errors import InputError
from smotecls_core.partitions.partition import Partition, opened, stamp_of
from smotecls_core.tables.text import listed, shown

_PARTITION_CELLS = 20_000_000
_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"
# Such folders keep replaced and deleted rows in files that only their log tells from live ones.
_LOGS = {"Delta Lake": "_delta_log", "Hudi": ".hoodie", "Iceberg": "metadata/*.metadata.json"}


@dataclass(frozen=True, eq=False)
class Folder:
    path: Path
    partitions: tuple[Partition, ...]  # in the order of their paths
    schema: pa.Schema  # to work with: the files' columns, and then keys that only paths give
    stored: pa.Schema  # what the files hold
    keys: tuple[str, ...]  # columns by which subfolders are named, as in year=2024
    subfolders: dict[tuple[str, str | None], str]  # the name for each key and value
    compression: str
    notes: tuple[str, ...]

    @classmethod
    def open(cls, path: Path) -> "Folder":
        path = path.resolve()
        files, others = _files(path)
        footers = {file: footer for file in files if sum((footer := _Footer.of(file)).groups)}
        if not footers:
            raise InputError(f"{path} holds no Parquet file with rows. Name a file, or another.")
        named = {file: _named_by(file.relative_to(path)) for file in footers}
        keys = _common_keys(named)
        subfolders = {pair: name for pairs in named.values() for pair, name in pairs.items()}
        stored, patchy = _unified({file: footer.schema for file, footer in footers.items()})
        schema = pa.schema(map(_without_views, stored), stored.metadata)
        for key in keys:
            if key not in stored.names:
                schema = schema.append(_key_field(key, [v for k, v in subfolders if k == key]))

        partitions, start = [], 0
        for file, footer in footers.items():
            for groups, rows in _runs(footer.groups, _PARTITION_CELLS // len(schema)):
                constants = dict(iter(named[file]))
                partitions.append(
                    Partition(file, footer.stamp, groups, start, rows, schema, constants)
                )
                start += rows
        plural = "s" * (len(footers) > 1)
        notes = [f"The folder has {start:,} rows in {len(footers):,} Parquet file{plural}."]
        if others:
            notes.append(f"Not Parquet, and so neither read nor written back: {listed(others, 4)}.")
        if patchy := [name for name in patchy if name not in keys]:
            notes.append(f"Columns that some files lack, with gaps there: {listed(patchy)}.")
        compression = next(iter(footers.values())).compression
        return cls(
            path, tuple(partitions), schema, stored, keys, subfolders, compression, tuple(notes)
        )

    def spans(self, positions: np.ndarray) -> Iterator[tuple[Partition, slice]]:
        """Each partition, and which of these rising positions lie in it."""
        for part in self.partitions:
            yield part, slice(*positions.searchsorted([part.start, part.start + part.rows]))

    def subfolder(self, values: list[str | None]) -> Path:
        """Where a row with these values of the keys belongs."""
        return Path(
            *(
                self.subfolders.get((key, value))
                or f"{quote(key, '')}={_NO_VALUE if value is None else quote(value, '')}"
                for key, value in zip(self.keys, values, strict=True)
            )
        )


@dataclass(frozen=True, eq=False)
class _Footer:
    schema: pa.Schema
    groups: list[int]  # the rows in each
    compression: str
    stamp: tuple[int, int]

    @classmethod
    def of(cls, path: Path) -> "_Footer":
        with opened(path) as file:
            groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
            sizes = [group.num_rows for group in groups]
            return cls(file.schema_arrow, sizes, _compression(groups), stamp_of(path))


def _compression(groups: list[pq.RowGroupMetaData]) -> str:
    name = groups[0].column(0).compression if groups else ""
    return name if name in ("ZSTD", "GZIP", "BROTLI", "LZ4") else "SNAPPY"


def _files(folder: Path) -> tuple[list[Path], list[str]]:
    """The Parquet files, with part-2 before part-10, and the names of the other files."""

    def fail(error: OSError) -> None:
        raise error

    found, seen = [], set()
    for root, below, names in os.walk(folder, onerror=fail, followlinks=True):
        if (real := Path(root).resolve()) in seen:
            raise InputError(f"{root} leads to rows that are already in the folder. Remove it.")
        seen.add(real)
        for kind, log in _LOGS.items():
            if any(real.glob(log)):
                raise InputError(
                    f"{root} is a table of {kind}, whose files include old versions of rows. "
                    "Export it to plain Parquet first."
                )
        below[:] = [name for name in below if _is_data(name)]
        found += [Path(root, name) for name in names if _is_data(name)]
    found.sort(key=lambda file: (re.sub(r"\d+", lambda n: n[0].zfill(20), str(file)), file))
    is_parquet = {file: _is_parquet(file) for file in found}
    others = [str(file.relative_to(folder)) for file in found if not is_parquet[file]]
    return [file for file in found if is_parquet[file]], others


def _is_data(name: str) -> bool:
    """Writers mark their bookkeeping with a dot or an underscore, but a key may start with one."""
    return not name.startswith(".") and ("=" in name or not name.startswith("_"))


def _is_parquet(path: Path) -> bool:
    """Hive and Athena give their files no suffix."""
    if path.suffix.lower() in (".parquet", ".parq", ".pq"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _named_by(path: Path) -> dict[tuple[str, str | None], str]:
    """The key and value in each subfolder's name that has them."""
    parts = (name.partition("=") for name in path.parent.parts)
    return {
        (unquote(key), None if value == _NO_VALUE else unquote(value)): f"{key}={value}"
        for key, sign, value in parts
        if key and sign
    }


def _common_keys(named: dict[Path, dict[tuple[str, str | None], str]]) -> tuple[str, ...]:
    examples = {tuple(key for key, _ in pairs): file for file, pairs in named.items()}
    if len(examples) > 1:
        one, other, *_ = examples.values()
        raise InputError(
            f"The subfolders of {one} and {other} name different columns. Move one of them out."
        )
    return next(iter(examples))


def _without_views(field: pa.Field) -> pa.Field:
    """Arrow cannot pick rows from views. The files get them back when they are written."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    return next((field.with_type(to) for view, to in plain.items() if field.type == view), field)


def _key_field(key: str, values: list[str | None]) -> pa.Field:
    whole = all(value is None or re.fullmatch(r"0|-?[1-9][0-9]{0,17}", value) for value in values)
    return pa.field(key, pa.int64() if whole else pa.string())


def _unified(schemas: dict[Path, pa.Schema]) -> tuple[pa.Schema, list[str]]:
    """Every column, in a type that holds all files' cells, and those that some file lacks."""
    whole = next(iter(schemas.values()))
    everywhere = set(whole.names)
    for file, schema in schemas.items():
        if len(set(schema.names)) < len(schema):
            raise InputError(f"{file} has two columns of one name. Rename one of them.")
        everywhere &= set(schema.names)
        if not schema.equals(whole):
            added = [field for field in schema if field.name not in whole.names]
            fields = [_widened(field, schema, file) for field in whole]
            whole = pa.schema([*fields, *added], whole.metadata)
    fields = [field if field.name in everywhere else field.with_nullable(True) for field in whole]
    return pa.schema(fields, whole.metadata), [n for n in whole.names if n not in everywhere]


def _widened(field: pa.Field, schema: pa.Schema, file: Path) -> pa.Field:
    if field.name not in schema.names:
        return field
    pair = [field, schema.field(field.name)]
    if not all(pa.types.is_dictionary(one.type) for one in pair):
        pair = [one.with_type(decoded(one.type)) for one in pair]
    try:
        return pa.unify_schemas([pa.schema([one]) for one in pair], promote_options="permissive")[0]
    except pa.ArrowException:
        raise InputError(
            f"Column {shown(field.name)} holds {pair[1].type} in {file}, and {field.type} in the "
            "files before it. Write them with one type."
        ) from None


def decoded(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _runs(sizes: list[int], most: int) -> Iterator[tuple[range, int]]:
    """Neighbouring row groups with about `most` rows together, and how many they have."""
    first, rows = 0, 0
    for at, size in enumerate(sizes, 1):
        rows += size
        if rows and (rows >= most or at == len(sizes)):
            yield range(first, at), rows
            first, rows = at, 0
