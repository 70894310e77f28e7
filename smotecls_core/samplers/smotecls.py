"""SMOTE-CLS: filter the rare class in a customised latent space, then oversample it."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, get_args

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions

from smotecls_core.dataset import Dataset
from smotecls_core.progress import SILENT, Progress
from smotecls_core.resampling import Resampling
from smotecls_core.samplers.filtering import FilteringSampler, Shares
from smotecls_core.settings import Ablation, Classifier, Oversampler, Variant
from smotecls_core.synthesis import Smote, synthesise


class SMOTECLS(FilteringSampler):
    """Drop the rare rows that look mislabelled, then fill each smaller class up with SMOTE.

    Takes numbers, categories, dates and gaps, and returns them in the types they came in.

    Parameters
    ----------
    variant : "guided" ranks rows by how doubtful their label is; "paper" is the published method.
    keep_easy, keep_hard : τ1 and τ2, as the share of easy and of hard minority rows kept, or a
        mapping from class to share. "auto" estimates the noise; under "paper" it is 0.9 and 0.6.
    sampling_strategy : As in imbalanced-learn, but counted after filtering. A float is each
        smaller class's size as a share of the largest, for any number of classes.
    keep_filtered : Keep filtered rows in the output, and only stop them from being parents.
    oversampler : "smote", "borderline" or "adasyn".
    k_neighbors : How many neighbours a row may be blended with. None is 15, or 5 under "paper".
    focus : How strongly "smote" prefers the least doubtful rows as parents; 0 treats all alike.
        None is 4 under "guided" and 0 under "paper".
    n_neighbors : Voters on whether a row is hard, itself included.
    beta, latent_size, steps : The VAE's KL weight, latent axes and training steps. None depends
        on the variant and the table.
    classifier : What gives the mixture weights: "auto", "xgboost", "forest" or "mlp".
    prior : "default", "classes_close", "aligned", "merged", or four (x, y) centres: easy
        majority, hard majority, easy minority, hard minority.
    ablation : "no_disentanglement", "no_difficulty" or "no_group_filter". Each filters the whole
        minority at `keep_hard`.
    roles : Column name (or position, in an array) to role, where the guess is wrong.
    random_state : The same seed gives the same rows.

    Attributes
    ----------
    inspection_ : DataFrame with a row per input row: group, z1, z2, density, noise_score (0 to 1,
        higher is more doubtful) and kept (whether the row passed the filter).
    inspections_ : The same for each smaller class against the rest.
    provenance_ : DataFrame with a row per output row: synthetic, parent_a, parent_b (input
        positions) and weight (0 at parent_a, 1 at parent_b).
    shares_ : The (τ1, τ2) shares used for each filtered class.
    loss_curves_ : The VAE's loss at each step, for each smaller class.
    sampling_strategy_ : New rows by class.
    roles_ : Each column's role.
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **FilteringSampler._parameter_constraints,
        "keep_filtered": ["boolean"],
        "oversampler": [StrOptions(set(get_args(Oversampler)))],
        "k_neighbors": [Interval(Integral, 1, None, closed="left"), None],
        "focus": [Interval(Real, 0, 20, closed="both"), None],
    }

    def __init__(
        self,
        *,
        variant: Variant = "guided",
        keep_easy: Shares = "auto",
        keep_hard: Shares = "auto",
        sampling_strategy: Any = "auto",
        keep_filtered: bool = False,
        oversampler: Oversampler = "smote",
        k_neighbors: int | None = None,
        focus: float | None = None,
        n_neighbors: int = 5,
        beta: float | None = None,
        latent_size: int | None = None,
        steps: int | None = None,
        classifier: Classifier = "auto",
        prior: Any = "default",
        ablation: Ablation | None = None,
        roles: Mapping[Any, str] | None = None,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.variant = variant
        self.keep_easy = keep_easy
        self.keep_hard = keep_hard
        self.sampling_strategy = sampling_strategy
        self.keep_filtered = keep_filtered
        self.oversampler = oversampler
        self.k_neighbors = k_neighbors
        self.focus = focus
        self.n_neighbors = n_neighbors
        self.beta = beta
        self.latent_size = latent_size
        self.steps = steps
        self.classifier = classifier
        self.prior = prior
        self.ablation = ablation
        self.roles = roles
        self.random_state = random_state

    def resample(
        self, dataset: Dataset, targets: dict[int, int], seed: int, progress: Progress = SILENT
    ) -> Resampling:
        selection = self._select(dataset, targets, seed, progress, self.keep_filtered)
        smote = Smote.of(self.variant, self.oversampler, self.k_neighbors, self.focus)
        return synthesise(dataset, selection, targets, self._inspections, smote, seed)
