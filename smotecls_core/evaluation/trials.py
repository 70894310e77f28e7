"""One method on one fold: resample, fit each classifier, and score it. A failure is a result."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import Fitted, Judge, make_classifier
from smotecls_core.evaluation.contenders import Contender
from smotecls_core.evaluation.metrics import f1, score
from smotecls_core.evaluation.names import NONE, TUNED, WEIGHTS
from smotecls_core.evaluation.own_parts import Form, OwnPart, steps_of
from smotecls_core.evaluation.rows import Made, Sampled, as_matrix, codes_of
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.dealing import deal

_PRIOR_POWERS = np.linspace(0, 1.5, 31)
_INNER_FOLDS = 3
_HANDFUL = 6  # with fewer rows of a class than this, libraries fail for lack of neighbours


@dataclass(frozen=True, eq=False)
class Trial:
    """One method and one classifier on one test fold."""

    method: str
    classifier: str
    scores: dict[str, float] = field(default_factory=dict)
    probabilities: np.ndarray | None = None
    error: str | None = None


def run_trials(
    train: Dataset,
    test: Dataset,
    rare: Sequence[int],
    settings: Settings,
    method: str,
    contender: Contender,
    classifiers: Sequence[Judge],
) -> list[Trial]:
    """Tuning the threshold fits the model of "no resampling" on the way, so it gives both."""
    fold = Fold(train, test, rare, settings.seed)
    return fold.trials(method, fold.made(partial(contender, train, settings)), classifiers)


@dataclass(frozen=True, eq=False)
class Fold:
    train: Dataset
    test: Dataset
    rare: Sequence[int]
    seed: int

    def made(self, make: Callable[[], Any]) -> Any:
        """What `make` returns or, as text, why it failed."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return make()
        except Exception as error:
            return self._reason(error)

    def trials(self, method: str, made: Made | str, classifiers: Sequence[Judge]) -> list[Trial]:
        trials = []
        for judge in classifiers:
            result = made
            if not isinstance(made, str):
                result = self.made(partial(self._judged, method, made, judge))
            if isinstance(result, str):
                failed = (NONE, TUNED) if method == TUNED else (method,)
                trials += [Trial(name, str(judge), error=result) for name in failed]
            else:
                trials += result  # type: ignore[arg-type]
        return trials

    def _reason(self, error: Exception) -> str:
        sizes = np.where(self.train.sizes, self.train.sizes, len(self.train))
        fewest, ours = int(sizes.min()), isinstance(error, InputError)
        text = " ".join(str(error).split()) or type(error).__name__
        about_rows = any(word in text for word in ("neighbo", "n_samples", "n_splits", "member"))
        if (fewest == 1 and ours) or (fewest < _HANDFUL and about_rows and not ours):
            label = self.train.classes[sizes.argmin()]
            return f"Too few rows of class {label!r}: a training fold has only {fewest}."
        return text

    def _judged(self, method: str, made: Made, judge: Judge) -> list[Trial]:
        train, codes = self.train, codes_of(made)
        transform = made.transform if isinstance(made, Sampled) else None

        def model() -> Any:
            if isinstance(judge, OwnPart):
                fresh = judge.fresh(self.seed)
                # The sampler's pipeline has been through the earlier steps already.
                return steps_of(fresh)[-1] if transform and judge.ends_sampler else fresh
            return make_classifier(judge, self.seed, train.matrix.shape, len(codes))

        def run(form: Form, labels: np.ndarray) -> list[Trial]:
            if isinstance(made, Sampled) and transform:
                X, test_X = made.X, transform(self.test)
            else:
                X, test_X = form(train, made), form(train, self.test)
            first = model()
            out_of_bag = method == TUNED and judge == "forest" and train.related is None
            if out_of_bag:
                first.set_params(oob_score=True)
            fitted = Fitted.of(first, X, codes, labels, weighted=method == WEIGHTS)
            chances = fitted.chances(test_X)
            predicted = fitted.predict(test_X) if isinstance(judge, OwnPart) else chances.argmax(1)
            scores = score(self.test.codes, chances, predicted, self.rare)
            if not fitted.gives_probabilities:
                del scores["brier"]
            trial = Trial(NONE if method == TUNED else method, str(judge), scores, chances)
            if method != TUNED:
                return [trial]

            def unseen() -> np.ndarray:
                if not fitted.gives_probabilities:
                    raise InputError("It gives no probabilities to set a threshold on.")
                if out_of_bag and train.sizes[self.rare].max() > 1:
                    return fitted.spread(first.oob_decision_function_)
                return self._out_of_fold(model, X, labels)

            return [trial, self._tuned(trial, self.made(unseen))]

        if isinstance(judge, OwnPart):
            return judge.attempt(train, run)
        return run(as_matrix, np.arange(len(train.classes)))

    def _out_of_fold(self, model: Callable[[], Any], X: Any, labels: np.ndarray) -> np.ndarray:
        train, rng = self.train, np.random.default_rng(self.seed)
        bundles = np.arange(len(train)) if train.related is None else train.related
        wanted = np.tile(train.sizes / _INNER_FOLDS, (_INNER_FOLDS, 1))
        parts = deal(bundles, train.codes, wanted, rng)
        chances = np.empty((len(train), len(labels)))
        for part in np.unique(parts):
            seen, unseen = np.flatnonzero(parts != part), np.flatnonzero(parts == part)
            if len(np.unique(train.codes[seen])) < 2:
                raise InputError("Too few rare rows to tune a threshold on.")
            fitted = Fitted.of(model(), _safe_indexing(X, seen), train.codes[seen], labels)
            chances[unseen] = fitted.chances(_safe_indexing(X, unseen))
        return chances

    def _tuned(self, plain: Trial, unseen: np.ndarray | str) -> Trial:
        """The same probabilities, times the power of the class sizes that gave the best F1.

        With two classes that is a decision threshold. With more, the one reported is that of the
        rarest class against the largest.
        """
        if isinstance(unseen, str):
            return Trial(TUNED, plain.classifier, error=unseen)
        assert plain.probabilities is not None
        sizes, codes = self.train.sizes, self.train.codes
        factors = np.maximum(sizes, 1) ** -_PRIOR_POWERS[:, None]
        best = max(factors, key=lambda by: f1(codes, (unseen * by).argmax(axis=1), self.rare))
        predicted = (plain.probabilities * best).argmax(axis=1)
        scores = score(self.test.codes, plain.probabilities, predicted, self.rare)
        threshold = best.min() / (best.min() + best[self.rare[0]])
        return replace(plain, method=TUNED, scores=scores | {"threshold": float(threshold)})
