"""Stratified splits that keep related rows together."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from smotecls_core.errors import InputError
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.text import legible

Split = tuple[np.ndarray, np.ndarray]

_HOLD_OUT_PARTS = 20


def split_folds(dataset: Dataset, folds: int, groups: pd.Series | None, seed: int) -> list[Split]:
    """Training and test rows of each fold."""
    rarest = int(dataset.sizes.argmin())
    if folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if dataset.sizes[rarest] < folds:
        raise InputError(
            f"Class {dataset.classes[rarest]!r} has {dataset.sizes[rarest]} rows, too few for "
            f"{folds} folds. Use fewer folds, or merge the class with another."
        )
    if groups is None:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
        return list(splitter.split(dataset.codes, dataset.codes))
    splits = _grouped(dataset, folds, groups, seed)
    for split in splits:
        _check_classes(dataset, split)
    return splits


def hold_out(dataset: Dataset, share: float, groups: pd.Series | None, seed: int) -> Split:
    """Training rows, and about `share` of each class as test rows."""
    test = np.zeros(len(dataset), dtype=bool)
    if groups is None:
        rng = np.random.default_rng([seed, 2])
        # Shuffled once for all classes, so that their spelling and order do not matter.
        order = rng.permutation(len(dataset))
        for code, size in enumerate(dataset.sizes):
            count = min(max(1, round(share * size)), max(0, size - 2))
            test[order[dataset.codes[order] == code][:count]] = True
    else:
        parts = _grouped(dataset, _HOLD_OUT_PARTS, groups, seed)
        for _, rows in parts[: max(1, round(share * _HOLD_OUT_PARTS))]:
            test[rows] = True
        _check_classes(dataset, (np.flatnonzero(~test), np.flatnonzero(test)))
    return np.flatnonzero(~test), np.flatnonzero(test)


def _grouped(dataset: Dataset, parts: int, groups: pd.Series, seed: int) -> list[Split]:
    codes = pd.factorize(legible(groups).str.strip().str.casefold().replace("", None))[0]
    blank = codes < 0  # related to no other row
    codes[blank] = codes.max() + 1 + np.arange(blank.sum())
    if codes.max() + 1 < parts or dataset.sizes.max() < parts:
        raise InputError(
            f"The group column has {codes.max() + 1} different values, and this split needs "
            f"{parts}. Choose a column that names the person or case behind each row."
        )
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        splitter = StratifiedGroupKFold(parts, shuffle=True, random_state=seed)
        return list(splitter.split(dataset.codes, dataset.codes, codes))


def _check_classes(dataset: Dataset, split: Split) -> None:
    for rows in split:
        if len(absent := np.setdiff1d(dataset.codes, dataset.codes[rows])):
            raise InputError(
                f"Class {dataset.classes[absent[0]]!r} lies in too few groups to be on both sides "
                "of each split. Use fewer folds, or another group column."
            )
