"""The slow step: one class against the rest, laid out and ranked in a latent space."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.settings import ModelSettings, Share
from smotecls_core.filtering.variant import Variant
from smotecls_core.numerics.density import Density
from smotecls_core.numerics.threads import one_blas_thread
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.datasets.dataset import Dataset

MIN_JUDGED_ROWS = 8
SHARE_STEPS = 1000  # suggested shares lie on this grid, so that a slider can stand on them


@dataclass(frozen=True, eq=False)
class Pool:
    """The minority rows under one threshold, densest first."""

    rows: np.ndarray
    density: np.ndarray
    suggested_share: float

    def kept_count(self, share: float | np.ndarray) -> np.ndarray:
        """How many rows a share keeps. It rounds up, and rows of equal density stay together."""
        wanted = np.ceil(np.multiply(share, len(self.rows)) - 1e-9).astype(int)
        return np.searchsorted(-self.density, -self.threshold(wanted), side="right")

    def threshold(self, kept_count: np.ndarray) -> np.ndarray:
        """τ: the lowest density among that many kept rows."""
        return np.append(np.inf, self.density)[kept_count]


@dataclass(frozen=True, eq=False)
class Inspection:
    """Arrays have a row per row of the data set."""

    groups: np.ndarray
    latent: np.ndarray
    density: np.ndarray
    noise_score: np.ndarray
    easy: Pool  # under τ1
    hard: Pool  # under τ2; the ablations put the whole minority here
    estimates: dict[Group, Density]
    centres: np.ndarray  # the prior centre of each group
    losses: np.ndarray
    advice: str
    judged: bool  # False for a class too small to filter

    @property
    def pools(self) -> tuple[Pool, Pool]:
        return self.easy, self.hard

    def shares(self, wanted: tuple[Share, Share]) -> tuple[float, float]:
        """The shares that take effect when these are asked for."""
        easy, hard = (
            pool.suggested_share if share == "auto" or not self.judged else share
            for pool, share in zip(self.pools, wanted, strict=True)
        )
        return easy, hard

    @property
    def minority(self) -> np.ndarray:
        """The class's rows, in input order."""
        return np.flatnonzero(self.groups >= Group.EASY_MINORITY)

    @property
    def nbytes(self) -> int:
        per_row = (self.groups, self.latent, self.density, self.noise_score)
        return 2 * sum(array.nbytes for array in per_row)  # the estimates hold about as much


def inspect_classes(
    dataset: Dataset,
    codes: list[int],
    variant: Callable[..., Variant],
    settings: ModelSettings,
    seed: int,
    progress: Progress = SILENT,
) -> dict[int, Inspection]:
    """Each of these classes against the rest."""
    inspections = {}
    for done, code in enumerate(codes):
        part = progress.part(done / len(codes), (done + 1) / len(codes))
        minority = dataset.codes == code
        inspections[code] = inspect(dataset.matrix, minority, variant, settings, seed, part)
    return inspections


@one_blas_thread()
def inspect(
    matrix: np.ndarray,
    minority: np.ndarray,
    variant: Callable[..., Variant],
    settings: ModelSettings,
    seed: int,
    progress: Progress = SILENT,
) -> Inspection:
    """Group, embed and rank the rows of `matrix`, where the mask `minority` marks one class."""
    # Imported here so that holding an Inspection does not mean loading torch.
    from smotecls_core.filtering.vae import MixtureVAE
    from smotecls_core.numerics.training import one_torch_thread

    rng = np.random.default_rng(seed)
    steps = variant(matrix, minority, settings, rng, progress.part(0, 0.55))
    with one_torch_thread():
        vae = MixtureVAE(matrix.shape[1], steps.prior, seed)
        losses = vae.fit(
            matrix,
            steps.weights,
            steps.batches(settings.steps, rng),
            beta=steps.beta(matrix.shape[1]) if settings.beta is None else settings.beta,
            learning_rate=steps.learning_rate,
            progress=progress.part(0.55, 0.9),
        )
        progress(0.9, "Estimating densities")
        latent = steps.positions(vae.means(matrix))

    pooled = steps.groups
    if settings.ablation is not None:
        pooled = np.where(minority, Group.HARD_MINORITY, pooled)
    members = {group: np.flatnonzero(pooled == group) for group in Group}
    density, estimates = np.empty(len(matrix)), {}
    for group, rows in members.items():
        if len(rows):
            estimates[group] = steps.density(latent[rows], rows)
            # Rounding lets duplicate rows tie, whatever order their sums were taken in.
            mantissa, exponent = np.frexp(estimates[group].at(latent[rows]))
            density[rows] = np.ldexp(mantissa.round(9), exponent)

    judged = bool(minority.sum() >= MIN_JUDGED_ROWS)

    def pool(group: Group) -> Pool:
        rows = members[group][np.argsort(-density[members[group]], kind="stable")]
        share = steps.suggested_share(group, rows) if judged and len(rows) else 1.0
        return Pool(rows, density[rows], math.floor(share * SHARE_STEPS + 1e-6) / SHARE_STEPS)

    return Inspection(
        groups=steps.groups,
        latent=latent,
        density=density,
        noise_score=steps.noise_scores(density),
        easy=pool(Group.EASY_MINORITY),
        hard=pool(Group.HARD_MINORITY),
        estimates=estimates,
        centres=steps.prior.centres[steps.prior.component_of],
        losses=losses,
        advice=steps.advice() if judged else "This class has too few rows to judge, so all stay.",
        judged=judged,
    )
