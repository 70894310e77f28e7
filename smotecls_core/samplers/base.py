"""What our samplers share: any table in, and the same kind of table out."""

from abc import abstractmethod
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from imblearn.base import BaseSampler
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import validate_data

from smotecls_core.dataset import Dataset
from smotecls_core.errors import InputError
from smotecls_core.progress import SILENT, Progress
from smotecls_core.resampling import Resampling
from smotecls_core.strategy import STRATEGY_NAMES, Strategy, target_sizes
from smotecls_core.tables.containers import Container

Value = TypeVar("Value")


def seed_from(random_state: int | np.random.RandomState | None) -> int:
    """A seed for the engine. None gives a fresh one, leaving NumPy's global state alone."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None:
        return int(np.random.default_rng().integers(2**31))
    return int(random_state)


def record_columns(estimator: Any, X: Any, reset: bool = True) -> None:
    """Set or check `n_features_in_` and `feature_names_in_`. Repeated names count as none."""
    if isinstance(X, pd.DataFrame) and not X.columns.is_unique:
        X = np.empty((0, X.shape[1]))
    validate_data(estimator, X, reset=reset, skip_check_array=True)


class TableSampler(BaseSampler):
    """Subclasses write `resample`, and store `sampling_strategy`, `roles` and `random_state`."""

    _sampling_type = "bypass"
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "sampling_strategy": [
            Interval(Real, 0, 1, closed="right"),
            StrOptions(set(STRATEGY_NAMES)),
            Mapping,
            callable,
        ],
        "roles": [Mapping, None],
        "random_state": ["random_state"],
    }

    roles: Mapping[Any, str] | None
    random_state: int | np.random.RandomState | None

    @abstractmethod
    def resample(
        self, dataset: Dataset, targets: dict[int, int], seed: int, progress: Progress = SILENT
    ) -> Resampling:
        """Bring each class code in `targets` up to that many rows."""

    def fit(self, X: Any, y: Any) -> Self:
        """Check the input and work out `sampling_strategy_`. Use `fit_resample` for the rows."""
        self._prepare(X, y)
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """Return the kept rows in input order, then the new rows, in X's and y's own types."""
        container, dataset, targets = self._prepare(X, y)
        resampling = self.resample(dataset, targets, seed_from(self.random_state))
        kept = resampling.kept_positions(len(container.labels.codes))
        added = np.bincount(resampling.new_codes, minlength=len(dataset.classes))
        self.sampling_strategy_ = self._by_label({code: int(added[code]) for code in targets})
        self.provenance_ = resampling.provenance(kept)
        self._record(resampling, kept, len(container.labels.codes))
        return container.restore(kept, resampling.new, resampling.new_codes)

    def _fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        return self.fit_resample(X, y)

    def _record(self, resampling: Resampling, kept: np.ndarray, input_rows: int) -> None:
        """Set the subclass's own fitted attributes."""

    def _prepare(self, X: Any, y: Any) -> tuple[Container, Dataset, dict[int, int]]:
        self._validate_params()
        container = Container.of(X, y, self.roles)
        record_columns(self, X)
        self.classes_ = container.labels.values
        self.roles_ = container.features.roles
        dataset = Dataset.of(container.features, container.labels)
        targets = target_sizes(self._strategy(y, dataset), dataset.sizes, self.n_features_in_)
        self.sampling_strategy_ = self._by_label(
            {code: max(0, wanted - int(dataset.sizes[code])) for code, wanted in targets.items()}
        )
        return container, dataset, targets

    def _strategy(self, y: Any, dataset: Dataset) -> Strategy:
        strategy = self.sampling_strategy
        if callable(strategy):
            strategy = strategy(y)
        if not isinstance(strategy, Mapping):
            return strategy
        wanted = self._by_code(strategy, "sampling_strategy")
        for code, rows in wanted.items():
            if not isinstance(rows, Integral) or rows < dataset.sizes[code]:
                raise InputError(
                    f"sampling_strategy asks for {rows} rows of class {dataset.classes[code]!r}, "
                    f"which has {dataset.sizes[code]}. Ask for a whole number, at least that many."
                )
        return wanted

    def _by_label(self, by_code: Mapping[int, Value]) -> dict[Any, Value]:
        labels = self.classes_.tolist()
        return {labels[code]: by_code[code] for code in sorted(by_code)}

    def _by_code(self, by_label: Mapping[Any, Value], parameter: str) -> dict[int, Value]:
        labels = list(enumerate(self.classes_.tolist()))
        # A recipe spells every class as text.
        codes = {str(label): code for code, label in labels} | {
            label: code for code, label in labels
        }
        for label in by_label:
            if label not in codes:
                raise InputError(f"{parameter} names the class {label!r}, which is not in y.")
        return {codes[label]: value for label, value in by_label.items()}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.categorical = True
        tags.input_tags.allow_nan = True
        return tags
