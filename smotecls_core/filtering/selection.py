"""The instant step: thresholds and pins decide which inspected rows stay."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.filtering.inspection import Inspection, Pool
from smotecls_core.filtering.settings import Share
from smotecls_core.tables.datasets.dataset import Dataset

MIN_PARENTS = 2


def _no_rows() -> np.ndarray:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Pins:
    """Data set rows whose fate the user has fixed."""

    keep: np.ndarray = field(default_factory=_no_rows)
    drop: np.ndarray = field(default_factory=_no_rows)


NO_PINS = Pins()


@dataclass(frozen=True, eq=False)
class Selection:
    """Masks over the data set's rows."""

    trusted: np.ndarray  # may be a parent of new rows
    kept: np.ndarray  # stays in the output
    dropped: np.ndarray = field(default_factory=_no_rows)  # the rows that the user took out

    @property
    def removed(self) -> np.ndarray:
        return np.flatnonzero(~self.kept)


def select(
    dataset: Dataset,
    inspections: Mapping[int, Inspection],
    shares: Mapping[int, tuple[Share, Share]],
    pins: Pins = NO_PINS,
    keep_filtered: bool = False,
) -> Selection:
    """Filter each class code in `shares` at its (τ1, τ2)."""
    trusted = np.ones(len(dataset), dtype=bool)
    for code, pair in shares.items():
        inspection = inspections[code]
        for pool, share in zip(inspection.pools, inspection.shares(pair), strict=True):
            trusted[pool.rows[pool.kept_count(share) :]] = False
    return _overruled(trusted, pins, keep_filtered)


def _overruled(passed: np.ndarray, pins: Pins, keep_filtered: bool) -> Selection:
    trusted = passed.copy()
    trusted[pins.keep] = True
    kept = trusted | keep_filtered
    trusted[pins.drop] = kept[pins.drop] = False
    return Selection(trusted, kept, pins.drop)


def tally_by_cutoff(
    pool: Pool, rows: int, pins: Pins, keep_filtered: bool, count: Callable[[Selection], np.ndarray]
) -> np.ndarray:
    """For each number of rows that the threshold may pass: how many in the pool `count` marks.

    This lets a slider show counts without knowing the rule.
    """
    above, below = (
        np.append(
            0, count(_overruled(np.full(rows, passed), pins, keep_filtered))[pool.rows].cumsum()
        )
        for passed in (True, False)
    )
    return above + below[-1] - below


def check_parents(dataset: Dataset, selection: Selection) -> None:
    """Refuse thresholds that leave a class too few rows to make new ones from."""
    left, dropped = (
        np.bincount(dataset.codes[rows], minlength=len(dataset.classes))
        for rows in (selection.trusted, selection.dropped)
    )
    for code in np.flatnonzero(dropped < dataset.sizes):  # a class may be dropped on purpose
        if left[code] < min(MIN_PARENTS, dataset.sizes[code]):
            raise InputError(
                f"Class {dataset.classes[code]!r} keeps {left[code]} of its {dataset.sizes[code]} "
                f"rows, and needs {MIN_PARENTS}. Raise τ1 (keep_easy) or τ2 (keep_hard), or drop "
                "fewer rows."
            )
