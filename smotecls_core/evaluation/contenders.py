"""The ways to turn one training fold into the rows that a classifier learns from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE, KMeansSMOTE

from smotecls_core.evaluation.names import CURRENT, NONE, TUNED
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.settings import Settings
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import rows_to_add, target_sizes
from smotecls_core.tables.datasets.dataset import Dataset

Rows = tuple[np.ndarray, np.ndarray]  # encoded features, and class codes
Contender = Callable[[Dataset, Settings], Rows]


def encoded(resampling: Resampling) -> Rows:
    """The augmented table, new rows rounded and typed as in a download, then encoded."""
    dataset = resampling.dataset
    return (
        np.vstack(
            [
                np.delete(dataset.matrix, resampling.removed, axis=0),
                dataset.encoder.transform(resampling.new),
            ]
        ),
        np.concatenate([np.delete(dataset.codes, resampling.removed), resampling.new_codes]),
    )


def _untouched(train: Dataset, settings: Settings) -> Rows:
    return train.matrix, train.codes


def _current(train: Dataset, settings: Settings) -> Rows:
    return encoded(learn(train, settings).resample(settings))


def _ours(method: str, train: Dataset, settings: Settings) -> Rows:
    """That method with its own defaults, at the user's ratio."""
    shared = {name: getattr(settings, name) for name in ("ratio", "seed", "image_shape")}
    return _current(train, Settings.of(method=method, **shared))


def _imblearn(make: Callable[..., Any], train: Dataset, settings: Settings) -> Rows:
    targets = target_sizes(settings.ratio, train.sizes, train.matrix.shape[1])
    short = {code: targets[code] for code in rows_to_add(train, targets)}
    if not short:
        return _untouched(train, settings)
    neighbours = int(np.clip(train.sizes[list(short)].min() - 1, 1, 5))
    sampler = make(sampling_strategy=short, random_state=settings.seed, k_neighbors=neighbours)
    return sampler.fit_resample(train.matrix, train.codes)


def _adasyn(k_neighbors: int, **shared: Any) -> ADASYN:
    return ADASYN(n_neighbors=k_neighbors, **shared)


def _smote_enn(**shared: Any) -> SMOTEENN:
    return SMOTEENN(smote=SMOTE(**shared))


def _kmeans_smote(k_neighbors: int, **shared: Any) -> KMeansSMOTE:
    # By default a cluster must be half minority, which few are when the class is rare.
    return KMeansSMOTE(cluster_balance_threshold=0.05, **shared)


CONTENDERS: dict[str, Contender] = {
    CURRENT: _current,
    NONE: _untouched,
    TUNED: _untouched,
    "weights": _untouched,
    "smote": partial(_imblearn, SMOTE),
    "borderline": partial(_imblearn, BorderlineSMOTE),
    "adasyn": partial(_imblearn, _adasyn),
    "smote-enn": partial(_imblearn, _smote_enn),
    "kmeans-smote": partial(_imblearn, _kmeans_smote),
    **{method: partial(_ours, method) for method in METHODS},
}
