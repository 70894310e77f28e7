"""A resampling as rows of the user's file."""

from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

import numpy as np
import pandas as pd

from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.synthesis.report import report_new_rows
from smotecls_core.synthesis.resampling import Resampling


@dataclass(frozen=True, eq=False)
class Output:
    prepared: Prepared
    resampling: Resampling

    @cached_property
    def kept_positions(self) -> np.ndarray:
        prepared = self.prepared
        gone = (self.removed_positions, prepared.test_positions, prepared.barred_positions)
        return np.delete(np.arange(len(prepared.table.cells)), np.concatenate(gone))

    @property
    def removed_positions(self) -> np.ndarray:
        filtered = self.prepared.dataset.positions[self.resampling.removed]
        return np.union1d(filtered, self.prepared.dropped_positions)

    @cached_property
    def codes(self) -> np.ndarray:
        """Each input row's class in the output."""
        dataset, codes = self.resampling.dataset, self.prepared.labels.codes.copy()
        codes[dataset.positions] = dataset.codes
        return codes

    def counts(self) -> pd.DataFrame:
        """A row per class: rows before, gained by any relabelling, removed, new and after."""
        prepared, labels = self.prepared, self.prepared.labels
        training = np.append(prepared.dataset.positions, prepared.dropped_positions)
        before, corrected, removed, new = (
            np.bincount(codes, minlength=len(labels.names))
            for codes in (
                labels.codes[training],
                self.codes[training],
                self.codes[self.removed_positions],
                self.resampling.new_codes,
            )
        )
        counts = {
            "before": before,
            "relabelled": corrected - before,
            "removed": removed,
            "new": new,
        }
        if (self.codes == labels.codes).all():
            del counts["relabelled"]
        counts["after"] = corrected - removed + new
        return pd.DataFrame(counts, index=pd.Index(labels.names, name="class"))

    def notes(self) -> list[str]:
        """What the new rows are like, a sentence each."""
        reports = report_new_rows(self.resampling).values()
        lines = [line for report in reports for line in report.lines()]
        return list(filter(None, [self.resampling.links.describe(), *lines]))

    def write(self, suffix: str, out: BinaryIO, provenance: bool = False) -> None:
        """The kept rows in input order, then the new rows."""
        parts = [self._kept_cells(), self.new_cells()]
        if provenance:
            origins, real = self.origins(self.kept_positions), len(self.kept_positions)
            parts = [
                pd.concat([part, extra.set_axis(part.index)], axis=1)
                for part, extra in zip(parts, (origins[:real], origins[real:]), strict=True)
            ]
        self.prepared.writer.write(parts, suffix, out)

    def new_cells(self) -> pd.DataFrame:
        prepared, new = self.prepared, self.resampling.new.cells.copy(deep=False)
        labels = prepared.labels.cells(self.resampling.new_codes).set_axis(new.index)
        new.insert(prepared.table.cells.columns.get_loc(prepared.target), prepared.target, labels)
        return new

    def _kept_cells(self) -> pd.DataFrame:
        """A relabelled row takes its label cell from a row of its new class."""
        cells, target, labels = (
            self.prepared.table.cells,
            self.prepared.target,
            self.prepared.labels,
        )
        kept, codes = self.kept_positions, self.codes[self.kept_positions]
        donors = np.where(codes == labels.codes[kept], kept, labels.rows[codes])
        rows = cells.iloc[kept]
        rows[target] = cells[target].iloc[donors].set_axis(rows.index)
        return rows

    def origins(self, kept: np.ndarray) -> pd.DataFrame:
        """The provenance columns of these input rows, and then of the new rows."""
        origins = self.resampling.provenance(kept)
        for parent in ("parent_a", "parent_b"):
            origins[parent] = self.prepared.table.numbers[origins[parent]]
        while origins.columns.isin(self.prepared.table.cells.columns).any():
            origins = origins.add_prefix("smotecls_")
        return origins
