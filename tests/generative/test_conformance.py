"""The estimator checks of imbalanced-learn and scikit-learn."""

from imblearn.utils import estimator_checks as imblearn_checks
from sklearn.utils import estimator_checks as sklearn_checks

from smotecls_core import CVAE, DDHS, DFBS, SPVL, DeepSMOTE, SPVLClassifier
from smotecls_core.samplers.generative import GAMO


@imblearn_checks.parametrize_with_checks(
    [kind(steps=3, random_state=0) for kind in (SPVL, CVAE, DeepSMOTE, DFBS, DDHS, GAMO)]
)
def test_samplers(estimator, check):
    check(estimator)


@sklearn_checks.parametrize_with_checks([SPVLClassifier(steps=15, random_state=0)])
def test_classifier(estimator, check):
    check(estimator)
