"""Cross-validates the user's settings against the usual alternatives."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import Judge, check_classifiers
from smotecls_core.evaluation.contenders import CONTENDERS, Contender, cleaning
from smotecls_core.evaluation.metrics import rare_classes
from smotecls_core.evaluation.names import CLEANED, CURRENT, METRICS, NONE, TUNED, check_names
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.evaluation.trials import Fold, Trial, run_trials
from smotecls_core.evaluation.variants import try_variants
from smotecls_core.pipeline.learning import check_thresholds
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split

_NUMBERS = [*METRICS, "threshold"]


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: pd.DataFrame  # as `score_table` makes it
    codes: np.ndarray  # the class of each fold's test rows, fold after fold
    # By method and classifier, if it failed in no fold: the probabilities for those rows.
    probabilities: dict[tuple[str, str], np.ndarray]

    def check(self) -> "Comparison":
        """Refuses a comparison in which everything failed."""
        if not self.probabilities:
            raise InputError(f"Nothing could be scored. {self.scores['error'].dropna().iloc[-1]}")
        return self


def cross_validate(
    dataset: Dataset,
    settings: Settings,
    splits: Sequence[Split],
    methods: Sequence[str],
    classifiers: Sequence[Judge],
    *,
    sampler: Contender | None = None,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> Comparison:
    """`sampler` stands in for the settings as the current method.

    Decisions about single rows are left out: they were made with every label in view.
    """
    check_names(methods, CONTENDERS, "method")
    check_classifiers(classifiers)
    check_thresholds(dataset, settings)
    methods, classifiers = list(dict.fromkeys(methods)), list(dict.fromkeys(classifiers))
    contenders = {name: CONTENDERS[name] for name in methods} | (
        {CURRENT: sampler} if sampler else {}
    )
    if TUNED in methods:
        contenders.pop(NONE, None)
    steps: list[Callable[[Fold], list[Trial]]] = []
    if not sampler and settings.filters and {CURRENT, CLEANED, NONE} <= set(methods):
        variants = {CURRENT: settings, CLEANED: cleaning(settings)}
        steps.append(
            partial(try_variants, variants=variants, classifiers=classifiers, skip_unchanged=True)
        )
        del contenders[CURRENT], contenders[CLEANED]
    steps += [partial(_try, settings, *pair, classifiers) for pair in contenders.items()]

    rare = rare_classes(dataset.sizes)
    by_fold = on_folds(dataset, splits, steps, rare, settings.seed, n_jobs, scheduler, progress)
    for number, trials in enumerate(by_fold):
        found = {(trial.method, trial.classifier): trial for trial in trials}
        # What changed no row was not fitted: it scores as no resampling does.
        by_fold[number] = [
            found.get((method, name)) or replace(found[NONE, name], method=method)
            for method in methods
            for name in map(str, classifiers)
        ]
    chances = defaultdict(list)
    for trial in (trial for trials in by_fold for trial in trials):
        if trial.probabilities is not None:
            chances[trial.method, trial.classifier].append(trial.probabilities.astype("f4"))
    return Comparison(
        score_table(dataset, splits, by_fold, rare),
        np.concatenate([dataset.codes[test] for _, test in splits]),
        {key: np.vstack(parts) for key, parts in chances.items() if len(parts) == len(splits)},
    )


def _try(
    settings: Settings, method: str, contender: Contender, classifiers: Sequence[Judge], fold: Fold
) -> list[Trial]:
    return run_trials(fold.train, fold.test, fold.rare, settings, method, contender, classifiers)


def on_folds(
    dataset: Dataset,
    splits: Sequence[Split],
    steps: Sequence[Callable[[Fold], list[Trial]]],
    rare: Sequence[int],
    seed: int,
    n_jobs: int,
    scheduler: str | None,
    progress: Progress,
) -> list[list[Trial]]:
    """Each step on each fold as a task of its own. Returns the trials of each fold."""
    tasks = [
        partial(_on_fold, step, dataset, split, rare, seed) for step in steps for split in splits
    ]
    results = run_tasks(tasks, n_jobs, scheduler, progress)
    return [sum(results[at :: len(splits)], []) for at in range(len(splits))]  # noqa: RUF017


def _on_fold(
    step: Callable[[Fold], list[Trial]],
    dataset: Dataset,
    split: Split,
    rare: Sequence[int],
    seed: int,
) -> list[Trial]:
    return step(Fold(dataset.take(split[0]), dataset.take(split[1]), rare, seed))


def score_table(
    dataset: Dataset, splits: Sequence[Split], by_fold: Sequence[list[Trial]], rare: Sequence[int]
) -> pd.DataFrame:
    """A row per method, classifier and fold. Every fold has its trials in the same order.

    The count of rare test rows is that of the rarest class.
    """
    sizes = [(len(a), len(b), (dataset.codes[b] == rare[0]).sum()) for a, b in splits]
    records: list[tuple[Any, ...]] = [
        (t.method, t.classifier, fold + 1, *map(t.scores.get, _NUMBERS), t.error, *sizes[fold])
        for alike in zip(*by_fold, strict=True)
        for fold, t in enumerate(alike)
    ]
    columns = ["method", "classifier", "fold", *_NUMBERS, "error"]
    table = pd.DataFrame(records, columns=[*columns, "train_rows", "test_rows", "rare_test_rows"])
    return table.astype(dict.fromkeys(_NUMBERS, float))
