"""A stretch of one Parquet file: the unit of work."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from smotecls_core.errors import InputError
from smotecls_core.tables.text import shown

_BATCH_CELLS = 2_500_000
_BUFFER_BYTES = 1 << 18  # a column's; without one, Arrow holds a whole row group


@dataclass(frozen=True, eq=False)
class Partition:
    """Positions count the whole folder's rows from 0."""

    path: Path
    stamp: tuple[int, int]
    groups: range  # the file's row groups
    start: int
    rows: int
    schema: pa.Schema  # the folder's
    constants: Mapping[str, str | None]  # cells that only the file's path gives

    def batches(self, only: str | None = None) -> Iterator[tuple[int, pa.Table]]:
        """Each batch's first position and its rows, with the folder's columns or `only` one."""
        schema = self.schema if only is None else pa.schema([self.schema.field(only)])
        start, size = self.start, max(1, _BATCH_CELLS // len(schema))
        with opened(self.path) as file:
            if stamp_of(self.path) != self.stamp:
                raise InputError(f"{self.path} changed during the run. Run again.")
            names = [name for name in file.schema_arrow.names if name in schema.names]
            self._check_int96(file, names)
            for batch in file.iter_batches(size, list(self.groups), names, use_threads=False):
                columns = [self._column(batch, field) for field in schema]
                yield start, pa.table(columns, schema=schema)
                start += len(batch)

    def _check_int96(self, file: pq.ParquetFile, names: list[str]) -> None:
        """Such times are read in microseconds, as nanoseconds reach only from 1677 to 2262."""
        old = [c.path for c in file.schema if c.physical_type == "INT96" and c.path in names]
        if not old:
            return
        with pq.ParquetFile(self.path) as finer:
            for name in old:
                for group in self.groups:
                    coarse, fine = (one.read_row_group(group, [name])[0] for one in (file, finer))
                    # Outside those years both wrap around alike.
                    if pc.multiply(coarse.cast(pa.int64()), 1000) != fine.cast(pa.int64()):
                        raise InputError(
                            f"Column {shown(name)} of {self.path} has nanoseconds in the INT96 "
                            "form, which would be lost. Export it with ordinary timestamps."
                        )

    def _column(self, batch: pa.RecordBatch, field: pa.Field) -> pa.Array:
        if batch.schema.get_field_index(field.name) >= 0:
            return batch[field.name].cast(field.type)
        if (constant := self.constants.get(field.name)) is None:
            return pa.nulls(len(batch), field.type)
        return pa.repeat(pa.scalar(constant).cast(field.type), len(batch))


@contextmanager
def opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(
            path, buffer_size=_BUFFER_BYTES, pre_buffer=False, coerce_int96_timestamp_unit="us"
        ) as file:
            yield file
    except FileNotFoundError as error:
        raise InputError(
            f"{path} is not there. A cluster's workers must see the folder under the same path."
        ) from error
    except MemoryError:
        raise
    except (pa.ArrowException, OSError) as error:
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(f"Cannot read {path}: {reason}. Export it again.") from error


def stamp_of(path: Path) -> tuple[int, int]:
    """Rows are known by their place, so a file must stay the same from pass to pass."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns
