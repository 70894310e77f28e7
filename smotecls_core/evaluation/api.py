"""The comparison and the threshold map, for tables in memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.dataset import Dataset
from smotecls_core.errors import InputError
from smotecls_core.evaluation.comparison import check_names, cross_validate
from smotecls_core.evaluation.folds import Split, split_folds
from smotecls_core.evaluation.names import CLASSIFIERS, DEFAULT_METHODS
from smotecls_core.evaluation.thresholds import map_thresholds
from smotecls_core.methods import SAMPLER_NAMES
from smotecls_core.recipe import Recipe
from smotecls_core.settings import ModelSettings
from smotecls_core.tables.containers import Container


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
    dataset, recipe, splits = _set_up(X, y, sampler, folds, groups, random_state)
    methods = [*DEFAULT_METHODS, *np.atleast_1d(extra).tolist()]
    classifiers = np.atleast_1d(classifiers).tolist()
    return cross_validate(
        dataset, recipe, splits, methods, classifiers, n_jobs=n_jobs, scheduler=scheduler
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
    dataset, recipe, splits = _set_up(X, y, sampler, folds, groups, random_state)
    return map_thresholds(dataset, recipe, splits, classifier, n_jobs=n_jobs, scheduler=scheduler)


def _set_up(
    X: Any, y: Any, sampler: Any, folds: int, groups: Any, seed: int
) -> tuple[Dataset, Recipe, list[Split]]:
    container = Container.of(X, y, getattr(sampler, "roles", None))
    dataset = Dataset.of(container.features, container.labels)
    if groups is not None:
        if np.shape(groups) != container.labels.codes.shape:
            raise InputError("groups must hold one value for each row of X.")
        groups = pd.Series(groups).iloc[dataset.positions]
    names = dict(zip(container.labels.values.tolist(), dataset.classes, strict=True))
    recipe = _recipe_of(sampler, names, seed)
    return dataset, recipe, split_folds(dataset, folds, groups, seed)


def _recipe_of(sampler: Any, class_names: Mapping[Any, str], seed: int) -> Recipe:
    if sampler is None:
        return Recipe.of(target="y", seed=seed)
    kind = type(sampler).__name__
    check_names([kind], dict.fromkeys(SAMPLER_NAMES.values()), "sampler")
    given = sampler.get_params()
    strategy = given.pop("sampling_strategy")
    if strategy != "auto" and not isinstance(strategy, int | float):
        raise InputError("Folds differ in size, so give sampling_strategy as 'auto' or a ratio.")
    model = {name: given.pop(name) for name in ModelSettings.model_fields if name in given}
    options = {name: given.pop(name) for name in Recipe.model_fields if name in given}
    options.pop("roles")
    for name in ("keep_easy", "keep_hard"):
        if isinstance(options.get(name), Mapping):
            options[name] = {class_names.get(k, str(k)): v for k, v in options[name].items()}
    method = given.pop("variant", kind.lower())
    defaults = type(sampler)().get_params()
    for name in given.keys() - {"random_state", "device"}:
        if given[name] != defaults[name]:
            raise InputError(f"The comparison cannot carry {name}. Leave it at its default.")
    ratio = 1.0 if strategy == "auto" else strategy
    return Recipe.of(target="y", method=method, model=model, ratio=ratio, seed=seed, **options)
