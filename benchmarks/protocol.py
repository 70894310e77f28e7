"""One fold of one method, clean or noisy, on the product's own comparison code."""

from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

from benchmarks.data import dataset, plant_noise
from benchmarks.report import Record, resumable
from smotecls_core.evaluation.contenders import CONTENDERS
from smotecls_core.evaluation.rows import Rows
from smotecls_core.evaluation.trials import run_trials
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.datasets.dataset import Dataset

FOLDS = 3
SEED = 7  # not one that the defaults were developed with
NOISE_RATE = 0.5


def run_protocol(
    sets: list[str],
    methods: list[str],
    classifiers: list[str],
    folder: Path | None,
    jobs: int,
    rates: tuple[float, ...] = (0.0, NOISE_RATE),
) -> pd.DataFrame:
    names = ("data", "rate", "fold", "method", "classifiers")
    grid = product(sets, rates, range(FOLDS), methods, [classifiers])
    tasks = [dict(zip(names, values, strict=True)) for values in grid]
    return resumable("folds", partial(_score_fold, folder), tasks, jobs)


def _score_fold(
    folder: Path | None, data: str, rate: float, fold: int, method: str, classifiers: list[str]
) -> list[Record]:
    """Test labels stay true, whatever is planted in the training rows."""
    whole, settings = dataset(data, folder), Settings(seed=SEED + fold)
    # Plain folds, as in the papers: unlike the product's own, they may part identical rows.
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(whole.codes, whole.codes)
    train, test = map(whole.take, list(splits)[fold])
    train = plant_noise(train, rate, settings.seed)[0]
    contender = _peer if method == "peer" else CONTENDERS[method]
    with threadpool_limits(1):
        trials = run_trials(train, test, [1], settings, method, contender, classifiers)
    return [{"classifier": t.classifier, "error": t.error, **t.scores} for t in trials]


def _peer(train: Dataset, settings: Settings) -> Rows:
    from benchmarks.peer import peer_resample

    return peer_resample(train.matrix, train.codes, settings.seed)


def by_set(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Sets × methods, as means over the folds that ran."""
    return results.pivot_table(metric, "data", "method", sort=False)
