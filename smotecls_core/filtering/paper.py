"""SMOTE-CLS as published."""

import math

import numpy as np
from scipy.stats import rankdata

from smotecls_core.filtering import classifiers
from smotecls_core.filtering.difficulty import difficulty_groups
from smotecls_core.filtering.evidence import gather
from smotecls_core.filtering.groups import Group, pooled
from smotecls_core.filtering.inspection import MIN_JUDGED_ROWS, Inspection, Pool
from smotecls_core.filtering.kinship import Kinship
from smotecls_core.filtering.picture import Drawing, Picture
from smotecls_core.filtering.prior import Prior, published_latent_size
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.filtering.vae import MixtureVAE
from smotecls_core.numerics.density import Density
from smotecls_core.numerics.training import one_torch_thread
from smotecls_core.progress import Progress
from smotecls_core.tables.columns.roles import MEASURED
from smotecls_core.tables.datasets.dataset import Dataset

_SHARES = {Group.EASY_MINORITY: 0.9, Group.HARD_MINORITY: 0.6}
_LEARNING_RATE = 3e-3
_EPOCHS = 400
_BATCH_ROWS = 512
_MOST_STEPS = 3_000


def inspect(
    dataset: Dataset,
    minority: np.ndarray,
    kinship: Kinship,
    settings: ModelSettings,
    seed: int,
    progress: Progress,
) -> Inspection:
    matrix, rng = dataset.matrix, np.random.default_rng(seed)
    groups = difficulty_groups(matrix, minority, settings.n_neighbors, progress.part(0, 0.1))
    prior = Prior.of(settings, settings.latent_size or published_latent_size(matrix.shape[1]))
    own, components = prior.component_of[groups], len(prior.centres)
    if prior.conditional:
        weights = np.eye(components)[own]
    else:
        weights = classifiers.probabilities(
            settings.classifier, matrix, own, matrix, components,
            int(rng.integers(2**31)), progress.part(0.1, 0.5),
        )  # fmt: skip
    # The L1 error grows with the measured columns, and at a fixed 0.1 the groups run together.
    # Flags and levels add little to it, and counting them would collapse each group to a point.
    usual_beta = max(0.1, len(dataset.features.schema.positions(*MEASURED)) / 30)
    with one_torch_thread():
        vae = MixtureVAE(matrix.shape[1], prior, seed)
        losses = vae.fit(
            matrix,
            weights,
            _batches(len(matrix), settings.steps, rng),
            beta=usual_beta if settings.beta is None else settings.beta,
            learning_rate=_LEARNING_RATE,
            progress=progress.part(0.5, 0.9),
        )
        latent = vae.means(matrix, weights.argmax(axis=1))

    pools = pooled(groups, settings.ablation is not None)
    if settings.ablation is None:
        for group in np.unique(groups):
            rows = groups == group
            latent[rows] = prior.fitted(latent[rows], group)
    picture = Picture.of(latent, pools, lambda rows: Density.scott(latent[rows]), losses)
    drawing, judged = Drawing(picture), minority.sum() >= MIN_JUDGED_ROWS
    easy, hard = (
        Pool.of(members, -picture.density, share if judged and members.any() else 1.0, drawing)
        for group, share in _SHARES.items()
        for members in [pools == group]
    )
    # The paper has no use for these, but crossover and the reasons do.
    evidence = gather(dataset, minority, kinship, "auto", progress.part(0.9, 1))
    return Inspection(
        groups=groups,
        noise_score=_noise_scores(groups, picture.density),
        credence=np.ones(len(groups), dtype=np.float32),
        easy=easy,
        hard=hard,
        centres=prior.centres[prior.component_of],
        reason="The paper's fixed shares: it does not estimate how many labels are wrong.",
        log_odds=evidence.log_odds,
        importance=evidence.importance,
        picture=drawing,
    )


def _batches(rows: int, steps: int | None, rng: np.random.Generator) -> np.ndarray:
    size = min(rows, _BATCH_ROWS)
    steps = steps or min(_MOST_STEPS, _EPOCHS * math.ceil(rows / size))
    epochs = [rng.permutation(rows) for _ in range(math.ceil(steps * size / rows))]
    return np.concatenate(epochs)[: steps * size].reshape(steps, size)


def _noise_scores(groups: np.ndarray, density: np.ndarray) -> np.ndarray:
    """Easy rows span 0 to ½ and hard rows ½ to 1, each from densest to sparsest."""
    scores = np.empty(len(density))
    for group in np.unique(groups):
        rows = groups == group
        scores[rows] = (group % 2 + (rankdata(-density[rows]) - 0.5) / rows.sum()) / 2
    return scores
