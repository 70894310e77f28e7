"""The comparison, the threshold map and the recommendation, for tables in memory."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import installed_classifiers
from smotecls_core.evaluation.comparison import cross_validate
from smotecls_core.evaluation.gains import choosers_of
from smotecls_core.evaluation.names import AIMS, DEFAULT_METHODS, check_names
from smotecls_core.evaluation.own_parts import (
    OwnPart,
    OwnSampler,
    is_sampler,
    steps_of,
)
from smotecls_core.evaluation.recommendation import Recommendation, choose_plan, try_plans
from smotecls_core.evaluation.thresholds import map_thresholds
from smotecls_core.samplers.base import TableSampler
from smotecls_core.samplers.task import Seed, Task


def compare(
    X: Any,
    y: Any,
    sampler: Any = None,
    *,
    extra: Sequence[str] = (),
    classifiers: Any = None,
    folds: Any = None,
    repeats: int = 1,
    groups: Any = None,
    time: Any = None,
    random_state: Seed = 0,
    n_jobs: int = -1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Cross-validate `sampler` against the alternatives, everything fitted inside the folds.

    Parameters
    ----------
    sampler : Any imbalanced-learn sampler or pipeline; by default `SMOTECLS()`. It is the method
        "current", beside "none", "cleaned", "threshold", "weights", "smote" and those in `extra`.
    classifiers : Any of "forest", "xgboost" and "logistic" and any scikit-learn classifiers, as a
        list or by name in a mapping. By default the three, or the one that ends the pipeline.
    folds : A number (by default 5, or as many as the rarest class allows), a scikit-learn
        splitter, or pairs of training and test positions.
    repeats : How many times to shuffle the rows into that number of folds.
    groups : A column of X, or a value for each row: equal values stay in one fold. By default an
        ID column that repeats; False for none. Identical rows always stay together.
    time : A column of X, or a date or number for each row: folds train only on earlier rows.

    Returns a row per method, classifier and fold, with a column per metric, the tuned `threshold`
    and, where a method failed, its `error`.
    """
    task = Task.of(X, y, sampler, folds, repeats, groups, time, random_state)
    own, judges = None, None if classifiers is None else task.judges(classifiers)
    if sampler is not None and not _is_settings(sampler):
        resampler, ending = _taken_apart(sampler)
        own = OwnSampler(type(sampler).__name__, resampler, task.labels)
        if ending is not None and judges is None:
            name = type(steps_of(ending)[-1]).__name__
            judges = [OwnPart(name, ending, task.labels, ends_sampler=True)]
    return cross_validate(
        task.dataset, task.settings, task.splits,
        [*DEFAULT_METHODS, *np.atleast_1d(extra).tolist()],
        installed_classifiers() if judges is None else judges,
        sampler=own, n_jobs=n_jobs, scheduler=scheduler,
    ).scores  # fmt: skip


def threshold_map(
    X: Any,
    y: Any,
    sampler: Any = None,
    *,
    classifier: Any = None,
    folds: Any = None,
    repeats: int = 1,
    groups: Any = None,
    time: Any = None,
    random_state: Seed = 0,
    n_jobs: int = -1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """AUPRC by keep_easy, keep_hard and fold, by default with XGBoost. See `compare`."""
    task = Task.of(X, y, _ours(sampler), folds, repeats, groups, time, random_state)
    return map_thresholds(
        task.dataset, task.settings, task.splits, task.judge(classifier),
        n_jobs=n_jobs, scheduler=scheduler,
    )  # fmt: skip


def recommend(
    X: Any,
    y: Any,
    sampler: Any = None,
    *,
    classifier: Any = None,
    aim: str = "ranking",
    folds: Any = None,
    repeats: int = 1,
    groups: Any = None,
    time: Any = None,
    random_state: Seed = 0,
    n_jobs: int = -1,
    scheduler: str | None = None,
) -> Recommendation:
    """The best of a few plans for a classifier (by default XGBoost) and an aim. See `compare`.

    The aim is "ranking", "f1", "recall" or "probabilities". Print the result to read it, and
    follow it with `SMOTECLS(**result.parameters)`.
    """
    check_names([aim], AIMS, "aim")
    task = Task.of(X, y, _ours(sampler), folds, repeats, groups, time, random_state)
    scores = try_plans(
        task.dataset, task.settings, task.splits, task.judge(classifier),
        n_jobs=n_jobs, scheduler=scheduler,
    )  # fmt: skip
    return choose_plan(scores, task.settings, aim, choosers_of(task.splits))


def _is_settings(sampler: Any) -> bool:
    """Whether `Settings` say all that the sampler does."""
    if not isinstance(sampler, TableSampler):
        return False
    return isinstance(sampler.sampling_strategy, Real) or sampler.sampling_strategy == "auto"


def _ours(sampler: Any) -> Any:
    if sampler is not None and not _is_settings(sampler):
        raise InputError(
            "This varies the settings of one of this package's samplers. Give one, with "
            "sampling_strategy as 'auto' or a ratio."
        )
    return sampler


def _taken_apart(sampler: Any) -> tuple[Any, Any]:
    """The steps that resample and, if a classifier ends them, the same without the samplers."""
    steps = steps_of(sampler)
    if isinstance(sampler, type) or not any(map(is_sampler, steps)):
        raise InputError(
            "The sampler must be an instance with fit_resample, or a pipeline that holds one."
        )
    if is_sampler(steps[-1]) or not hasattr(steps[-1], "predict"):
        return sampler, None
    kept = [(name, step) for name, step in sampler.steps if not is_sampler(step)]
    return sampler[:-1], Pipeline(kept)
