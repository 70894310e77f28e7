"""From an estimator's parameters, as scikit-learn has them, to the engine's settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, dataclass_transform

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_random_state, validate_data

from smotecls_core.errors import InputError
from smotecls_core.pipeline.settings import Settings

Value = TypeVar("Value")


@dataclass_transform(kw_only_default=True)
def parameters(estimator: type[Value]) -> type[Value]:
    """Makes the fields into the constructor's arguments, where scikit-learn looks for them."""
    return dataclass(kw_only=True, eq=False, repr=False)(estimator)


def seed_from(random_state: int | np.random.RandomState | None) -> int:
    """A seed for the engine. None draws it from NumPy's global state, as in scikit-learn."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31))
    return random_state


def settings_of(estimator: Any) -> Settings:
    """An estimator's parameters, checked. Classes are named by their text, as in a recipe."""
    given = estimator.get_params()
    for name, value in given.items():
        if isinstance(value, Mapping):
            given[name] = {str(key): entry for key, entry in value.items()}
    if not isinstance(given["roles"], dict | None):
        raise InputError("Bad value for roles. Give a mapping from column to role.")
    method = given.get("variant", estimator.method)
    seed = seed_from(given["random_state"])
    settings = Settings.of_parameters(**given, method=method, seed=seed)
    if "variant" in given and not settings.filters:
        raise InputError(f"{method!r} is not a variant of SMOTE-CLS. Use its own sampler.")
    return settings


def record_columns(estimator: Any, X: Any, reset: bool = True) -> None:
    """Set or check `n_features_in_` and `feature_names_in_`. Repeated names count as none."""
    if isinstance(X, pd.DataFrame) and not X.columns.is_unique:
        X = np.empty((0, X.shape[1]))
    validate_data(estimator, X, reset=reset, skip_check_array=True)
