"""Sums and products: linear relations, exact but for rounding, among values or their logarithms."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.synthesis.rules.sample import Sample
from smotecls_core.tables.columns.roles import MEASURED, Role

_LOOSEST = 0.15  # what an equation leaves unexplained, as a share of its smallest term's spread
_SPARE_ROWS = 8  # beyond those that any numbers would fit
_GAP_PATTERNS = 6
_MOST_TERMS = 30
_FLOAT_ERROR = 5e-6  # six significant digits


@dataclass(frozen=True, eq=False)
class Equation(Rule):
    binds = True

    factors: np.ndarray
    constant: float
    tolerance: float
    product: bool

    @property
    def convex(self) -> bool:
        return not self.product

    def test(self, *values: np.ndarray) -> np.ndarray:
        terms = np.column_stack(values).astype(np.float64)
        error = (_logs(terms) if self.product else terms) @ self.factors - self.constant
        return ~(np.abs(error) > self.tolerance)


def find_equations(sample: Sample) -> Iterator[Rule]:
    for product in (False, True):
        roles = (Role.CONTINUOUS, Role.INTEGER) if product else (*MEASURED, Role.BOOLEAN)
        members = np.flatnonzero(sample.having(*roles))
        terms = sample.values[:, members]
        slack = _half_steps(terms) * sample.measured[members] + _FLOAT_ERROR * np.abs(terms)
        if product:
            terms, slack = _logs(terms), slack / np.where(terms == 0, 1, np.abs(terms))
        tried = set()
        for rows, columns in _complete_parts(~np.isnan(terms)):
            for found in _dependent(terms[:, columns][rows], slack[:, columns][rows]):
                chosen = columns[found]
                # A spectrum scaled to a fixed sum would leave nothing to mix.
                is_whole_row = len(chosen) > max(_MOST_TERMS, 0.9 * len(sample.positions))
                if tuple(chosen) not in tried and not is_whole_row:
                    tried.add(tuple(chosen))
                    about = sample.about(*members[chosen])
                    if rule := _fitted(about, terms[:, chosen], slack[:, chosen], product):
                        yield rule


def _logs(values: np.ndarray) -> np.ndarray:
    return np.log(np.where(values == 0, np.nan, np.abs(values)))


def _half_steps(values: np.ndarray) -> np.ndarray:
    """How far rounding to its decimals may have moved each column's values."""
    head, steps = np.nan_to_num(values[:200]).clip(-1e15, 1e15), np.zeros(values.shape[1])
    for decimals in range(8, -1, -1):
        fits = (np.abs(head.round(decimals) - head) <= 1e-7 * np.abs(head)).all(axis=0)
        steps[fits] = 10.0**-decimals / 2
    return steps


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


def _fitted(
    about: tuple[tuple[int, ...], tuple[str, ...]],
    terms: np.ndarray,
    slack: np.ndarray,
    product: bool,
) -> Equation | None:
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
    if not _is_designed(np.abs(factors), error):
        return None
    constant, unit = float((terms @ factors).mean()), np.sort(np.abs(factors))[len(factors) // 2]
    tolerance = 1.001 * np.abs(terms @ factors - constant).max() + 1e-9
    shown = constant / unit if abs(constant) > 3 * tolerance else 0.0
    text = _written(about[1], factors / unit, shown, product)
    return Equation(*about, text, factors, constant, tolerance, product)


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


def _written(names: tuple[str, ...], factors: np.ndarray, constant: float, product: bool) -> str:
    """As people write it: the result, then what it is made of."""
    if (factors > 0).sum() > (factors < 0).sum() > 0:
        factors, constant = -factors, -constant
    sides: tuple[list[str], list[str]] = ([], [])
    for name, factor in zip(names, factors, strict=True):
        size = "1" if abs(abs(factor) - 1) < 0.02 else f"{abs(factor):.3g}"
        term = f"{name}^{size}" if product else f"{size} × {name}"
        sides[int(factor < 0)].append(name if size == "1" else term)
    if constant and product:
        sides[1].append(f"{np.exp(np.clip(constant, -700, 700)):.3g}")
    elif constant:
        sides[int(constant > 0)].append(f"{abs(constant):.4g}")
    joint, nothing = (" × ", "1") if product else (" + ", "0")
    return " = ".join(joint.join(side) or nothing for side in sides)
