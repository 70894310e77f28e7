"""SMOTE-CLS: filter the rare class in a customised latent space, then oversample it."""

from smotecls_core.pipeline.settings import Oversampler
from smotecls_core.samplers.filtering import FilteringSampler
from smotecls_core.samplers.parameters import parameters


@parameters
class SMOTECLS(FilteringSampler):
    """Drop the rare rows that look mislabelled, then fill each smaller class up.

    Takes numbers, categories, dates and gaps, and returns them in the types they came in.

    Parameters
    ----------
    variant : "guided" ranks rows by how doubtful their label is; "paper" is the published method.
    keep_easy, keep_hard : τ1 and τ2, as the share of easy and of hard minority rows kept, or a
        mapping from class to share. "auto" estimates the noise; under "paper" it is 0.9 and 0.6.
    sampling_strategy : As in imbalanced-learn, but counted after filtering. A float is each
        smaller class's size as a share of the largest, for any number of classes.
    keep_filtered : Keep filtered rows in the output, and only stop them from being parents.
    oversampler : "crossover" takes each cell from one of two parents; "smote", "borderline" and
        "adasyn" interpolate. None is "crossover", or "smote" under "paper".
    k_neighbors : How many neighbours a row may be paired with. None is 30 for "crossover", and
        otherwise 15, or 5 under "paper".
    focus : From 0, for new rows like all rare rows, to 20, like the clearest. It acts on
        "crossover" and "smote". None is 4, or 0 under "paper".
    links : Lists of columns that a new row takes from one real row, beside the rules found.
    unlinks : Lists of columns among which the rules found are ignored.
    n_neighbors : Voters on whether a row is hard, itself included. Only "paper" uses it.
    beta, latent_size, steps : The VAE's KL weight, latent axes and training steps. None depends
        on the variant and the table.
    classifier : What scores the labels, or under "paper" gives the mixture weights: "auto",
        "xgboost", "forest" or "mlp".
    prior : "default", "classes_close", "aligned", "merged", or four (x, y) centres: easy
        majority, hard majority, easy minority, hard minority.
    ablation : "no_disentanglement", "no_difficulty" or "no_group_filter". Each filters the whole
        minority at `keep_hard`.
    roles : Column name (or position, in an array) to role, where the guess is wrong.
    random_state : The same seed gives the same rows. None follows `np.random.seed`.
    verbose : Show a progress bar.

    Attributes
    ----------
    inspection_ : DataFrame with X's index: group, z1, z2, density, noise_score (0 to 1, higher is
        more doubtful) and kept (whether the row passed the filter). `plot` draws it.
    inspections_ : The same for each smaller class against the rest.
    provenance_ : DataFrame with a row per output row: synthetic, parent_a, parent_b (input
        positions) and weight (the share taken from parent_b).
    shares_ : The (τ1, τ2) shares used for each filtered class.
    loss_curves_ : The VAE's loss at each step, for each smaller class.
    sampling_strategy_ : New rows by class.
    links_ : The rules that the new rows keep, each with its columns.
    roles_ : Each column's role.
    """

    keep_filtered: bool = False
    oversampler: Oversampler | None = None
    k_neighbors: int | None = None
    focus: float | None = None
