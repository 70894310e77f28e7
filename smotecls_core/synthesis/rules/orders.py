"""One column never above another."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.synthesis.rules.sample import Sample
from smotecls_core.tables.columns.dates import Calendar
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.columns.schema import Column

_GLANCE = 64


@dataclass(frozen=True, eq=False)
class Order(Rule):
    units: np.ndarray  # the origin and the scale of each column
    strict: bool

    @property
    def convex(self) -> bool:
        return True

    def test(self, *values: np.ndarray) -> np.ndarray:
        low, high = (
            (v + origin) * scale for v, (origin, scale) in zip(values, self.units, strict=True)
        )
        return ~(low >= high if self.strict else low > high)


def find_orders(sample: Sample) -> Iterator[Rule]:
    members = np.flatnonzero(sample.measured)
    units = np.array([_unit(sample.columns[at]) for at in members]).reshape(-1, 2)
    values = (sample.values[:, members] + units[:, 0]) * units[:, 1]
    dated, glance = sample.having(Role.DATE)[members], values[:_GLANCE]
    below = ~(glance[:, :, None] > glance[:, None]).any(axis=0) & (dated[:, None] == dated)
    below &= np.fmax.reduce(values)[:, None] > np.fmin.reduce(values)
    np.fill_diagonal(below, False)
    for low in np.flatnonzero(below.any(axis=1)):
        own, others = values[:, [low]], values[:, below[low]]
        # How many rows would break it if the columns had nothing to do with each other.
        by_chance = ((np.roll(own, 1, axis=0) > others) & ~np.isnan(own)).sum(axis=0)
        below[low, below[low]] = ~(own > others).any(axis=0) & (by_chance > sample.bar)
    full = ~np.isnan(values).any(axis=0)
    steps = (below & ~below.T).astype(np.float32)
    for low, high in np.argwhere(below & (steps[:, full] @ steps[full] == 0)):  # and not implied
        columns, names = sample.about(members[low], members[high])
        strict = not (values[:, low] == values[:, high]).any()
        text = f"{names[0]} {'<' if strict else '≤'} {names[1]}"
        yield Order(columns, names, text, units[[low, high]], strict)


def _unit(column: Column) -> tuple[float, float]:
    """What makes a column's entries comparable: each date column counts in steps of its own."""
    codec, scale = column.codec, 1.0
    if isinstance(codec, Calendar):
        scale = float(np.timedelta64(codec.step, codec.unit) / np.timedelta64(1, "s"))  # type: ignore[call-overload]
    return float(column.origin or 0), scale
