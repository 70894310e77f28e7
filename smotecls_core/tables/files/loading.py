"""A file as X and y, for the samplers."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa

from smotecls_core.tables.columns.features import asked_roles
from smotecls_core.tables.columns.inference import Inference
from smotecls_core.tables.columns.labels import class_cells, guess_target
from smotecls_core.tables.columns.levels import Spellings
from smotecls_core.tables.columns.quantities import is_categorical
from smotecls_core.tables.files.column_types import conversion
from smotecls_core.tables.files.disk import read_bytes
from smotecls_core.tables.files.options import Reading
from smotecls_core.tables.files.reading import find_column, read_table
from smotecls_core.tables.files.writing import Writer


def load_table(
    path: str | Path,
    target: str | None = None,
    *,
    roles: Mapping[str, str] | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """X and y from any file that the page reads. The target is guessed if left out.

    Samplers take cells exactly as given, so stray spellings are mended here. A warning tells of
    each merge, and of whatever was guessed or left out.
    """
    path, reading = Path(path), Reading.of(sheet=sheet, header=header, encoding=encoding)
    table = read_table(read_bytes(path), path.name, reading)
    target = guess_target(table.cells) if target is None else find_column(table, target)
    cells = table.cells.drop(columns=target)
    roles = {find_column(table, name): role for name, role in (roles or {}).items()}
    schema = Inference(cells, asked_roles(cells, roles), table).schema
    for column in schema.columns:
        if column.levels and column.levels.notes:
            given = cells[column.name]
            cells[column.name] = Spellings.of(given, exact=False).usual_cells(given)
    labels, merges = class_cells(table.cells[target])
    for note in (*table.notes, *merges, *schema.notes):
        warnings.warn(note, stacklevel=2)

    writer = Writer(table, schema)
    if table.file_format.arrow_schema is not None:
        frame = _as_pandas(writer.arrow(cells.assign(**{target: labels})))
        return frame.drop(columns=target), frame[target]
    y = labels if table.file_format.is_typed else conversion(labels, None)(labels)
    # Or a sampler would take ARFF's {1, 2, 3} for a count.
    nominal = [name for name in cells if is_categorical(table.cells[name])]
    return writer.typed(cells).astype(dict.fromkeys(nominal, "category")), y.rename(target)


def _as_pandas(table: pa.Table) -> pd.DataFrame:
    """As pandas would read it, except where that changes a value."""
    columns = {}
    for name in table.column_names:
        kind, gaps = table[name].type, table[name].null_count
        nullable = {pa.bool_(): "boolean"}.get(kind, str(kind).title().replace("Uint", "UInt"))
        if gaps and (pa.types.is_integer(kind) or pa.types.is_boolean(kind)):
            columns[name] = pd.api.types.pandas_dtype(nullable).__from_arrow__(table[name])
        elif pa.types.is_nested(kind) or kind == pa.time64("ns"):
            columns[name] = pd.arrays.ArrowExtensionArray(table[name])
        else:
            columns[name] = table.select([name]).to_pandas().iloc[:, 0]
    return pd.DataFrame(columns, copy=False)
