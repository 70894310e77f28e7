"""Cross-validates the user's settings against the usual alternatives."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_sample_weight

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import fit_with_threshold, make_classifier
from smotecls_core.evaluation.contenders import CONTENDERS, Contender
from smotecls_core.evaluation.metrics import rare_classes, score
from smotecls_core.evaluation.names import CLASSIFIERS, METRICS, NONE, TUNED
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.pipeline.learning import check_thresholds
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split


@dataclass(frozen=True, eq=False)
class Trial:
    """One method and one classifier on one test fold."""

    method: str
    classifier: str
    scores: dict[str, float]
    probabilities: np.ndarray | None = None
    error: str | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    scores: pd.DataFrame  # method, classifier, fold, a column per metric, error
    codes: np.ndarray
    # By method and classifier: each row's probabilities from the fold that tested it.
    probabilities: dict[tuple[str, str], np.ndarray]


def cross_validate(
    dataset: Dataset,
    settings: Settings,
    splits: Sequence[Split],
    methods: Sequence[str],
    classifiers: Sequence[str],
    *,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> Comparison:
    """Pins are left out: they were set with every label in view."""
    check_names(methods, CONTENDERS, "method")
    check_names(classifiers, CLASSIFIERS, "classifier")
    check_thresholds(dataset, settings)
    methods, classifiers = list(dict.fromkeys(methods)), list(dict.fromkeys(classifiers))
    # Tuning the threshold fits the model of "no resampling" on the way.
    fitted = [name for name in methods if not (name == NONE and TUNED in methods)]
    plan = [(fold, name) for fold in range(len(splits)) for name in fitted]
    tasks = [
        partial(_on_split, dataset, splits[fold], settings, name, classifiers)
        for fold, name in plan
    ]

    records: list[tuple[Any, ...]] = []
    probabilities = {}
    for (fold, _), trials in zip(plan, run_tasks(tasks, n_jobs, scheduler, progress), strict=True):
        for trial in (trial for trial in trials if trial.method in methods):
            key = (trial.method, trial.classifier)
            records.append((*key, fold + 1, *map(trial.scores.get, METRICS), trial.error))
            if trial.probabilities is not None:
                if key not in probabilities:
                    probabilities[key] = np.full((len(dataset), len(dataset.classes)), np.nan, "f4")
                probabilities[key][splits[fold][1]] = trial.probabilities
    records.sort(key=lambda record: (methods.index(record[0]), classifiers.index(record[1])))
    scores = pd.DataFrame(records, columns=["method", "classifier", "fold", *METRICS, "error"])
    return Comparison(scores.astype(dict.fromkeys(METRICS, float)), dataset.codes, probabilities)


def check_names(names: Sequence[str], known: Sequence[str] | dict, kind: str) -> None:
    unknown = [name for name in names if name not in known]
    if unknown or not names:
        problem = f"There is no {kind} {unknown[0]!r}" if unknown else f"No {kind} is chosen"
        raise InputError(f"{problem}. Choose from: {', '.join(known)}.")


def _on_split(
    dataset: Dataset, split: Split, settings: Settings, method: str, classifiers: Sequence[str]
) -> list[Trial]:
    train, test = map(dataset.take, split)
    rare = rare_classes(dataset.sizes)
    return run_trials(train, test, rare, settings, method, CONTENDERS[method], classifiers)


def run_trials(
    train: Dataset,
    test: Dataset,
    rare: Sequence[int],
    settings: Settings,
    method: str,
    contender: Contender,
    classifiers: Sequence[str],
) -> list[Trial]:
    """Resample `train`, fit each classifier and score it on `test`. A failure is a result too."""

    def trials(name: str, rows: np.ndarray, codes: np.ndarray) -> list[Trial]:
        # Trees on all the oversampled rows would take most of the comparison's time.
        model = make_classifier(name, settings.seed, len(train) if len(rows) > len(train) else None)
        factors = {method: np.ones(len(train.classes))}
        if method == TUNED:
            factors = {NONE: factors[TUNED]}
            factors[TUNED] = fit_with_threshold(model, rows, codes, rare, settings.seed)
        elif method == "weights":
            model.fit(rows, codes, sample_weight=compute_sample_weight("balanced", codes))
        else:
            model.fit(rows, codes)
        chances = np.zeros((len(test), len(test.classes)))
        chances[:, model.classes_] = model.predict_proba(test_rows)
        return [
            Trial(
                label,
                name,
                score(test.codes, chances, (chances * by).argmax(axis=1), rare),
                chances,
            )
            for label, by in factors.items()
        ]

    test_rows = train.encoder.transform(test.features)
    try:
        with warnings.catch_warnings(action="ignore"):
            rows, codes = contender(train, settings)
            return list(chain.from_iterable(trials(name, rows, codes) for name in classifiers))
    except Exception as error:
        reason = (str(error).strip() or type(error).__name__).splitlines()[0]
        failed = (NONE, TUNED) if method == TUNED else (method,)
        return [Trial(label, name, {}, error=reason) for label in failed for name in classifiers]
