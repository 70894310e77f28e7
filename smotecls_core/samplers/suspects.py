"""The review loop for an X and y in memory."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.pipeline.handover import check_top, open_sheet, suspects_of
from smotecls_core.pipeline.settings import Settings
from smotecls_core.review.answers import read_answers
from smotecls_core.review.ledger import Ledger, guess_id
from smotecls_core.review.sheet import sheet_of
from smotecls_core.samplers.columns import column_of, group_name
from smotecls_core.samplers.parameters import seed_from
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.ties import group_codes


def find_suspects(
    X: Any,
    y: Any,
    *,
    top: int | None = None,
    id: Any = None,
    roles: Mapping[Any, str] | None = None,
    groups: Any = None,
    random_state: int | np.random.RandomState | None = 0,
) -> pd.DataFrame:
    """The labelled rows of every class, or the `top` of them, most doubtful first.

    The frame has X's index and the review sheet's columns, with the doubt as `noise_score`. Rows
    above 0.5 have a `reason`. `id` names the ID column. Rows that share a value of `groups`, which
    is given as to `compare`, never vouch for each other. Both are guessed if left out.
    """
    check_top(top)
    container, ledger = _read(X, y, id, roles)
    if (name := group_name(groups, ledger.cells)) is not None:
        container, ledger = _read(X, y, id, {name: Role.CARRIED, **(roles or {})})
        groups = name
    group = None if groups is False else column_of(groups, ledger.cells, "groups")
    dataset = Dataset.of(container.features, container.labels)
    if group is not None:
        dataset = replace(dataset, related=group_codes(group)[dataset.positions])
    suspects = suspects_of(dataset, Settings.of(seed=seed_from(random_state)))
    sheet = sheet_of(suspects, suspects.listed(top or len(dataset)), ledger)
    sheet = sheet.rename(columns={"doubt": "noise_score"})
    return sheet.set_axis(ledger.cells.index[sheet.index])


def apply_decisions(
    X: Any,
    y: Any,
    sheet: pd.DataFrame | str | Path,
    *,
    id: Any = None,
    roles: Mapping[Any, str] | None = None,
) -> tuple[Any, Any]:
    """X and y without the rows that a filled-in sheet drops, and with the labels that it gives."""
    from sklearn.utils import _safe_indexing  # public in spite of its name

    container, ledger = _read(X, y, id, roles)
    donors, kept = np.arange(len(ledger.cells)), np.ones(len(ledger.cells), dtype=bool)
    labels = container.labels
    for position, (action, label) in read_answers(open_sheet(sheet), ledger).items():
        kept[position] = action != "drop"
        if label is not None:
            donors[position] = labels.rows[labels.names.index(label)]
    rows = np.flatnonzero(kept)
    corrected = _safe_indexing(y, donors[rows])
    if isinstance(y, pd.Series | pd.DataFrame):
        corrected = corrected.set_axis(y.index[rows])
    return _safe_indexing(X, rows), corrected


def _read(X: Any, y: Any, id: Any, roles: Mapping[Any, str] | None) -> tuple[Container, Ledger]:
    container = Container.of(X, y, {**({} if id is None else {id: Role.CARRIED}), **(roles or {})})
    features = container.features
    if not features.source.columns.is_unique:
        raise InputError("X has two columns of one name, which a sheet cannot tell apart.")
    id = guess_id(features.source, features.roles) if id is None else id
    numbers = np.arange(1, len(features) + 1)
    return container, Ledger(features.source, features, container.labels, id, "", numbers)
