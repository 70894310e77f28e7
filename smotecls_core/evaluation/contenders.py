"""The ways to turn one training fold into the rows that a classifier learns from."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from imblearn.combine import SMOTEENN
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE, KMeansSMOTE

from smotecls_core.evaluation.names import CLEANED, CURRENT, NONE, TUNED, WEIGHTS
from smotecls_core.evaluation.rows import Made
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.settings import Settings
from smotecls_core.synthesis.sizes import rows_to_add, target_sizes
from smotecls_core.tables.datasets.dataset import Dataset

Contender = Callable[[Dataset, Settings], Made]


def _untouched(train: Dataset, settings: Settings) -> Made:
    return train


def _current(train: Dataset, settings: Settings) -> Made:
    return learn(train, settings).resample(settings)


def cleaning(settings: Settings) -> Settings:
    """The user's filter with no new rows, or the default filter if their method has none."""
    own = settings if settings.filters else Settings(seed=settings.seed)
    return own.replace(ratio=0, keep_filtered=False)


def _cleaned(train: Dataset, settings: Settings) -> Made:
    return _current(train, cleaning(settings))


def _ours(method: str, train: Dataset, settings: Settings) -> Made:
    """That method with its own defaults."""
    shared = {name: getattr(settings, name) for name in ("seed", "image_shape")}
    return _current(train, Settings.of(method=method, ratio=_ratio(settings), **shared))


def _ratio(settings: Settings) -> float:
    """The user's, unless they add no rows: the other oversamplers would then do nothing."""
    return settings.ratio or 1.0


def _imblearn(make: Callable[..., Any], train: Dataset, settings: Settings) -> Made:
    targets = target_sizes(_ratio(settings), train.sizes, train.matrix.shape[1])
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
    CLEANED: _cleaned,
    TUNED: _untouched,
    WEIGHTS: _untouched,
    "smote": partial(_imblearn, SMOTE),
    "borderline": partial(_imblearn, BorderlineSMOTE),
    "adasyn": partial(_imblearn, _adasyn),
    "smote-enn": partial(_imblearn, _smote_enn),
    "kmeans-smote": partial(_imblearn, _kmeans_smote),
    **{method: partial(_ours, method) for method in METHODS},
}
