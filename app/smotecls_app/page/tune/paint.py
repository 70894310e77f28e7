"""Colours for the latent plot's rows, by doubt or by any column. Shapes go on showing groups."""

from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.review.contrast import spelled
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import MEASURED
from smotecls_core.views import style

# Ever lighter, as viridis is, but with no end that vanishes on a light or a dark page.
_RAMP = ("#6A45B0", "#3573B9", "#1F9E9A", "#6BBE45", "#E8C31E")
_LEVELS = [colour for colour in style.COLOURS if colour != style.GREY]
_GAP_COLOUR = "#A0522D"

Legend = list[tuple[str, str]]  # titles and colours


def by_doubt(doubt: np.ndarray) -> dict[str, Any]:
    tops = (0.25, 0.5, 0.75, 0.9, 1)
    titles = [f"{low:g} to {high:g}" for low, high in zip((0, *tops), tops, strict=False)]
    return _paint("Doubt", np.searchsorted(tops, doubt), list(zip(titles, _RAMP, strict=True)))


def by_column(features: Features, at: int, rows: np.ndarray) -> dict[str, Any]:
    column = features.schema.columns[at]
    if column.role in MEASURED:
        return _paint(column.name, *_ranges(features, at, rows))
    return by_level(column.name, features.values(column.name).iloc[rows])


def by_level(name: str, values: pd.Series) -> dict[str, Any]:
    """The commonest levels get a colour each."""
    named = values.value_counts().index[: len(_LEVELS)].sort_values()
    legend = [*zip(named, _LEVELS, strict=False), ("other", style.GREY), ("empty", _GAP_COLOUR)]
    shades = named.get_indexer(values)
    return _paint(name, np.where(shades < 0, len(named) + values.isna(), shades), legend)


def _ranges(features: Features, at: int, rows: np.ndarray) -> tuple[np.ndarray, Legend]:
    """About equally many rows in each, titled by the real cells at its ends."""
    values = pd.Series(features.matrix[rows, at])
    tops = np.sort(values.dropna().unique())
    if len(tops) > len(_RAMP):
        tops = values.quantile(np.linspace(0, 1, len(_RAMP) + 1)[1:], "lower").unique()
        if len(tops) < len(_RAMP):  # most rows share one value, and the others would share a colour
            usual = values.mode()[0]
            rest = values[values != usual].quantile(np.linspace(0, 1, len(_RAMP))[1:], "lower")
            tops = np.unique([usual, *rest, values.max()])
    shades = np.searchsorted(tops, values)
    ends = values.dropna().groupby(shades[values.notna()]).agg(["idxmin", "idxmax"])
    lows, highs = (spelled(features, at, rows[ends[end].to_numpy(int)]) for end in ends)
    titles = [
        low if low == high else f"{low} to {high}" for low, high in zip(lows, highs, strict=True)
    ]
    colours = [_RAMP[round(step)] for step in np.linspace(0, len(_RAMP) - 1, len(titles))]
    return shades, [*zip(titles, colours, strict=True), ("empty", _GAP_COLOUR)]


def _paint(name: str, shades: np.ndarray, legend: Legend) -> dict[str, Any]:
    counts = np.bincount(shades, minlength=len(legend))
    return {
        "shades": pd.DataFrame({"shade": shades.astype(np.uint8)}),
        "paint": {
            "title": style.plain(name),
            "legend": [
                {"title": style.plain(f"{title:.40}"), "colour": colour, "drawn": bool(count)}
                for (title, colour), count in zip(legend, counts, strict=True)
            ],
        },
    }
