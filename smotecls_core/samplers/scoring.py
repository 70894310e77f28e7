"""The comparison and the threshold map, for tables in memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.evaluation.comparison import cross_validate
from smotecls_core.evaluation.names import CLASSIFIERS, DEFAULT_METHODS
from smotecls_core.evaluation.thresholds import map_thresholds
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.base import TableSampler, settings_of
from smotecls_core.samplers.smotecls import SMOTECLS
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split, split_folds


def compare(
    X: Any,
    y: Any,
    sampler: Any = None,
    *,
    extra: Sequence[str] = (),
    classifiers: Sequence[str] = tuple(CLASSIFIERS),
    folds: int = 5,
    groups: Any = None,
    random_state: int = 0,
    n_jobs: int = -1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Cross-validate `sampler` (one of ours; by default `SMOTECLS()`) against the alternatives.

    It is the method "current", beside "none", "threshold", "weights", "smote" and those named in
    `extra`. Rows with the same value in `groups` stay in one fold. Returns a row per method,
    classifier and fold, with a column per metric and, where a method failed, its `error`.
    """
    dataset, settings, splits = _set_up(X, y, sampler, folds, groups, random_state)
    methods = [*DEFAULT_METHODS, *np.atleast_1d(extra).tolist()]
    classifiers = np.atleast_1d(classifiers).tolist()
    return cross_validate(
        dataset, settings, splits, methods, classifiers, n_jobs=n_jobs, scheduler=scheduler
    ).scores


def threshold_map(
    X: Any,
    y: Any,
    sampler: Any = None,
    *,
    classifier: str = "xgboost",
    folds: int = 5,
    groups: Any = None,
    random_state: int = 0,
    n_jobs: int = -1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """AUPRC by keep_easy, keep_hard and fold. The arguments are those of `compare`."""
    dataset, settings, splits = _set_up(X, y, sampler, folds, groups, random_state)
    return map_thresholds(dataset, settings, splits, classifier, n_jobs=n_jobs, scheduler=scheduler)


def _set_up(
    X: Any, y: Any, sampler: Any, folds: int, groups: Any, seed: int
) -> tuple[Dataset, Settings, list[Split]]:
    container = Container.of(X, y, getattr(sampler, "roles", None))
    dataset = Dataset.of(container.features, container.labels)
    if groups is not None:
        if np.shape(groups) != container.labels.codes.shape:
            raise InputError("groups must hold one value for each row of X.")
        groups = pd.Series(groups).iloc[dataset.positions]
    if not isinstance(sampler, TableSampler | None):
        raise InputError(f"{type(sampler).__name__} is not one of this package's samplers.")
    sampler = sampler or SMOTECLS()
    strategy = sampler.sampling_strategy
    if strategy != "auto" and not isinstance(strategy, int | float):
        raise InputError("Folds differ in size, so give sampling_strategy as 'auto' or a ratio.")
    settings = settings_of(sampler).for_labels(container.labels)
    settings = settings.replace(ratio=1.0 if strategy == "auto" else strategy, seed=seed)
    return dataset, settings, split_folds(dataset, folds, groups, seed)
