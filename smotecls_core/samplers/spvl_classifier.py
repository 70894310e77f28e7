"""SPVL as a scikit-learn classifier."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self, cast

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from smotecls_core.dataset import Dataset
from smotecls_core.generative.spvl import SPVLNetwork
from smotecls_core.samplers.base import record_columns, seed_from
from smotecls_core.samplers.spvl import SPVL
from smotecls_core.tables.containers import Container, features_like


class SPVLClassifier(ClassifierMixin, BaseEstimator):
    """SPVL's encoder, and the MLP that learned from its balanced latent space.

    It takes the same tables and parameters as `SPVL`. It aims at equal recall in every class, so
    its probabilities favour the rare ones.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        name: allowed
        for name, allowed in SPVL._parameter_constraints.items()
        if name != "sampling_strategy"
    }

    def __init__(
        self,
        *,
        image_shape: Sequence[int] | None = None,
        latent_oversampler: str = "mspo",
        roles: Mapping[Any, str] | None = None,
        steps: int | None = None,
        device: str = "cpu",
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.image_shape = image_shape
        self.latent_oversampler = latent_oversampler
        self.roles = roles
        self.steps = steps
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        if getattr(y, "ndim", 1) == 2:
            column_or_1d(y, warn=True)
        container = Container.of(X, y, self.roles)
        record_columns(self, X)
        dataset = Dataset.of(container.features, container.labels)
        model = SPVL(**self.get_params()).learn(dataset, seed_from(self.random_state))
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
