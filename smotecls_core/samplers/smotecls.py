"""SMOTE-CLS: filter the rare class in a customised latent space, then oversample it."""

from smotecls_core.pipeline.settings import Oversampler
from smotecls_core.samplers.base import parameters
from smotecls_core.samplers.filtering import FilteringSampler


@parameters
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

    keep_filtered: bool = False
    oversampler: Oversampler = "smote"
    k_neighbors: int | None = None
    focus: float | None = None
