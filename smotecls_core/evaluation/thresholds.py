"""Cross-validated AUPRC over a grid of τ1 and τ2."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import Judge, check_classifiers
from smotecls_core.evaluation.comparison import on_folds, score_table
from smotecls_core.evaluation.gains import Choosers, Estimate, at_picks, picked_elsewhere
from smotecls_core.evaluation.metrics import rare_classes
from smotecls_core.evaluation.names import AIMS
from smotecls_core.evaluation.variants import try_variants
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.synthesis.sizes import smaller_classes
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split

EASY_SHARES = (0.6, 0.8, 0.9, 1.0)
HARD_SHARES = (0.2, 0.4, 0.6, 0.8, 1.0)


def map_thresholds(
    dataset: Dataset,
    settings: Settings,
    splits: Sequence[Split],
    classifier: Judge,
    code: int | None = None,
    *,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """A row per cell and fold. All classes share the cell, or only the one with that `code`."""
    check_classifiers([classifier])
    if not settings.filters:
        raise InputError(f"The method {settings.method!r} has no thresholds. Use guided or paper.")
    cells = list(product(EASY_SHARES, HARD_SHARES))
    variants = {
        str(cell): settings.replace(**at_cell(dataset, settings, *cell, code)) for cell in cells
    }
    rare = rare_classes(dataset.sizes) if code is None else [code]
    step = partial(try_variants, variants=variants, classifiers=[classifier])
    by_fold = on_folds(dataset, splits, [step], rare, settings.seed, n_jobs, scheduler, progress)
    scores = score_table(dataset, splits, by_fold, rare)
    if scores["auprc"].isna().all():
        raise InputError(f"No cell could be scored. {scores['error'].iloc[-1]}")
    scores[["keep_easy", "keep_hard"]] = np.repeat(cells, len(splits), axis=0)
    return scores[["keep_easy", "keep_hard", "fold", "auprc", "train_rows", "test_rows"]]


def at_cell(
    dataset: Dataset, settings: Settings, easy: float, hard: float, code: int | None
) -> dict[str, object]:
    """The changes to `settings` that give these shares to one class, or to all."""
    smaller = smaller_classes(dataset.sizes)
    if code is None or smaller == [code]:
        return {"keep_easy": easy, "keep_hard": hard}
    shares = {dataset.classes[other]: settings.shares(dataset.classes[other]) for other in smaller}
    shares[dataset.classes[code]] = (easy, hard)
    return {
        name: {label: pair[index] for label, pair in shares.items()}
        for index, name in enumerate(("keep_easy", "keep_hard"))
    }


def mean_grid(cells: pd.DataFrame) -> pd.DataFrame:
    """τ2 down and τ1 across. A cell that failed in any fold has no score."""
    return cells.groupby(["keep_hard", "keep_easy"])["auprc"].mean(skipna=False).unstack()


def expected_gain(cells: pd.DataFrame, choosers: Choosers) -> str:
    """The best cell's own score flatters it, so each fold scores the cell that the others pick."""
    by_fold = cells.pivot(index="fold", columns=["keep_easy", "keep_hard"], values="auprc")
    by_fold = by_fold.dropna(axis=1)
    if (1.0, 1.0) not in by_fold or len(choosers) < 2:
        return "Too few cells or folds could be scored to estimate a gain."
    gains = by_fold.sub(by_fold[1.0, 1.0], axis=0)
    picks = picked_elsewhere(gains, lambda others: others.mean().idxmax(), choosers)
    change = Estimate.of(at_picks(gains, picks), cells).change(AIMS["ranking"])
    return (
        f"When other folds pick the cell, {change} against keeping every row. "
        "Expect that, not the best cell's own score."
    )
