"""Cross-validated AUPRC over a grid of τ1 and τ2."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, product

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.evaluation.comparison import check_names, run_trials
from smotecls_core.evaluation.contenders import Rows, encoded
from smotecls_core.evaluation.metrics import rare_classes
from smotecls_core.evaluation.names import CLASSIFIERS, CURRENT
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.evaluation.verdict import paired_gain
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split

EASY_SHARES = (0.6, 0.8, 0.9, 1.0)
HARD_SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)


def map_thresholds(
    dataset: Dataset,
    settings: Settings,
    splits: Sequence[Split],
    classifier: str,
    *,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row per fold and cell: keep_easy, keep_hard, fold, auprc. All classes share the cell."""
    check_names([classifier], CLASSIFIERS, "classifier")
    if not settings.filters:
        raise InputError(f"The method {settings.method!r} has no thresholds. Use guided or paper.")
    tasks = [
        partial(_map_fold, dataset, split, fold, settings, classifier)
        for fold, split in enumerate(splits, 1)
    ]
    records = chain.from_iterable(run_tasks(tasks, n_jobs, scheduler, progress))
    return pd.DataFrame(records, columns=["keep_easy", "keep_hard", "fold", "auprc"])


def _map_fold(
    dataset: Dataset, split: Split, fold: int, settings: Settings, classifier: str
) -> list[tuple[float, float, int, float]]:
    train, test = map(dataset.take, split)
    learned, rare = learn(train, settings), rare_classes(dataset.sizes)

    def resample(_: Dataset, cell: Settings) -> Rows:
        return encoded(learned.resample(cell))

    records = []
    for easy, hard in product(EASY_SHARES, HARD_SHARES):
        cell = settings.replace(keep_easy=easy, keep_hard=hard)
        (trial,) = run_trials(train, test, rare, cell, CURRENT, resample, [classifier])
        records.append((easy, hard, fold, trial.scores.get("auprc", np.nan)))
    return records


def expected_gain(cells: pd.DataFrame) -> str:
    """The best cell's own score flatters it, so each fold scores the cell that the others pick."""
    by_fold = cells.pivot(index="fold", columns=["keep_easy", "keep_hard"], values="auprc")
    by_fold = by_fold.dropna(axis=1)
    if (1.0, 1.0) not in by_fold:
        return "Too few cells could be scored to estimate a gain."
    picked = [by_fold.loc[fold][by_fold.drop(fold).mean().idxmax()] for fold in by_fold.index]
    gain, margin = paired_gain(picked - by_fold[1.0, 1.0].to_numpy())
    return (
        f"Picking the best cell on the other folds changes AUPRC by {gain:+.3f} ± {margin:.3f} "
        "against keeping every row. Expect that, not the best cell's own score."
    )
