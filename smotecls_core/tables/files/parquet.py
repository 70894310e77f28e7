"""Reading and writing Parquet."""

from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from smotecls_core.errors import InputError
from smotecls_core.tables.files.header import unique_names
from smotecls_core.tables.limits import check_bytes, check_input_size
from smotecls_core.tables.table import FileFormat
from smotecls_core.tables.text import as_text

# What pandas' metadata may call a column whose dtype Arrow's own conversion would not give.
_NULLABLE = ("Int", "UInt", "Float", "boolean", "string")


def read_parquet(data: bytes, name: str) -> tuple[pd.DataFrame, FileFormat]:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        check_input_size(file.metadata.num_rows, len(file.schema_arrow))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        check_bytes(sum(group.total_byte_size for group in groups), name)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name!r} is not a whole Parquet file. Export it again.") from error
    described = (table.schema.pandas_metadata or {}).get("columns", [])
    dtypes = {column.get("field_name"): str(column.get("numpy_type")) for column in described}
    # pandas stores an unnamed index as a column, which its users never see.
    table = table.select(
        [at for at, title in enumerate(table.column_names) if "__index_level_" not in title]
    )
    names = unique_names(table.column_names)
    cells = {
        unique: _as_series(column, dtypes.get(title, ""))
        for unique, title, column in zip(names, table.column_names, table.columns, strict=True)
    }
    types = dict(zip(names, table.schema.types, strict=True))
    return pd.DataFrame(cells, copy=False), FileFormat(tuple(table.column_names), arrow_types=types)


def _as_series(column: pa.ChunkedArray, saved_dtype: str) -> pd.Series:
    kind = column.type
    exact = pd.Series(pd.arrays.ArrowExtensionArray(column))
    if pa.types.is_nested(kind):
        return exact
    # NumPy would turn integers with gaps into floats.
    has_gaps = column.null_count and (pa.types.is_integer(kind) or pa.types.is_boolean(kind))
    if has_gaps or saved_dtype.startswith(_NULLABLE):
        if exact.dtype.kind in "iuf":
            name = str(exact.dtype.numpy_dtype).capitalize().replace("Uint", "UInt")
            return pd.Series(pd.api.types.pandas_dtype(name).__from_arrow__(column))
        return exact.astype("boolean" if exact.dtype.kind == "b" else "string")
    return column.to_pandas().rename(None)


def write_parquet(cells: pd.DataFrame, file_format: FileFormat, out: BinaryIO) -> None:
    """Repeated and empty names are written as they are shown, or nothing could read the file."""
    cells = cells.copy(deep=False)
    for name, column in cells.items():
        if column.dtype == object and name not in file_format.arrow_types:
            try:
                pa.array(column, from_pandas=True)
            except (pa.ArrowException, OverflowError):  # a sheet's column of mixed cells
                cells[name] = pd.array(as_text(column), dtype="str")
    types = [file_format.arrow_types.get(name) for name in cells.columns]
    if len(set(file_format.header)) == len(file_format.header) and all(file_format.header):
        names = [*file_format.header, *cells.columns[len(file_format.header) :]]
        cells.columns = names if len(set(names)) == len(names) else cells.columns
    table = pa.Table.from_pandas(cells, preserve_index=False)
    fields = [
        field if kind is None else field.with_type(kind)
        for field, kind in zip(table.schema, types, strict=True)
    ]
    pq.write_table(table.cast(pa.schema(fields, table.schema.metadata)), out)
