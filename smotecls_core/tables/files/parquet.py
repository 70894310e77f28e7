"""Reading and writing Parquet. Cells stay in Arrow wherever pandas might change them."""

import json
from collections.abc import Sequence
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from smotecls_core.errors import InputError
from smotecls_core.tables.files.header import unique_names
from smotecls_core.tables.limits import check_bytes, check_input_size
from smotecls_core.tables.table import FileFormat
from smotecls_core.tables.text import as_series


def read_parquet(data: bytes, name: str) -> tuple[pd.DataFrame, FileFormat]:
    pd.io.parquet.get_engine("pyarrow")  # teaches Arrow about periods and intervals
    try:
        file = pq.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
        check_input_size(file.metadata.num_rows, len(file.schema_arrow))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), name)
        table = _with_nanoseconds(file.read(), pq.ParquetFile(pa.BufferReader(data)))
    except (pa.ArrowException, OSError) as error:
        raise InputError(
            f"{name!r} is not a whole Parquet file, or has a column type that Arrow lacks."
            " Export it again."
        ) from error
    return from_arrow(table)


def from_arrow(table: pa.Table) -> tuple[pd.DataFrame, FileFormat]:
    # pandas stores an unnamed index as a column, which its users never see.
    shown = [at for at, title in enumerate(table.column_names) if "__index_level_" not in title]
    table = table.select(shown)
    cells = dict(zip(unique_names(table.column_names), map(as_series, table.columns), strict=True))
    file_format = FileFormat("Parquet", tuple(table.column_names), arrow_schema=table.schema)
    return pd.DataFrame(cells, copy=False), file_format


def _with_nanoseconds(table: pa.Table, finer: pq.ParquetFile) -> pa.Table:
    """INT96 has nanoseconds, but read as such it wraps around outside the years 1677 to 2262."""
    for at, field in enumerate(finer.schema_arrow):
        if pa.types.is_timestamp(field.type) and field.type != table.field(at).type:
            column = finer.read([field.name]).column(0)
            if pc.floor_temporal(column, unit="microsecond").cast("timestamp[us]") == table[at]:
                table = table.set_column(at, field, column)
    return table


def as_arrow(cells: pd.DataFrame, file_format: FileFormat, names: Sequence[str]) -> pa.Table:
    """With the source's own fields for its columns, whose names in `cells` are `names`."""
    table, source = pa.Table.from_pandas(cells, preserve_index=False), file_format.arrow_schema
    if source is None:
        return table
    own = {name: field.with_name(name) for name, field in zip(names, source, strict=True)}
    described: dict[str, Any] = table.schema.pandas_metadata
    saved = (source.pandas_metadata or {}).get("columns", [])
    # pandas cannot read back its own names for nested dtypes.
    flat = {name for name, field in own.items() if not pa.types.is_nested(field.type)}
    described["columns"] = [c for c in described["columns"] if c["field_name"] not in own]
    described["columns"] += [c for c in saved if c.get("field_name") in flat & set(cells)]
    metadata = (source.metadata or {}) | {b"pandas": json.dumps(described)}
    return table.cast(pa.schema([own.get(field.name, field) for field in table.schema], metadata))


def write_parquet(table: pa.Table, names: Sequence[str], out: BinaryIO) -> None:
    metadata = dict(table.schema.metadata)
    if table.column_names != names:  # pandas' notes go by name
        del metadata[b"pandas"]
    table = table.rename_columns(names).replace_schema_metadata(metadata)
    # Floats seldom repeat, and finding that out takes longer than writing them.
    repeating = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    pq.write_table(table, out, use_dictionary=repeating)
