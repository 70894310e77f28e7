"""The splits behind the test file, the comparison, the map and the recommendation."""

from dataclasses import dataclass

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.dealing import deal
from smotecls_core.tables.datasets.ties import Ties

Split = tuple[np.ndarray, np.ndarray]  # a data set's training rows and test rows

DEFAULT_FOLDS = 5
_FEWEST_TRAINING_ROWS = 2  # of a class: new rows need two parents


@dataclass(frozen=True, eq=False)
class SetAside:
    train: Dataset
    test_positions: np.ndarray  # input rows, with or without a label
    # With both a group and a time: the earlier rows of the test rows' groups, which fit no side.
    barred_positions: np.ndarray


def set_aside(dataset: Dataset, share: float, ties: Ties, seed: int) -> SetAside:
    """About `share` of the labelled rows for testing: the latest, or else as many of each class."""
    labelled, sizes = dataset.positions, dataset.sizes
    if ties.times is None:
        spare = np.maximum(sizes - _FEWEST_TRAINING_ROWS, 0)
        counts = np.minimum(np.maximum(np.round(share * sizes), 1), spare).astype(int)
        bundles = ties.bundles[labelled]
        chosen = _test_rows(dataset, bundles, counts, np.random.default_rng([seed, 2]))
        test = np.isin(ties.bundles, bundles[chosen])
        train = ~test
    else:
        (start,) = _cuts(ties.times[labelled], np.array([1 - share]))
        train, test = _forward(ties, start, np.inf)
    rows = np.flatnonzero(train[labelled])
    absent = np.setdiff1d(dataset.codes, dataset.codes[rows])
    if len(absent):
        raise _one_sided(dataset, absent[0], ties)
    if sizes.min() > _FEWEST_TRAINING_ROWS:
        _check_sides(dataset, (rows, np.flatnonzero(test[labelled])), ties)
    return SetAside(dataset.take(rows), np.flatnonzero(test), np.flatnonzero(~train & ~test))


def _test_rows(
    dataset: Dataset, bundles: np.ndarray, counts: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    if np.bincount(bundles).max() > 1:
        return deal(bundles, dataset.codes, np.array([dataset.sizes - counts, counts]), rng) == 1
    # Shuffled once for all classes, so that their spelling and order do not matter.
    order = rng.permutation(len(dataset))
    return np.concatenate([order[dataset.codes[order] == c][:n] for c, n in enumerate(counts)])


def split_folds(
    dataset: Dataset, folds: int | None, ties: Ties | None, seed: int, repeats: int = 1
) -> list[Split]:
    """The folds of each repeat in turn. None asks for five, or as many as the rows allow."""
    # Without the input's ties, the data set's own rows stand for it.
    labelled = np.arange(len(dataset)) if ties is None else dataset.positions
    ties = ties or Ties(dataset.features, dataset.related)
    rarest = int(dataset.sizes.argmin())
    if folds is None:
        members = labelled[dataset.codes == rarest]
        folds = int(np.clip(len(np.unique(ties.bundles[members])), 2, DEFAULT_FOLDS))
    if folds < 2 or repeats < 1:
        raise InputError(
            f"Cross-validation needs at least 2 folds and 1 repeat, not {folds} and {repeats}."
        )
    if dataset.sizes[rarest] < folds:
        raise InputError(
            f"Class {dataset.classes[rarest]!r} has {dataset.sizes[rarest]} rows, too few for "
            f"{folds} folds. Use fewer folds, or merge the class with another."
        )
    if ties.times is None:
        seeds = [(seed + repeat) % 2**32 for repeat in range(repeats)]
        bundles = ties.bundles[labelled]
        splits = [split for s in seeds for split in _shuffled(dataset, bundles, folds, s)]
    elif repeats > 1:
        raise InputError("Folds by time are the same every time, so leave the repeats out.")
    else:
        # Periods hold equally many rare rows, since those are what a fold is scored on.
        rare = labelled[dataset.codes != dataset.sizes.argmax()]
        cuts = _cuts(ties.times[rare], np.arange(1, folds + 1) / (folds + 1))
        sides = (_forward(ties, *ends) for ends in zip(cuts, [*cuts[1:], np.inf], strict=True))
        splits = [(np.flatnonzero(a[labelled]), np.flatnonzero(b[labelled])) for a, b in sides]
    for split in splits:
        _check_sides(dataset, split, ties)
    return splits


def _shuffled(dataset: Dataset, bundles: np.ndarray, folds: int, seed: int) -> list[Split]:
    if np.bincount(bundles).max() == 1:
        from sklearn.model_selection import StratifiedKFold

        splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
        return list(splitter.split(dataset.codes, dataset.codes))
    wanted = np.tile(dataset.sizes / folds, (folds, 1))
    parts = deal(bundles, dataset.codes, wanted, np.random.default_rng([seed, 3]))
    return [(np.flatnonzero(parts != at), np.flatnonzero(parts == at)) for at in range(folds)]


def _cuts(times: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """For each share, the time that has nearest to that share of the rows before it."""
    values, counts = np.unique(times, return_counts=True)
    if len(values) <= len(shares):
        raise InputError(
            f"This split needs {len(shares) + 1} different times among the rows to be tested, and "
            f"there are {len(values)}. Use fewer folds, or a finer time column."
        )
    before = counts.cumsum()[:-1] / len(times)
    nearest = np.array([np.abs(before - share).argmin() for share in shares])
    # Where many rows share a time, cuts that fall together are moved apart.
    steps = np.arange(len(shares))
    apart = np.minimum(np.maximum.accumulate(nearest - steps), len(before) - len(shares)) + steps
    return values[1:][apart]


def _forward(ties: Ties, start: float, end: float) -> tuple[np.ndarray, np.ndarray]:
    """Masks over the input: the rows before a period, and those in it."""
    assert ties.times is not None
    train, test = ties.times < start, (ties.times >= start) & (ties.times < end)
    if ties.related is not None:
        train &= ~np.isin(ties.related, ties.related[test])
    return train, test


def _check_sides(dataset: Dataset, split: Split, ties: Ties) -> None:
    for rows in split:
        if len(present := np.unique(dataset.codes[rows])) < 2:
            absent = np.setdiff1d(dataset.codes, present)
            raise _one_sided(dataset, absent[dataset.sizes[absent].argmin()], ties)


def _one_sided(dataset: Dataset, code: int, ties: Ties) -> InputError:
    if ties.times is not None and ties.related is not None:
        where, advice = "groups and periods", "Split by the group or by the time, not both"
    elif ties.times is not None:
        where, advice = "periods", "Test on a longer period, or split without the time column"
    elif ties.related is not None:
        where, advice = "groups", "Use fewer folds, or another group column"
    else:
        where, advice = "different rows", "Use fewer folds, or merge the class with another"
    return InputError(
        f"Class {dataset.classes[code]!r} lies in too few {where} to be on both sides of each "
        f"split. {advice}."
    )
