"""The output's files: each partition with its few edits, and the new rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from smotecls_core.partitions.draft import Draft
from smotecls_core.partitions.partition import Partition
from smotecls_core.partitions.sample import Sample
from smotecls_core.partitions.workers import Workers
from smotecls_core.pipeline.output import Output
from smotecls_core.progress import Progress


@dataclass(frozen=True, eq=False)
class _Edits:
    """Positions are the folder's, and rising."""

    removed: np.ndarray
    replaced: np.ndarray
    replacements: pa.Table

    def apply(self, start: int, batch: pa.Table) -> pa.Table:
        end = start + len(batch)
        removed = self.removed[(self.removed >= start) & (self.removed < end)]
        replaced = np.flatnonzero((self.replaced >= start) & (self.replaced < end))
        if not len(removed) and not len(replaced):
            return batch
        order = np.arange(len(batch))
        if len(replaced):
            order[self.replaced[replaced] - start] = len(batch) + replaced
            batch = pa.concat_tables([batch, self.replacements])
        return batch.take(np.delete(order, removed - start))


@dataclass(frozen=True, eq=False)
class Copier:
    """Real rows go from file to file as Arrow holds them. Only their positions are decided on."""

    sample: Sample
    draft: Draft
    origins: pa.Schema  # the provenance columns, if any

    @cached_property
    def _schema(self) -> pa.Schema:
        stored = self.sample.folder.stored
        return pa.schema([*stored, *self.origins], stored.metadata)

    def write_real(self, output: Output, workers: Workers, progress: Progress) -> None:
        sample, folder = self.sample, self.sample.folder
        changed, relabelled = self._relabelled(output)
        removed, replaced = sample.positions[output.removed_positions], sample.positions[changed]
        if len(changed) and sample.census.classes.column in folder.keys:
            # Their subfolder gives the label, so they move.
            self._write_by_keys(_with_own_origins(relabelled, replaced, self.origins), "relabelled")
            removed, replaced = np.union1d(removed, replaced), replaced[:0]
        tasks, digits = [], max(5, len(str(len(folder.partitions))))
        spans = zip(folder.spans(removed), folder.spans(replaced), strict=True)
        for at, ((part, gone), (_, other)) in enumerate(spans):
            rows = relabelled.take(np.arange(other.start, other.stop))
            edits = _Edits(removed[gone], replaced[other], rows)
            name = part.path.relative_to(folder.path).with_name(f"part-{at:0{digits}}.parquet")
            write = partial(self.draft.write, self.draft.place(name))
            batches = _Edited(part, edits, self.origins)
            tasks.append(partial(write, batches, self._schema, folder.compression))
        workers.run(tasks, progress, "Writing")

    def write_new(self, output: Output, number: int) -> None:
        if not len(output.resampling.new):
            return
        made = output.prepared.writer.arrow(output.new_cells())
        real, header = self.sample.rows, output.prepared.table.file_format.header
        columns = dict(zip(header, made.columns, strict=True))
        # What a table does not show, such as pandas' index, comes from a parent.
        parents = output.resampling.dataset.positions[output.resampling.parent_a]
        columns |= {n: real[n].take(parents) for n in real.column_names if n not in columns}
        rows = pa.table([columns[name] for name in real.column_names], schema=real.schema)
        if self.origins:
            origins = output.origins(parents[:0])
            for field in self.origins:
                rows = rows.append_column(field, pa.array(origins[field.name], from_pandas=True))
        self._write_by_keys(rows, f"synthetic-{number:05}")

    def _relabelled(self, output: Output) -> tuple[np.ndarray, pa.Table]:
        """The sample's rows that stay under another label, which a row of that class gives."""
        labels, real = output.prepared.labels, self.sample.rows
        changed = np.flatnonzero(output.codes != labels.codes)
        changed = np.setdiff1d(changed, output.removed_positions)
        at = real.schema.get_field_index(self.sample.census.classes.column)
        cells = real.column(at).take(labels.rows[output.codes[changed]])
        return changed, real.take(changed).set_column(at, real.field(at), cells)

    def _write_by_keys(self, rows: pa.Table, name: str) -> None:
        folder = self.sample.folder
        parts = [(Path(), rows)] if not folder.keys else self._by_subfolder(rows)
        for subfolder, part in parts:
            path = self.draft.place(subfolder / f"{name}.parquet")
            self.draft.write(path, [part], self._schema, folder.compression)

    def _by_subfolder(self, rows: pa.Table) -> Iterator[tuple[Path, pa.Table]]:
        folder = self.sample.folder
        keys = {f"key {at}": rows[key].cast(pa.string()) for at, key in enumerate(folder.keys)}
        numbered = pa.table(keys | {"row": np.arange(len(rows))})
        groups = numbered.group_by(list(keys), use_threads=False).aggregate([("row", "list")])
        for at, members in enumerate(groups["row_list"]):
            values = [groups[key][at].as_py() for key in keys]
            yield folder.subfolder(values), rows.take(members.values)


@dataclass(frozen=True, eq=False)
class _Edited:
    """A partition's rows for the output. Unlike a generator, it can be sent to a worker."""

    partition: Partition
    edits: _Edits
    origins: pa.Schema

    def __iter__(self) -> Iterator[pa.Table]:
        for start, batch in self.partition.batches():
            rows = self.edits.apply(start, batch)
            if self.origins:
                kept = np.setdiff1d(np.arange(start, start + len(batch)), self.edits.removed, True)
                rows = _with_own_origins(rows, kept, self.origins)
            yield rows


def _with_own_origins(rows: pa.Table, positions: np.ndarray, origins: pa.Schema) -> pa.Table:
    """A real row is not synthetic, and is both of its own parents."""
    cells = np.zeros(len(rows), bool), positions + 1, positions + 1, np.zeros(len(rows))
    for field, column in zip(origins, cells, strict=False):
        rows = rows.append_column(field, pa.array(column))
    return rows
