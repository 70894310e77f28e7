"""The samplers that decode new rows from a network."""

from collections.abc import Sequence

from smotecls_core.samplers.base import TableSampler
from smotecls_core.samplers.parameters import parameters


@parameters
class GenerativeSampler(TableSampler):
    """Subclasses name their method.

    Parameters
    ----------
    sampling_strategy : as in imbalanced-learn. A float is the ratio ρ.
    roles : the roles of any columns whose guessed role is wrong.
    links, unlinks : as in `SMOTECLS`.
    steps : training steps. The default does not grow with the table.
    device : where torch trains, such as "cuda".
    random_state : on the CPU, the same seed gives the same rows.
    """

    device: str = "cpu"


@parameters
class SPVL(GenerativeSampler):
    """Oversample in a VAE's latent space, keeping each class's covariance, and decode the draws.

    Parameters
    ----------
    image_shape : (height, width) or (height, width, channels), if each row holds an image's pixels.
    latent_oversampler : "mspo", or for comparison "smote", "adasyn", "random" or "borderline".
        With "none" no rows are added.

    The other parameters are those of `GenerativeSampler`.
    """

    method = "spvl"

    image_shape: Sequence[int] | None = None
    latent_oversampler: str = "mspo"


class CVAE(GenerativeSampler):
    """Decode draws from the prior of a class-conditioned VAE, with the rare class's label."""

    method = "cvae"


class DeepSMOTE(GenerativeSampler):
    """Run SMOTE in an autoencoder's latent space, and decode the result."""

    method = "deepsmote"


class DFBS(GenerativeSampler):
    """Mix the features of rare rows, and keep the mixtures that an autoencoder puts near them."""

    method = "dfbs"


class DDHS(GenerativeSampler):
    """As DFBS, from the densest 75% of a rare class. It also drops the largest's sparser half.

    Targets count from the sizes before the drop, so `sampling_strategy=0.5` gives equal classes.
    """

    method = "ddhs"


class GAMO(GenerativeSampler):
    """Mix a class's rows with weights from a generator that tries to mislead a classifier."""

    method = "gamo"
