"""The guided picture: alike rows lie together, and doubtful rare rows lie further out."""

from dataclasses import replace

import numpy as np
import torch
from scipy.stats import rankdata
from sklearn.utils.extmath import randomized_svd
from torch import Tensor

from smotecls_core.filtering.groups import Group, pooled
from smotecls_core.filtering.picture import Picture
from smotecls_core.filtering.prior import Prior
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.filtering.vae import MixtureVAE
from smotecls_core.numerics.density import Density
from smotecls_core.numerics.training import one_torch_thread
from smotecls_core.progress import Progress

_STEPS = 120
_LEARNING_RATE = 0.03
_BETA = 0.1
_GROUP_ROWS = 96  # of each group in a batch, or the small groups would barely be learned
_NEIGHBOURS = 5  # of a row, in its batch
_NEIGHBOUR_WEIGHT = 20.0  # per column, since the reconstruction error is summed over them
# These four are in standard deviations of the prior.
_NEAR = 0.3  # the distance at which rows stop counting as neighbours
_SPREAD = 0.9  # of a common group
_RADII = (0.4, 2.0)  # of the least and the most doubtful row of a rare group
_BANDWIDTH = 0.5  # twice that in a rare group, whose density must have one peak
_SAMPLE_ROWS = 2_000


def lay_out(
    matrix: np.ndarray,
    groups: np.ndarray,
    doubt: np.ndarray,
    prior: Prior,
    settings: ModelSettings,
    seed: int,
    progress: Progress,
) -> Picture:
    rng, unit, own = np.random.default_rng(seed), prior.variance**0.5, prior.component_of[groups]
    members = [rows for group in Group if len(rows := np.flatnonzero(groups == group))]
    rank, radius = np.zeros(len(matrix)), np.zeros(len(matrix), dtype=np.float32)
    for rows in members:
        if groups[rows[0]] >= Group.EASY_MINORITY:
            rank[rows] = (rankdata(doubt[rows]) - 0.5) / len(rows)
            radius[rows] = unit * np.sqrt(np.interp(rank[rows], (0, 1), np.square(_RADII)))

    steps = settings.steps or _STEPS
    batches = np.hstack([_batches(rows, steps, rng) for rows in members])

    def neighbour_loss(step: int, inputs: Tensor, offsets: Tensor) -> Tensor:
        rows = batches[step]
        by_group = (len(members), _GROUP_ROWS)
        # At a free scale, training would push a common group's subgroups apart into dots.
        spreads = (offsets.unflatten(0, by_group).var(dim=1).mean(dim=1) + 1e-4).sqrt()
        offsets = offsets * (unit * _SPREAD / spreads).repeat_interleave(_GROUP_ROWS)[:, None]
        points = _at_radius(offsets, torch.from_numpy(radius[rows])) / (unit * _NEAR)
        parts = (part.unflatten(0, by_group) for part in (torch.from_numpy(rows), inputs, points))
        return _NEIGHBOUR_WEIGHT * matrix.shape[1] * _neighbour_loss(*parts)

    with one_torch_thread():
        vae = MixtureVAE(matrix.shape[1], prior, seed)
        samples = [rng.permutation(np.flatnonzero(own == c)) for c in range(len(prior.centres))]
        vae.start_from(
            [_principal(matrix[rows[:_SAMPLE_ROWS]], vae.size, unit) for rows in samples]
        )
        losses = vae.fit(
            matrix,
            np.eye(len(prior.centres), dtype=np.float32)[own],
            batches,
            beta=_BETA if settings.beta is None else settings.beta,
            learning_rate=_LEARNING_RATE,
            progress=progress.part(0, 0.9),
            penalty=neighbour_loss,
        )
        progress(0.9, "Estimating densities")
        latent = vae.means(matrix, own)

    for rows in members:
        centre = prior.centres[own[rows[0]]].astype(np.float32)
        if radius[rows[0]]:
            offsets = _at_radius(*map(torch.from_numpy, (latent[rows] - centre, radius[rows])))
            latent[rows] = centre + offsets.numpy()
        else:
            offsets = latent[rows] - latent[rows].mean(axis=0)
            offsets *= unit * _SPREAD / (offsets.std() or 1)
            # Outliers are drawn in, so that they stay near their own group.
            latent[rows] = centre + offsets / (1 + (_norms(offsets) / (2.6 * unit)) ** 6) ** (1 / 6)

    def estimate(rows: np.ndarray) -> Density:
        sure = (1 - rank[rows]) ** 4
        return Density.weighted(latent[rows], sure, unit * _BANDWIDTH * (1 + rank[rows].any()))

    picture = Picture.of(latent, pooled(groups, settings.ablation is not None), estimate, losses)
    for rows in members if settings.ablation is None else ():
        if radius[rows[0]]:
            kde = picture.estimates[Group(groups[rows[0]])]
            latent[rows], picture.density[rows] = _in_order(kde, picture.density[rows], rank[rows])
    return replace(picture, latent=latent)


def _batches(rows: np.ndarray, steps: int, rng: np.random.Generator) -> np.ndarray:
    """Steps × rows, with no row twice in a step unless the group is too small."""
    if len(rows) > 20 * _GROUP_ROWS:
        return rng.choice(rows, (steps, _GROUP_ROWS))
    shuffled = rng.permuted(np.tile(rows, (steps, 1)), axis=1)
    return shuffled[:, np.arange(_GROUP_ROWS) % len(rows)]


def _principal(rows: np.ndarray, size: int, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows' mean, and their principal axes (`size` × columns), scaled to that spread."""
    axes = np.zeros((size, rows.shape[1]), dtype=np.float32)
    if len(rows) < 2:
        return rows.sum(axis=0), axes
    centred = rows - rows.mean(axis=0)
    found = randomized_svd(centred, min(size, *rows.shape), random_state=0)[2]
    axes[: len(found)] = found * spread / ((centred @ found.T).std() or 1)
    return rows.mean(axis=0), axes


def _at_radius(offsets: Tensor, radius: Tensor) -> Tensor:
    """Offsets with these lengths. A radius of 0 leaves its offset as it is."""
    directions = torch.nn.functional.normalize(offsets + 1e-6, dim=1)
    return torch.where(radius[:, None] > 0, directions * radius[:, None], offsets)


def _neighbour_loss(rows: Tensor, inputs: Tensor, points: Tensor) -> Tensor:
    """As in t-SNE: how badly distances between `points` predict each row's nearest `inputs`."""
    same = rows[:, :, None] == rows[:, None]
    nearest = torch.cdist(inputs, inputs).masked_fill_(same, 1e30).topk(_NEIGHBOURS, largest=False)
    squares = points.square().sum(dim=2)
    distances = (squares[:, :, None] + squares[:, None]).baddbmm(points, points.mT, alpha=-2)
    closeness = (1 + distances.clamp_min(0)).reciprocal() * ~same + 1e-9
    return (closeness.sum(dim=2).log() - closeness.gather(2, nearest.indices).log().mean(2)).mean()


def _in_order(kde: Density, density: np.ndarray, rank: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Moves the estimate's points along rays from its mode, until density falls with `rank`.

    Returns the points and their densities. The contour of any threshold then divides the rows
    just as their doubt does.
    """
    mode = kde.mode()
    top = np.log(kde.at(mode[None])[0])
    at = (rank * len(rank)).astype(int)
    # A little slope keeps rows of different doubt from tying.
    depth = np.maximum(top - np.log(np.sort(density)[::-1][at]), 0) + 1e-3 * rank
    offsets = kde.points - mode + 1e-6
    for _ in range(6):
        # Exact at once for a single Gaussian, and these densities are nearly one.
        reached = np.maximum(top - np.log(kde.at(mode + offsets)), 1e-9)
        offsets *= np.sqrt(depth / reached)[:, None]
    return mode + offsets, np.exp(top - depth)


def _norms(offsets: np.ndarray) -> np.ndarray:
    return np.linalg.norm(offsets, axis=1, keepdims=True)
