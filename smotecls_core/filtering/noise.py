"""How many minority labels are wrong, as opposed to merely hard.

Each row's score becomes its normal quantile among the majority's scores. A majority row that was
mislabelled is then a draw from N(0, 1), and the true minority is taken as one shifted normal, as
in a binormal ROC curve. Overlap thins out steadily toward the majority's far side. Noise does not:
it keeps the majority's whole shape. The posterior over this mixture tells them apart, and its
prior starts from clean labels, so that weak evidence removes nothing.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtr, ndtri, softmax

# The parameter grid, on axes 0 to 2; axis 3 is left for the bins.
_NOISE_SHARES = np.linspace(0, 0.7, 71)[:, None, None, None]
_SHIFTS = np.linspace(0, 5, 51)[None, :, None, None]
# The last spread lets a diffuse class explain its own tail, which would otherwise pass for noise.
_SPREADS = np.array([0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.4])[None, None, :, None]

_PRIOR_CLEAN = 0.85
_MIN_ROWS_LEFT = 5
_EDGES = np.linspace(-2, 2.5, 19)
# The chance of being noise above which a row goes, at weak and at strong separation. Where the
# classes overlap, the estimate is less sure and a mistake costs more good rows.
_SEPARATIONS, _REMOVE_ABOVE = (0.75, 0.9), (0.7, 0.4)
# A small class that overlaps can look like a mixture by chance, so unless it separates well,
# nothing goes until clean labels are all but ruled out.
_SURE_SEPARATIONS, _MOST_CHANCE_CLEAN = (0.9, 0.95), (0.02, 1.0)


@dataclass(frozen=True, eq=False)
class NoiseEstimate:
    confidence: np.ndarray  # in each row's own label, were the classes equal in size
    suspect: np.ndarray  # minority rows that are more likely mislabelled than hard
    separation: float  # AUROC between the majority and the true minority

    @property
    def classes_overlap(self) -> bool:
        return self.separation < _SURE_SEPARATIONS[0]


def estimate_noise(scores: np.ndarray, minority: np.ndarray, fitted: np.ndarray) -> NoiseEstimate:
    """`scores` are held-out and higher for minority-like rows; `fitted` rows set their scale."""
    quantiles = _normal_quantiles(scores, np.sort(scores[fitted[~minority[fitted]]]))
    bins = np.searchsorted(_EDGES, quantiles[minority])

    edges = np.concatenate([[-np.inf], _EDGES, [np.inf]])
    noise = _NOISE_SHARES * np.diff(ndtr(edges))
    mixture = noise + (1 - _NOISE_SHARES) * np.diff(ndtr((edges - _SHIFTS) / _SPREADS)) + 1e-300
    prior = np.where(_NOISE_SHARES == 0, _PRIOR_CLEAN, (1 - _PRIOR_CLEAN) / _NOISE_SHARES.size)
    likelihood = np.log(mixture) @ np.bincount(bins, minlength=len(edges) - 1)
    posterior = softmax(np.log(prior) + likelihood[..., None])

    noise_by_bin = np.minimum.accumulate((posterior * noise / mixture).sum(axis=(0, 1, 2)))
    middles = np.append(_EDGES, _EDGES[-1] + 0.25) - 0.125
    separation = float((posterior * ndtr(_SHIFTS / np.hypot(1, _SPREADS))).sum())
    bar = np.interp(separation, _SEPARATIONS, _REMOVE_ABOVE)
    suspect = minority & (np.interp(quantiles, middles, noise_by_bin) > bar)
    may_be_clean = posterior[0].sum() > np.interp(separation, _SURE_SEPARATIONS, _MOST_CHANCE_CLEAN)
    if may_be_clean or (minority & ~suspect).sum() < _MIN_ROWS_LEFT:
        suspect[:] = False

    shift = float((posterior * _SHIFTS).sum())
    log_odds = np.clip(shift, 1, 2) * (quantiles - shift / 2)
    return NoiseEstimate(expit(np.where(minority, log_odds, -log_odds)), suspect, separation)


def _normal_quantiles(scores: np.ndarray, reference: np.ndarray) -> np.ndarray:
    values, counts = np.unique(reference, return_counts=True)
    quantiles = ndtri((np.cumsum(counts) - counts / 2) / len(reference))
    # Scores beyond the reference keep their order.
    beyond = scores - np.clip(scores, values[0], values[-1])
    return np.interp(scores, values, quantiles) + beyond
