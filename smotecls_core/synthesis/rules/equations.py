"""Sums and products: linear relations among the values, or among their logarithms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from smotecls_core.synthesis.rules.linear import best_explained, relations
from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.synthesis.rules.sample import Sample
from smotecls_core.tables.columns.roles import MEASURED, Role

_FLOAT_ERROR = 5e-6  # six significant digits
_MOST_TERMS = 30
_ROUGH_ROWS, _ROUGH_VARIANCE = 50, 0.04  # left unexplained, as a share of the steadiest column's
_MIXED_COLUMNS, _MIXED_ROWS, _MIXED_TRIES = 40, 300, 8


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
    mixed: list[Rule] = []
    for product in (False, True):
        roles = (Role.CONTINUOUS, Role.INTEGER) if product else (*MEASURED, Role.BOOLEAN)
        members = np.flatnonzero(sample.having(*roles))
        terms = sample.values[:, members]
        slack = _half_steps(terms) * sample.measured[members] + _FLOAT_ERROR * np.abs(terms)
        if product:
            terms, slack = _logs(terms), slack / np.where(terms == 0, 1, np.abs(terms))
        for chosen, factors in relations(terms, slack):
            # A spectrum scaled to a fixed sum would leave nothing to mix.
            if len(chosen) <= max(_MOST_TERMS, 0.9 * len(sample.positions)):
                totals = terms[:, chosen] @ factors
                constant = float(np.nanmean(totals))
                tolerance = 1.001 * np.nanmax(np.abs(totals - constant)) + 1e-9
                columns, names = sample.about(*members[chosen])
                text = _written(names, factors, constant * (abs(constant) > 3 * tolerance), product)
                yield Equation(columns, names, text, factors, constant, tolerance, product)
        if 3 <= len(members) <= _MIXED_COLUMNS:
            mixed.extend(_mixed(sample, members, terms, slack, product))
        if product and 3 <= len(members) <= _MIXED_COLUMNS:
            mixed.extend(_rough_products(sample, members, terms))
    yield from mixed


def _rough_products(sample: Sample, members: np.ndarray, logs: np.ndarray) -> Iterator[Rule]:
    """Such as a total that is the months times a fee, which has changed a little over time."""
    usable = np.isnan(logs).mean(axis=0) < 0.3
    members, logs = members[usable], logs[:, usable]
    logs = logs[~np.isnan(logs).any(axis=1)]
    if len(logs) < _ROUGH_ROWS or len(members) < 3:
        return
    covariance = np.cov(logs, rowvar=False)
    c, a, b = np.ix_(*[np.arange(len(members))] * 3)
    own = covariance.diagonal()
    left = own[c] + own[a] + own[b] + 2 * (covariance[a, b] - covariance[c, a] - covariance[c, b])
    least = np.minimum(own[c], np.minimum(own[a], own[b]))
    for tied in np.argwhere((left < _ROUGH_VARIANCE * least) & (a < b)):
        yield sample.together("{} is about {} × {}", *members[tied])


def _mixed(
    sample: Sample, members: np.ndarray, terms: np.ndarray, slack: np.ndarray, product: bool
) -> Iterator[Rule]:
    """A sum with one product in it, or a product with one factor such as 1 - discount."""
    usable = np.isnan(terms).mean(axis=0) < 0.3
    rows = np.flatnonzero(~np.isnan(terms[:, usable]).any(axis=1))[:_MIXED_ROWS]
    values = sample.values[rows][:, members]
    terms, slack = terms[rows][:, usable], slack[rows][:, usable]
    if len(rows) < 4 * len(members) or not usable.any():
        return
    with np.errstate(all="ignore"):
        if product:
            sources = np.tile(np.arange(len(members)), (2, 4))
            others = np.log(np.hstack([1 - values, 1 + values, 100 - values, 100 + values]))
        else:
            sources = np.stack(np.triu_indices(len(members)))
            others = values[:, sources[0]] * values[:, sources[1]]
    # A 0/1 column's square, or its logarithm beside 1, is only that column again.
    graded = sample.measured[members][sources].any(axis=0) & np.isfinite(others).all(axis=0)
    sources, others = sources[:, graded], others[:, graded]
    for best in best_explained(terms, others, _MIXED_TRIES) if graded.any() else ():
        extended = np.column_stack([others[:, best], terms])
        for chosen, _ in relations(extended, np.column_stack([np.zeros(len(rows)), slack])):
            if chosen[0] == 0:
                tied = members[np.union1d(np.flatnonzero(usable)[chosen[1:] - 1], sources[:, best])]
                if len(tied) > 2:
                    yield sample.together("A formula ties " + ", ".join(["{}"] * len(tied)), *tied)


def _logs(values: np.ndarray) -> np.ndarray:
    return np.log(np.where(values == 0, np.nan, np.abs(values)))


def _half_steps(values: np.ndarray) -> np.ndarray:
    """How far rounding to its decimals may have moved each column's values."""
    head, steps = np.nan_to_num(values[:200]).clip(-1e15, 1e15), np.zeros(values.shape[1])
    for decimals in range(8, -1, -1):
        fits = (np.abs(head.round(decimals) - head) <= 1e-7 * np.abs(head)).all(axis=0)
        steps[fits] = 10.0**-decimals / 2
    return steps


def _written(names: tuple[str, ...], factors: np.ndarray, constant: float, product: bool) -> str:
    """As people write it: the result, then what it is made of."""
    unit = np.sort(np.abs(factors))[len(factors) // 2]
    factors, constant = factors / unit, constant / unit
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
