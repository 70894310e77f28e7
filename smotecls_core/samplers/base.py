"""What our samplers share: any table in, and the same kind of table out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar

import numpy as np
import pandas as pd
from imblearn.base import BaseSampler
from scipy import sparse

from smotecls_core.errors import InputError
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.samplers.parameters import parameters, record_columns, settings_of
from smotecls_core.synthesis.sizes import STRATEGY_NAMES, Strategy, smaller_classes, target_sizes
from smotecls_core.tables.datasets import wide
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset

Value = TypeVar("Value")


def _checked_weights(sample_weight: Any, rows: int) -> np.ndarray:
    weights = np.asarray(sample_weight)
    if weights.shape != (rows,) or weights.dtype.kind not in "biuf" or not (weights >= 0).all():
        raise InputError(
            f"sample_weight must hold {rows:,} numbers of at least 0, one for each row."
        )
    return weights.astype(float)


@contextmanager
def _shown(verbose: bool) -> Iterator[Progress]:
    if not verbose:
        yield SILENT
        return
    from tqdm import tqdm

    with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}") as bar:

        def show(done: float, step: str) -> None:
            bar.set_description(step, refresh=False)
            bar.update(int(100 * done) - bar.n)

        yield Progress(show)
        show(1, "Done")


@parameters
class TableSampler(BaseSampler):
    """A method of the engine, with its settings as parameters."""

    _sampling_type = "bypass"
    method: ClassVar[str]

    sampling_strategy: Any = "auto"
    steps: int | None = None
    roles: Mapping[Any, str] | None = None
    links: Sequence[Sequence[Any]] = ()
    unlinks: Sequence[Sequence[Any]] = ()
    random_state: int | np.random.RandomState | None = None
    verbose: bool = False

    def fit(self, X: Any, y: Any) -> Self:
        """Check the input and work out `sampling_strategy_`. Use `fit_resample` for the rows."""
        self._prepare(X, y)
        return self

    def fit_resample(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Any, ...]:
        """Return the kept rows in input order, then the new rows, in X's and y's own types.

        Given `sample_weight`, it also returns theirs: a new row's lies between its parents'.
        """
        for earlier in ("provenance_", "_inspected"):  # they are as long as the table
            self.__dict__.pop(earlier, None)
        container, dataset, settings, targets = self._prepare(X, y)
        index = container.features.source.index
        weights = None if sample_weight is None else _checked_weights(sample_weight, len(index))
        with _shown(self.verbose) as progress:
            learned = learn(dataset, settings, progress.part(0, 0.8), targets)
            progress(0.8, "Making new rows")
            made = learned.resample(settings, targets=targets)
        kept = made.kept_positions(len(index))
        added = np.bincount(made.new_codes, minlength=len(dataset.classes))
        self.sampling_strategy_ = self._by_label({code: int(added[code]) for code in targets})
        self.provenance_ = made.provenance(kept)
        self.links_ = {rule.text: rule.names for rule in made.links.rules}
        self._record(learned, settings, kept, index)

        if settings.filters and wide.is_wide(X):
            parents = dataset.positions[made.parent_a], dataset.positions[made.parent_b]
            rows = sparse.vstack([X.tocsr()[kept], wide.crossed(X, *parents, made.weight)])
            output = type(X)(rows), container.restore_labels(kept, made.new_codes)
        else:
            output = container.restore(kept, made.new, made.new_codes)
        if weights is None:
            return output
        first, second = (weights[self.provenance_[name]] for name in ("parent_a", "parent_b"))
        return *output, first + np.nan_to_num(self.provenance_["weight"]) * (second - first)

    def _fit_resample(self, X: Any, y: Any) -> tuple[Any, ...]:
        return self.fit_resample(X, y)

    def _record(self, learned: Any, settings: Settings, kept: np.ndarray, index: pd.Index) -> None:
        """Set the subclass's own fitted attributes."""

    def _prepare(self, X: Any, y: Any) -> tuple[Container, Dataset, Settings, dict[int, int]]:
        settings = settings_of(self)
        if not isinstance(self.verbose, int):
            raise InputError(f"Bad value for verbose: {self.verbose!r:.60}. Give true or false.")
        stays_sparse = settings.filters and wide.is_wide(X)
        if stays_sparse and (self.roles or self.links):
            raise InputError("So wide a sparse matrix takes no roles or links. Leave them out.")
        container = Container.of(wide.projected(X) if stays_sparse else X, y, self.roles)
        record_columns(self, X)
        self.classes_ = container.labels.values
        self.roles_ = {} if stays_sparse else container.features.roles
        dataset = Dataset.of(container.features, container.labels)
        targets = self._targets(y, dataset)
        smaller = smaller_classes(dataset.sizes)
        if smaller and not any(c in smaller or n > dataset.sizes[c] for c, n in targets.items()):
            raise InputError(
                "sampling_strategy names no class but the largest, which is never filtered. Name "
                f"a smaller one, such as {dataset.classes[smaller[0]]!r}."
            )
        self.sampling_strategy_ = self._by_label(
            {code: max(0, wanted - int(dataset.sizes[code])) for code, wanted in targets.items()}
        )
        return container, dataset, settings.for_labels(container.labels), targets

    def _targets(self, y: Any, dataset: Dataset) -> dict[int, int]:
        columns = len(dataset.features.schema.columns)
        return target_sizes(self._strategy(y, dataset), dataset.sizes, columns)

    def _strategy(self, y: Any, dataset: Dataset) -> Strategy:
        strategy = self.sampling_strategy
        if callable(strategy):
            strategy = strategy(y)
        if isinstance(strategy, Real) or (isinstance(strategy, str) and strategy in STRATEGY_NAMES):
            return strategy  # type: ignore[return-value]
        if not isinstance(strategy, Mapping):
            raise InputError(
                f"Bad value for sampling_strategy: {strategy!r:.60}. Give a ratio, rows by class, "
                f"or one of: {', '.join(sorted(STRATEGY_NAMES))}."
            )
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
