"""What a split must respect: rows of one person or case, identical rows, and the order of time."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.chunks import row_keys, selector
from smotecls_core.tables.columns.features import Features, read_features
from smotecls_core.tables.columns.identifiers import is_named_id, words_of
from smotecls_core.tables.columns.roles import MEASURED, Role
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import as_cells, as_text, legible, shown, without_gaps

_SUBJECT = re.compile(
    r"(patient|pat|subject|subj|participant|person|individual|customer|cust|client|user|member"
    r"|employee|student|household|borrower|donor|account|device|machine)"
    r" ?(id|uuid|nbr|num|number|no|nr|key|code)|mrn|patient|subject|participant"
)
_SERIAL = r"[^\W\d]*[-_ ]?\d{3,}|[0-9a-fA-F-]{16,}"  # P0154, or a hash
_FEWEST_GROUPS = 10
_FEWEST_UNNAMED_GROUPS = 50  # with fewer values, "store_id" or "type_id" is a category
# Equal rows in such numbers are a common pattern of a coarse table, and no copies of one record.
_PATTERN_ROWS, _PATTERN_SHARE = 20, 0.05


@dataclass(frozen=True, eq=False)
class Ties:
    """Each array has an entry for every row of `features`, with or without a label."""

    features: Features
    related: np.ndarray | None = None  # equal for the rows of one group
    times: np.ndarray | None = None  # larger is later; -inf where the time is missing

    @classmethod
    def of(
        cls,
        features: Features,
        group: pd.Series | None = None,
        time: pd.Series | None = None,
        table: Table | None = None,
    ) -> "Ties":
        """From the cells of the group and time columns. `table` is where they come from."""
        related = None if group is None else group_codes(group)
        return cls(features, related, None if time is None else _read_times(time, table))

    @cached_property
    def bundles(self) -> np.ndarray:
        """Equal for rows that must stay on one side: groups and twins, and chains of the two."""
        twins = _twins(self.features)
        if self.related is None or twins.max() + 1 == len(twins):
            return twins if self.related is None else self.related
        from scipy.sparse import coo_array
        from scipy.sparse.csgraph import connected_components

        rows = len(twins)
        links = coo_array((np.ones(rows, bool), (self.related, rows + twins)), (2 * rows, 2 * rows))
        return connected_components(links, directed=False)[1][self.related]


def group_codes(cells: pd.Series) -> np.ndarray:
    """Case and padding do not count, and a blank cell is related to no other."""
    codes = _names(cells)
    return _alone(codes, codes < 0)


def _names(cells: pd.Series) -> np.ndarray:
    codes, spellings = pd.factorize(as_cells(without_gaps(as_text(legible(cells)))))
    return np.append(pd.factorize(spellings.str.casefold())[0], -1)[codes]


def guess_group(cells: pd.DataFrame) -> Any | None:
    """The column of IDs that repeat, such as a patient's, if there is one among these."""
    found = {}
    for name, column in cells.items():
        subject = isinstance(name, str) and bool(_SUBJECT.fullmatch(words_of(name)))
        if not (subject or is_named_id(name) or _holds_serials(column)):
            continue
        sizes = np.bincount(_names(column) + 1)[1:]
        repeated = sizes[sizes > 1]
        enough = len(sizes) >= (_FEWEST_GROUPS if subject else _FEWEST_UNNAMED_GROUPS)
        # Nothing says whom another ID names, so it must have few rows to a value.
        personal = subject or sizes.sum() <= 20 * len(sizes)
        if len(repeated) and enough and personal and sizes.max() <= len(column) / 4:
            found[name] = (subject, is_named_id(name), repeated.sum())
    return max(found, key=found.__getitem__, default=None)


def _holds_serials(column: pd.Series) -> bool:
    if column.dtype.kind != "O":
        return False
    head = legible(column.iloc[:200]).str.strip().replace("", None).dropna()
    if head.empty or not head.str.fullmatch(_SERIAL).all() or head.str.isdigit().any():
        return False
    # Diagnosis codes look alike, but begin with different letters.
    return head.str.len().min() >= 16 or head.str.replace(r"\d+$", "", regex=True).nunique() == 1


def _read_times(cells: pd.Series, table: Table | None) -> np.ndarray:
    for roles in ({}, {cells.name: Role.CONTINUOUS}, {cells.name: Role.DATE}):
        with suppress(InputError):
            read = read_features(cells.to_frame(cells.name), roles, table)
            if read.schema.columns[0].role in MEASURED:
                return np.nan_to_num(read.matrix[:, 0].astype(np.float64), nan=-np.inf)
    raise InputError(
        f"The time column {shown(cells.name)} does not hold dates or numbers that differ. "
        "Correct its cells, or choose another column."
    )


def _twins(features: Features) -> np.ndarray:
    """Equal for rows that a model cannot tell apart, whatever their labels and carried cells."""
    codes = pd.factorize(row_keys(features.matrix[:, selector(features.schema.learned)]))[0]
    pattern = np.bincount(codes) > max(_PATTERN_ROWS, _PATTERN_SHARE * len(codes))
    return _alone(codes, pattern[codes])


def _alone(codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Codes from 0 up, in which each of the marked rows has its own."""
    return pd.factorize(np.where(rows, -1 - np.arange(len(codes)), codes))[0]
