"""What a filtering sampler remembers of a fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from smotecls_core.filtering.groups import GROUP_NAMES
from smotecls_core.filtering.inspection import Inspection


@dataclass(frozen=True, eq=False)
class Inspected:
    """The frames are made on first use, since they need the picture. Arrays are by labelled row."""

    inspections: Mapping[int, Inspection]  # by class code, rarest first
    codes: np.ndarray
    trusted: np.ndarray
    positions: np.ndarray  # in the input
    index: pd.Index  # of the input

    @cached_property
    def by_class(self) -> dict[int, pd.DataFrame]:
        return {code: self._of_input(self._rows(code)) for code in self.inspections}

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Each smaller class by its own inspection, and the largest by the rarest's."""
        if not self.inspections:
            gaps = pd.DataFrame(np.nan, [], ["group", "z1", "z2", "density", "noise_score"])
            return self._of_input(gaps.astype({"group": "str"}))
        rarest, *others = self.inspections
        seen_by = np.where(np.isin(self.codes, others), self.codes, rarest)
        parts = [self._rows(code, np.flatnonzero(seen_by == code)) for code in self.inspections]
        return self._of_input(pd.concat(parts))

    def _rows(self, code: int, rows: np.ndarray | slice = slice(None)) -> pd.DataFrame:
        inspection = self.inspections[code]
        latent = inspection.latent[rows].astype(float)
        columns = {
            "group": pd.array(GROUP_NAMES, dtype="str").take(inspection.groups[rows]),
            **{f"z{axis}": values for axis, values in enumerate(latent.T, 1)},
            "density": inspection.density[rows],
            "noise_score": inspection.noise_score[rows],
        }
        return pd.DataFrame(columns, self.positions[rows], copy=False)

    def _of_input(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows without a label have gaps, and are kept."""
        kept = np.ones(len(self.index), dtype=bool)
        kept[self.positions] = self.trusted
        return rows.reindex(pd.RangeIndex(len(kept))).assign(kept=kept).set_axis(self.index)
