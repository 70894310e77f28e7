"""The comparison, the threshold map and the recommendation, for tables in memory."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import Judge, default_classifier, installed_classifiers
from smotecls_core.evaluation.comparison import cross_validate
from smotecls_core.evaluation.gains import choosers_of
from smotecls_core.evaluation.names import AIMS, DEFAULT_METHODS, check_names
from smotecls_core.evaluation.own_parts import (
    OwnPart,
    OwnSampler,
    check_classifier,
    is_sampler,
    steps_of,
)
from smotecls_core.evaluation.recommendation import Recommendation, choose_plan, try_plans
from smotecls_core.evaluation.rows import as_given
from smotecls_core.evaluation.thresholds import map_thresholds
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.base import TableSampler
from smotecls_core.samplers.noise_filter import LatentNoiseFilter
from smotecls_core.samplers.parameters import seed_from, settings_of
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.leaks import find_leaks
from smotecls_core.tables.datasets.splits import Split, split_folds
from smotecls_core.tables.datasets.ties import Ties, guess_group

Seed = int | np.random.RandomState | None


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
    task = _Task.of(X, y, sampler, folds, repeats, groups, time, random_state)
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
    task = _Task.of(X, y, _ours(sampler), folds, repeats, groups, time, random_state)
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
    task = _Task.of(X, y, _ours(sampler), folds, repeats, groups, time, random_state)
    scores = try_plans(
        task.dataset, task.settings, task.splits, task.judge(classifier),
        n_jobs=n_jobs, scheduler=scheduler,
    )  # fmt: skip
    return choose_plan(scores, task.settings, aim, choosers_of(task.splits))


@dataclass(frozen=True, eq=False)
class _Task:
    dataset: Dataset
    labels: np.ndarray
    settings: Settings
    splits: list[Split]

    @classmethod
    def of(
        cls, X: Any, y: Any, sampler: Any, folds: Any, repeats: int, groups: Any, time: Any,
        random_state: Seed,
    ) -> "_Task":  # fmt: skip
        roles = dict(getattr(sampler, "roles", None) or {})
        container, counted = Container.of(X, y, roles), isinstance(folds, Integral | None)
        cells = container.features.source
        named = guess_group(cells) if groups is None else groups
        if np.isscalar(named) and named is not False and named in cells and named not in roles:
            container = Container.of(X, y, roles | {named: Role.CARRIED})
        # Under a split by time, people who come back are as in real use.
        if groups is None and time is None and counted:
            groups = named
        group = None if groups is False else _column(groups, cells, "groups")
        times = _column(time, cells, "time")
        labels, ties = container.labels, Ties.of(container.features, group, times)
        related = None if ties.related is None else ties.related[labels.codes >= 0]
        dataset = replace(Dataset.of(container.features, labels), related=related)

        settings = Settings.of(seed=seed_from(random_state))
        if isinstance(sampler, TableSampler):
            own = settings_of(sampler).for_labels(labels)
            settings = own.replace(seed=settings.seed, ratio=_ratio(sampler))
        if counted:
            splits = split_folds(dataset, folds, ties, settings.seed, repeats)
        elif repeats != 1 or time is not None:
            raise InputError("A splitter makes its own folds, so leave repeats and time out.")
        else:
            splits = _own_splits(folds, container, dataset, group)
        for leak in find_leaks(dataset):
            warnings.warn(leak.sentence, stacklevel=3)
        return cls(dataset, labels.values, settings, splits)

    def judges(self, given: Any) -> list[Judge]:
        if isinstance(given, Mapping):
            pairs = [(str(name), one) for name, one in given.items()]
        else:
            several = isinstance(given, list | tuple | set | np.ndarray | pd.Index)
            pairs = [("", one) for one in (given if several else [given])]
        judges: list[Judge] = []
        for name, one in pairs:
            if isinstance(one, str):
                judges.append(str(one))
                continue
            name = name or type(steps_of(one)[-1]).__name__
            check_classifier(name, one)
            judges.append(OwnPart(name, one, self.labels))
        if len({str(judge) for judge in judges}) < len(set(judges)):
            raise InputError("Two classifiers have one name. Give a mapping from name to each.")
        return judges

    def judge(self, given: Any) -> Judge:
        judges = self.judges(default_classifier() if given is None else given)
        if len(judges) != 1:
            raise InputError("Give one classifier.")
        return judges[0]


def _ratio(sampler: TableSampler) -> float:
    if isinstance(sampler, LatentNoiseFilter):
        return 0.0
    strategy = sampler.sampling_strategy
    return float(strategy) if isinstance(strategy, Real) else 1.0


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


def _column(given: Any, cells: pd.DataFrame, name: str) -> pd.Series | None:
    if given is None:
        return None
    if np.isscalar(given):
        if given not in cells.columns:
            raise InputError(f"{name} names the column {given!r}, which is not in X.")
        return cells[given]
    if np.shape(given) != (len(cells),):
        raise InputError(f"{name} must name a column, or hold one value for each row of X.")
    return pd.Series(given, name=name).reset_index(drop=True)


def _own_splits(
    folds: Any, container: Container, dataset: Dataset, group: pd.Series | None
) -> list[Split]:
    """A splitter sees the labelled rows. Ready-made pairs are positions in X."""
    if hasattr(folds, "split") and not isinstance(folds, str):
        labels = container.labels.values[dataset.codes]
        groups = None if group is None else group.to_numpy()[dataset.positions]
        pairs, rows = (
            folds.split(as_given(dataset, dataset), labels, groups),
            np.arange(len(dataset)),
        )
    elif np.isscalar(folds):
        raise InputError(f"folds must be a whole number or a splitter, not {folds!r}.")
    else:
        pairs, rows = folds, pd.Index(dataset.positions).get_indexer(range(len(container.features)))
    splits = [(rows[a][rows[a] >= 0], rows[b][rows[b] >= 0]) for a, b in pairs]
    for number, split in enumerate(splits, 1):
        if min(len(np.unique(dataset.codes[side])) for side in split) < 2:
            raise InputError(
                f"Fold {number} has only one class on one side, so it cannot be scored. "
                "Use a stratified splitter, or fewer folds."
            )
    if not splits:
        raise InputError("The splitter gave no folds.")
    return splits
