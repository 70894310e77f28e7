"""From the arguments of `compare` and its kin to a data set, settings and folds."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import Judge, default_classifier
from smotecls_core.evaluation.own_parts import (
    OwnPart,
    check_classifier,
    steps_of,
)
from smotecls_core.evaluation.rows import as_given
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.base import TableSampler
from smotecls_core.samplers.columns import column_of, group_name
from smotecls_core.samplers.noise_filter import LatentNoiseFilter
from smotecls_core.samplers.parameters import seed_from, settings_of
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.leaks import find_leaks
from smotecls_core.tables.datasets.splits import Split, split_folds
from smotecls_core.tables.datasets.ties import Ties

Seed = int | np.random.RandomState | None


@dataclass(frozen=True, eq=False)
class Task:
    """What the engine needs to cross-validate."""

    dataset: Dataset
    labels: np.ndarray
    settings: Settings
    splits: list[Split]

    @classmethod
    def of(
        cls, X: Any, y: Any, sampler: Any, folds: Any, repeats: int, groups: Any, time: Any,
        random_state: Seed,
    ) -> "Task":  # fmt: skip
        roles = dict(getattr(sampler, "roles", None) or {})
        container, counted = Container.of(X, y, roles), isinstance(folds, Integral | None)
        cells = container.features.source
        named = group_name(groups, cells)
        if named is not None and named not in roles:
            container = Container.of(X, y, roles | {named: Role.CARRIED})
        # Under a split by time, people who come back are as in real use.
        if groups is None and time is None and counted:
            groups = named
        group = None if groups is False else column_of(groups, cells, "groups")
        times = column_of(time, cells, "time")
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
