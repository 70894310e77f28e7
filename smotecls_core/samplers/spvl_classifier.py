"""SPVL as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from typing import Any, Self, cast

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from smotecls_core.generative.methods.spvl import SPVLNetwork
from smotecls_core.pipeline.learning import Generated
from smotecls_core.samplers.parameters import parameters, record_columns, settings_of
from smotecls_core.tables.datasets.containers import Container, features_like
from smotecls_core.tables.datasets.dataset import Dataset


@parameters
class SPVLClassifier(ClassifierMixin, BaseEstimator):
    """SPVL's encoder, and the MLP that learned from its balanced latent space.

    It takes the same tables and parameters as `SPVL`. It aims at equal recall in every class, so
    its probabilities favour the rare ones.
    """

    method = "spvl"

    image_shape: Sequence[int] | None = None
    latent_oversampler: str = "mspo"
    roles: Mapping[Any, str] | None = None
    steps: int | None = None
    device: str = "cpu"
    random_state: int | np.random.RandomState | None = None

    def fit(self, X: Any, y: Any) -> Self:
        settings = settings_of(self)
        if getattr(y, "ndim", 1) == 2:
            column_or_1d(y, warn=True)
        container = Container.of(X, y, self.roles)
        record_columns(self, X)
        dataset = Dataset.of(container.features, container.labels)
        model = Generated.learn(dataset, settings).model
        self.classes_ = container.labels.values
        self.loss_curve_ = model.losses
        self._network = cast(SPVLNetwork, model.network)
        self._encoder = model.space.encoder
        # Reading other rows needs the columns' description, but none of the training rows.
        features = model.space.features
        self._columns = features_like(features.take(np.arange(1)).cells, features)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """A row per row, and a column per class in `classes_`."""
        check_is_fitted(self)
        if getattr(X, "ndim", None) == 2:  # features_like has better advice for the rest
            record_columns(self, X, reset=False)
        features = features_like(X, self._columns)
        return self._network.probabilities(self._encoder.transform(features))

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.sparse = inputs.string = inputs.categorical = inputs.allow_nan = True
        tags.non_deterministic = str(self.device) != "cpu"
        return tags
