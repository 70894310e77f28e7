"""One fold of one method, clean or noisy, on the product's own comparison code."""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.data import dataset as data_set
from benchmarks.data import plant_noise
from benchmarks.report import Record, resumable
from smotecls_core.evaluation.comparison import run_trials
from smotecls_core.evaluation.contenders import CONTENDERS, Rows, encoded
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import split_folds

FOLDS = 5
NOISE_RATE = 0.5
HEADLINE_METHODS = ("guided", "none", "smote", "peer", "paper")


def run_protocol(
    sets: list[str], methods: list[str], rounds: int, folder: Path | None, jobs: int
) -> pd.DataFrame:
    names = ("repeat", "data", "rate", "fold", "method")
    grid = product(range(rounds), sets, (0.0, NOISE_RATE), range(FOLDS), methods)
    tasks = [dict(zip(names, values, strict=True)) for values in grid]
    return resumable("folds", partial(_paper_fold, folder), tasks, jobs)


def _paper_fold(folder: Path | None, data: str, **task: Any) -> list[Record]:
    # The default forest is the headline. The other judges get one round, which keeps this to hours.
    classifiers = ["default-forest"] if task["method"] in HEADLINE_METHODS else []
    if task["repeat"] == 0:
        classifiers += ["small-forest", *["xgboost"] * len(classifiers)]
    return score_fold(data_set(data, folder), classifiers=classifiers, **task)


def score_fold(
    dataset: Dataset, repeat: int, fold: int, rate: float, method: str, classifiers: list[str]
) -> list[Record]:
    """Test labels stay true, whatever is planted in the training rows."""
    train, test = map(dataset.take, split_folds(dataset, FOLDS, None, repeat)[fold])
    seed, rare = FOLDS * repeat + fold, int(dataset.sizes.argmin())
    train, planted = plant_noise(train, rate, seed)
    minority, found = train.codes == rare, {}

    def note(doubt: np.ndarray, kept: np.ndarray) -> None:
        found["lost"] = float(1 - kept[minority & ~planted].mean())
        found["caught"] = float(1 - kept[planted].mean()) if planted.any() else None
        found["auroc"] = _auroc(planted[minority], doubt[minority])

    def ours(train: Dataset, settings: Settings) -> Rows:
        learned = learn(train, settings.replace(method=method))
        inspection = learned.inspections[rare]
        note(inspection.noise_score, learned.select(settings).kept)
        found["hard_auroc"] = _auroc(planted[inspection.hard.rows], -inspection.hard.density)
        return encoded(learned.resample(settings.replace(method=method)))

    def peer(train: Dataset, settings: Settings) -> Rows:
        from benchmarks.peer import peer_filter, peer_oversample

        doubt, kept = peer_filter(train.matrix, train.codes, seed)
        note(doubt, kept)
        return peer_oversample(train.matrix[kept], train.codes[kept], seed)

    contender = (CONTENDERS | {"guided": ours, "paper": ours, "peer": peer})[method]
    with threadpool_limits(1):
        settings = Settings(seed=seed)
        trials = run_trials(train, test, [rare], settings, method, contender, classifiers)
    return [{"classifier": t.classifier, "error": t.error, **t.scores, **found} for t in trials]


def _auroc(planted: np.ndarray, doubt: np.ndarray) -> float | None:
    return float(roc_auc_score(planted, doubt)) if 0 < planted.sum() < len(planted) else None


def by_set(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Sets × methods, as means over the folds that ran."""
    return results.pivot_table(metric, "data", "method", sort=False)
