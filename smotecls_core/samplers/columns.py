"""Arguments such as `groups`, which name a column of X or give a value for each row."""

from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.datasets.ties import guess_group


def group_name(groups: Any, cells: pd.DataFrame) -> Any | None:
    """The column that `groups` names, if it does. None asks for a guess."""
    if groups is None:
        return guess_group(cells)
    return groups if np.isscalar(groups) and groups is not False and groups in cells else None


def column_of(given: Any, cells: pd.DataFrame, name: str) -> pd.Series | None:
    if given is None:
        return None
    if np.isscalar(given):
        if given not in cells.columns:
            raise InputError(f"{name} names the column {given!r}, which is not in X.")
        return cells[given]
    if np.shape(given) != (len(cells),):
        raise InputError(f"{name} must name a column, or hold one value for each row of X.")
    return pd.Series(given, name=name).reset_index(drop=True)
