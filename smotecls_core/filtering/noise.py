"""Which minority labels are wrong, as opposed to merely hard.

Each rare row's score becomes its normal quantile among the majority's scores. A mislabelled
majority row is then a draw from N(0, 1), and the true minority is taken as N(shift, spread²), as in
a binormal ROC curve. The rule: a row goes when, under the posterior of this mixture, it is likely
enough that its label is wrong *and* that the true classes separate well. Where they do not, a class
with one obvious subgroup cannot be told from a clean class plus noise.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr, ndtri, softmax

LIKELY_ENOUGH = 0.4
WELL_SEPARATED = 0.93  # the AUROC between the majority and the true minority
PRIOR_CLEAN = 0.5
FEWEST_ROWS = 25  # in a smaller class, half of the rows can score well by luck
# The last lets a diffuse class explain its own tail, which would otherwise pass for noise.
SPREADS = (0.5, 0.7, 1.0, 1.4)

_NOISE_SHARES = np.linspace(0, 0.6, 61)
_SHIFTS = np.linspace(0, 5, 51)
_EDGES = np.linspace(-2, 2.5, 19)  # further out, the majority has too few rows to tell quantiles
_WIDEST_LOG_ODDS = 10.0  # between the classes' means, so that doubts do not all round to 0 and 1


@dataclass(frozen=True, eq=False)
class NoiseEstimate:
    suspect: np.ndarray  # among the rare rows: those that the rule removes
    credence: np.ndarray  # and each one's chance of a right label, at any separation
    separation: float


def estimate_noise(rare: np.ndarray, common: np.ndarray, weights: np.ndarray) -> NoiseEstimate:
    """From held-out scores of the rare rows, which count by `weights`, and of common ones."""
    values, counts = np.unique(common, return_counts=True)
    quantiles = np.interp(rare, values, ndtri((np.cumsum(counts) - counts / 2) / len(common)))
    edges = np.concatenate([[-np.inf], _EDGES, [np.inf]])
    observed = np.bincount(np.searchsorted(_EDGES, quantiles), weights, len(edges) - 1)

    # The last axis is left for the bins.
    share, shift, spread, _ = np.ix_(_NOISE_SHARES, _SHIFTS, np.array(SPREADS), np.zeros(1))
    noise = share * np.diff(ndtr(edges))
    mixture = noise + (1 - share) * np.diff(ndtr((edges - shift) / spread)) + 1e-300
    prior = np.where(share == 0, PRIOR_CLEAN, (1 - PRIOR_CLEAN) / (share.size - 1))
    posterior = softmax(np.log(prior) + (np.log(mixture) @ observed)[..., None])
    separation = ndtr(shift / np.hypot(1, spread))

    middles = np.append(_EDGES, _EDGES[-1] + 0.25) - 0.125

    def wrong(where: np.ndarray | bool) -> np.ndarray:
        by_bin = (posterior * where * noise / mixture).sum(axis=(0, 1, 2))
        return np.interp(quantiles, middles, np.minimum.accumulate(by_bin))

    suspect = wrong(separation >= WELL_SEPARATED) > LIKELY_ENOUGH
    suspect &= weights.sum() >= FEWEST_ROWS
    return NoiseEstimate(suspect, 1 - wrong(True), float((posterior * separation).sum()))


def doubts(scores: np.ndarray, minority: np.ndarray) -> np.ndarray:
    """The chance of the other label, were the classes equal in size: Fisher's discriminant."""
    rare, common = scores[minority], scores[~minority]
    variance = (rare.var() + common.var()) / 2 + 1e-12
    # Scores that tell nothing still keep their order.
    gap = max(rare.mean() - common.mean(), 0.1 * variance**0.5)
    slope = min(gap / variance, _WIDEST_LOG_ODDS / gap)
    log_odds = slope * (scores - (rare.mean() + common.mean()) / 2)
    return expit(np.where(minority, -log_odds, log_odds))
