"""The slow step: one class against the rest, ranked and laid out in a latent space."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from smotecls_core.filtering.evidence import Scorer
from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.kinship import Kinship
from smotecls_core.filtering.picture import Drawing
from smotecls_core.filtering.settings import ModelSettings, Share
from smotecls_core.numerics.density import Density
from smotecls_core.numerics.threads import each, one_blas_thread
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.datasets.dataset import Dataset

MIN_JUDGED_ROWS = 8
_MANY_CLASSES = 8  # from here, a core takes a whole class, and reports only at its end
SHARE_STEPS = 1000  # suggested shares lie on this grid, so that a slider can stand on them


@dataclass(frozen=True, eq=False)
class Pool:
    """The minority rows under one threshold, densest first."""

    rows: np.ndarray
    keys: np.ndarray  # rising; rows with equal keys share a fate
    suggested_share: float
    picture: Drawing

    @classmethod
    def of(cls, members: np.ndarray, keys: np.ndarray, share: float, picture: Drawing) -> "Pool":
        """The rows in the mask `members`, by the data set's `keys`."""
        rows = np.flatnonzero(members)
        rows = rows[np.argsort(keys[rows], kind="stable")]
        return cls(rows, keys[rows], math.floor(share * SHARE_STEPS + 1e-6) / SHARE_STEPS, picture)

    @property
    def density(self) -> np.ndarray:
        return self.picture().density[self.rows]

    def kept_count(self, share: float | np.ndarray) -> np.ndarray:
        """How many rows a share keeps. It rounds up."""
        wanted = np.ceil(np.multiply(share, len(self.rows)) - 1e-9).astype(int)
        return np.searchsorted(self.keys, np.append(-np.inf, self.keys)[wanted], side="right")

    def threshold(self, kept_count: np.ndarray) -> np.ndarray:
        """τ: the lowest density among that many kept rows."""
        return np.append(np.inf, self.density)[kept_count]


@dataclass(frozen=True, eq=False)
class Inspection:
    """Arrays have a row per row of the data set."""

    groups: np.ndarray
    noise_score: np.ndarray
    credence: np.ndarray  # the chance that a rare label is right, by the estimated noise; else 1
    easy: Pool  # under τ1
    hard: Pool  # under τ2; the ablations put the whole minority here
    centres: np.ndarray  # the prior centre of each group
    reason: str  # for the suggested shares
    log_odds: Scorer
    importance: np.ndarray  # by feature column; it sums to 1
    picture: Drawing

    @property
    def latent(self) -> np.ndarray:
        return self.picture().latent

    @property
    def density(self) -> np.ndarray:
        return self.picture().density

    @property
    def estimates(self) -> dict[Group, Density]:
        return self.picture().estimates

    @property
    def losses(self) -> np.ndarray:
        return self.picture().losses

    @property
    def pools(self) -> tuple[Pool, Pool]:
        return self.easy, self.hard

    @property
    def judged(self) -> bool:
        """False for a class too small to filter."""
        return len(self.easy.rows) + len(self.hard.rows) >= MIN_JUDGED_ROWS

    @property
    def advice(self) -> str:
        return self.reason if self.judged else "This class has too few rows to judge, so all stay."

    def shares(self, wanted: tuple[Share, Share]) -> tuple[float, float]:
        """The shares that take effect when these are asked for."""
        easy, hard = (
            pool.suggested_share if share == "auto" else share
            for pool, share in zip(self.pools, wanted, strict=True)
        )
        return (easy, hard) if self.judged else (1.0, 1.0)

    @property
    def minority(self) -> np.ndarray:
        """The class's rows, in input order."""
        return np.flatnonzero(self.groups >= Group.EASY_MINORITY)

    @property
    def nbytes(self) -> int:
        """With the picture and its estimates."""
        return 2 * self.noise_score.nbytes * (self.centres.shape[1] + 2)


# Inspects the class that a mask marks, given the model's settings and the seed.
Variant = Callable[[Dataset, np.ndarray, Kinship, ModelSettings, int, Progress], Inspection]


@one_blas_thread()
def inspect_classes(
    dataset: Dataset,
    codes: list[int],
    variant: Variant,
    settings: ModelSettings,
    seed: int,
    progress: Progress = SILENT,
) -> dict[int, Inspection]:
    """Each of these classes against the rest."""
    kinship = Kinship.of(dataset)

    def inspect(code: int, progress: Progress = SILENT) -> Inspection:
        return variant(dataset, dataset.codes == code, kinship, settings, seed, progress)

    if len(codes) >= _MANY_CLASSES:
        return dict(zip(codes, each(inspect, codes, progress, "Judging each class"), strict=True))
    return {
        code: inspect(code, progress.part(done / len(codes), (done + 1) / len(codes)))
        for done, code in enumerate(codes)
    }
