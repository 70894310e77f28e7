"""Finding linear relations that are exact but for rounding.

`terms` are rows × columns, and `slack` says how far rounding may have moved each.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

_LOOSEST = 0.15  # what a relation leaves unexplained, as a share of its smallest term's spread
_SPARE_ROWS = 8  # beyond those that any numbers would fit
_GAP_PATTERNS = 6
_SEARCHED_ROWS = 1_000  # what they suggest is checked on all


def relations(terms: np.ndarray, slack: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each one's columns, and the factors with which they add up to a constant."""
    tried = set()
    for rows, columns in _complete_parts(~np.isnan(terms)):
        part = np.ix_(np.flatnonzero(rows)[:_SEARCHED_ROWS], columns)
        for found in _dependent(terms[part], slack[part]):
            chosen = columns[found]
            if tuple(chosen) not in tried:
                tried.add(tuple(chosen))
                if (factors := _factors(terms[:, chosen], slack[:, chosen])) is not None:
                    yield chosen, factors


def best_explained(terms: np.ndarray, others: np.ndarray, count: int) -> np.ndarray:
    """The columns of `others` that come closest to a linear relation with the terms."""
    known, wanted = _standardised(terms)[0], _standardised(others)[0]
    left = (wanted - known @ np.linalg.lstsq(known, wanted, rcond=1e-6)[0]).std(axis=0)
    best = np.argsort(np.where(wanted.any(axis=0), left, 1))[:count]
    return best[left[best] < _LOOSEST**2]


def _complete_parts(filled: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Rows and columns without a gap among them, and with rows enough to tell from chance."""
    left = filled.sum(axis=0) > 2 * _SPARE_ROWS
    for _ in range(_GAP_PATTERNS):
        if not left.any():
            return
        rows = filled[:, np.argmax(filled.sum(axis=0) * left)]
        columns = np.argsort(-filled[rows].sum(axis=0), kind="stable")
        complete = np.logical_and.accumulate(filled[:, columns] & rows[:, None], axis=1)
        counts = complete.sum(axis=0)
        enough = np.minimum(counts[0], 4 * np.arange(len(columns)) + 6 * _SPARE_ROWS)
        width = np.count_nonzero(counts >= enough)
        columns, rows = np.sort(columns[:width]), complete[:, width - 1]
        left[columns] = False
        step = counts[width - 1] // 4
        for start in range(0, max(1, width - step), step):
            yield rows, columns[start : start + 2 * step]


def _standardised(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The terms with mean 0 and deviation 1, and their deviations. No size overflows."""
    size = np.abs(terms).max(axis=0).clip(min=1e-300)
    scaled = terms / size
    scaled -= scaled.mean(axis=0)
    spread = scaled.std(axis=0)
    spread[spread < 1e-14] = np.inf
    return scaled / spread, spread * size


def _dependent(terms: np.ndarray, slack: np.ndarray) -> Iterator[np.ndarray]:
    """Sets of columns in which the last seems to follow from the others, by the sweep operator."""
    scaled, spread = _standardised(terms)
    swept = scaled.T @ scaled / len(terms)
    with suppress(np.linalg.LinAlgError):
        if (np.linalg.cholesky(swept).diagonal() > _LOOSEST).all():
            return
    noise, basis = np.square(slack / spread).mean(axis=0), np.empty(0, dtype=np.intp)
    for at in np.flatnonzero(np.isfinite(spread)):
        left, factors = swept[at, at], swept[basis, at]
        if left <= min(_LOOSEST**2, noise[at] + factors**2 @ noise[basis]) + 1e-12:
            needed = factors**2 / -swept[basis, basis] > 4 * max(left, 1e-12)
            if needed.any():
                yield np.append(basis[needed], at)
            continue
        column = swept[at] / left
        swept -= np.outer(column, swept[at])
        swept[at] = swept[:, at] = column
        swept[at, at] = -1 / left
        basis = np.append(basis, at)


def _factors(terms: np.ndarray, slack: np.ndarray) -> np.ndarray | None:
    complete = ~np.isnan(terms).any(axis=1)
    terms, slack = terms[complete], slack[complete]
    scaled, spread = _standardised(terms)
    weights = np.append(-np.linalg.lstsq(scaled[:, :-1], scaled[:, -1])[0], 1)
    factors, errors = weights / spread, scaled @ weights
    exact = (np.abs(errors) <= 1.5 * slack @ np.abs(factors) + 1e-9).all()
    if not exact or errors.std() > _LOOSEST * np.abs(weights).min():
        return None
    # Columns that are nearly constant fit any equation in which their few other cells meet.
    varied = (terms != np.median(terms, axis=0)).sum(axis=0)
    if varied.max() < len(factors) + _SPARE_ROWS or varied.min() < 3:
        return None
    error = 5 * (errors.std() / len(errors) ** 0.5 / np.abs(weights)).max() + 1e-6
    return factors if _is_designed(np.abs(factors), error) else None


def _is_designed(sizes: np.ndarray, error: float) -> bool:
    """Whether all the factors but one, such as a rate, are round, given their relative `error`.

    Projected or simulated features are arbitrary mixes of each other, and would all be one block.
    """
    for ratios in sizes / sizes[:, None]:
        digits = ratios / 10 ** np.floor(np.log10(ratios))
        odd = ratios[np.abs(digits - digits.round(2)) > error * digits]
        if not len(odd) or np.ptp(odd) <= 2 * error * odd.max():
            return True
    return False
