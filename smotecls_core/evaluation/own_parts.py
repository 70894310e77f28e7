"""The user's own samplers, pipelines and classifiers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from smotecls_core.errors import InputError
from smotecls_core.evaluation.rows import Made, Sampled, as_given, as_matrix
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.datasets.dataset import Dataset

Result = TypeVar("Result")
Form = Callable[[Dataset, Made], Any]  # `as_given` or `as_matrix`


@dataclass(frozen=True, eq=False)
class OwnPart:
    name: str
    estimator: Any
    labels: np.ndarray  # each class as the user's y has it
    ends_sampler: bool = False  # a classifier taken from the end of the sampler's pipeline

    def __str__(self) -> str:
        return self.name

    def fresh(self, seed: int) -> Any:
        """An unfitted copy, in which whatever has no seed gets the comparison's."""
        copy = clone(self.estimator, safe=False)
        parameters = copy.get_params() if hasattr(copy, "get_params") else {}
        unseeded = [k for k, v in parameters.items() if k.endswith("random_state") and v is None]
        return copy.set_params(**dict.fromkeys(unseeded, seed)) if unseeded else copy

    def attempt(self, train: Dataset, use: Callable[[Form, np.ndarray], Result]) -> Result:
        """`use` it on the user's own columns and labels or, if it refuses them, on encoded ones."""
        cells, numbered = train.features.source, np.arange(len(self.labels))
        plain = all(dtype.kind in "iufb" for dtype in set(cells.dtypes))
        forms = [as_given] if plain and cells.notna().all(axis=None) else [as_given, as_matrix]
        labels = [self.labels] if self.labels.tolist() == [*numbered] else [self.labels, numbered]
        errors = []
        for form, spelled in product(forms, labels):
            try:
                return use(form, spelled)
            except (ValueError, TypeError) as error:
                errors.append(error)
        # A pipeline is written for the user's columns; a bare estimator needed them encoded.
        raise errors[0 if isinstance(self.estimator, Pipeline) else -len(labels)]


class OwnSampler(OwnPart):
    """A contender from anything with `fit_resample`."""

    def __call__(self, train: Dataset, settings: Settings) -> Made:
        def resample(form: Form, labels: np.ndarray) -> Made:
            X, y, fitted = form(train, train), labels[train.codes], []
            for step in steps_of(self.fresh(settings.seed)):
                if is_sampler(step):
                    X, y = step.fit_resample(X, y)
                else:
                    X = step.fit_transform(X, y)
                    fitted.append(step)

            def transform(test: Dataset) -> Any:
                rows = form(train, test)
                for step in fitted:
                    rows = step.transform(rows)
                return rows

            codes = pd.Index(labels).get_indexer(y)
            if fitted:
                return Sampled(X, codes, transform)
            return Sampled(X, codes) if form is as_given else (X, codes)

        return self.attempt(train, resample)


def is_sampler(step: Any) -> bool:
    return hasattr(step, "fit_resample") and not isinstance(step, Pipeline)


def steps_of(part: Any) -> list[Any]:
    """A pipeline's working steps, or the part alone."""
    steps = [step for _, step in part.steps] if isinstance(part, Pipeline) else [part]
    return [step for step in steps if step is not None and not isinstance(step, str)]


def check_classifier(name: str, estimator: Any) -> None:
    if isinstance(estimator, type) or not all(hasattr(estimator, m) for m in ("fit", "predict")):
        raise InputError(
            f"{name!r} is not a classifier. Give a name, or an instance with fit and predict."
        )
