"""Plotly figures that stand alone, for the report and for notebooks. Plotly loads on first use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.inspection import Inspection
from smotecls_core.views.style import COLOURS, GROUP_TITLES, SYMBOLS
from smotecls_core.views.surface import Surface, contour_levels

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_POINTS = 4_000  # of each kind, which keeps a file small and a browser quick
_CLOUD_GRID, _THRESHOLD_GRID = 48, 160


def latent_figure(
    inspection: Inspection,
    shares: tuple[float, float],
    kept: np.ndarray | None = None,
    numbers: np.ndarray | None = None,
    axes: Sequence[int] = (0, 1),
) -> "Figure":
    """The four groups with their density contours, and τ1 and τ2 at these shares.

    `kept` marks the rows that stay, where more than the shares decided that. `numbers` are what
    hovering calls the rows.
    """
    import plotly.graph_objects as go

    rows, axes = np.arange(len(inspection.groups)), list(axes)
    numbers = rows if numbers is None else numbers
    counts = [int(pool.kept_count(s)) for pool, s in zip(inspection.pools, shares, strict=True)]
    if kept is None:
        filtered = [pool.rows[n:] for pool, n in zip(inspection.pools, counts, strict=True)]
        kept = ~np.isin(rows, np.concatenate(filtered))
    planes = {group: density.on_axes(axes) for group, density in inspection.estimates.items()}
    figure = go.Figure()

    def points(members: np.ndarray, title: str, **marker: object) -> None:
        drawn = np.sort(np.random.default_rng(0).permutation(rows[members])[:_MOST_POINTS])
        if len(drawn):
            x, y = inspection.latent[drawn][:, axes].T.astype("f4")
            figure.add_scatter(
                x=x, y=y, mode="markers", marker=marker, name=f"{title} ({members.sum():,})",
                customdata=np.c_[numbers[drawn], inspection.noise_score[drawn]],
                hovertemplate="Row %{customdata[0]:d}, doubt %{customdata[1]:.2f}<extra></extra>",
            )  # fmt: skip

    def lines(surface: Surface, z: np.ndarray, levels: dict[str, float], **style: object) -> None:
        figure.add_contour(
            x=surface.x, y=surface.y, z=z.astype("f4"), contours={"coloring": "none", **levels},
            hoverinfo="skip", showscale=False, **style,
        )  # fmt: skip

    for group in Group:
        rare, colour = group >= Group.EASY_MINORITY, COLOURS[group]
        if group in planes:
            cloud = Surface.of(planes[group], _CLOUD_GRID)
            lines(
                cloud, cloud.density / cloud.density.max(), {"start": 0.2, "end": 0.8, "size": 0.3},
                line={"color": colour, "width": 0.8}, showlegend=False,
            )  # fmt: skip
        points(
            (inspection.groups == group) & kept, GROUP_TITLES[group], color=colour,
            symbol=SYMBOLS[group], size=6 if rare else 4, opacity=0.85 if rare else 0.45,
        )  # fmt: skip
    points(~kept, "Filtered out", symbol="x-thin", size=7, line={"color": "#555", "width": 1.5})

    projected = inspection.latent.shape[1] > 2
    for index, (pool, count) in enumerate(zip(inspection.pools, counts, strict=True)):
        if len(pool.rows):
            group = Group(Group.EASY_MINORITY + index)
            level = float(contour_levels(pool, planes[group], projected)[count])
            surface = Surface.of(planes[group], _THRESHOLD_GRID, level)
            lines(
                surface, np.log(surface.density), {"start": level, "end": level, "size": 1},
                line={"color": COLOURS[group], "width": 2.5, "dash": "dash"}, showlegend=True,
                name=f"τ{index + 1} keeps {count:,} of {len(pool.rows):,}",
            )  # fmt: skip

    for name, axis in zip(("xaxis", "yaxis"), axes, strict=True):
        low, high = float(inspection.latent[:, axis].min()), float(inspection.latent[:, axis].max())
        margin = 0.08 * (high - low) or 1
        view = {"title": f"z{axis + 1}", "range": [low - margin, high + margin], "zeroline": False}
        figure.update_layout({name: view})
    return figure.update_layout(template="plotly_white", legend_itemsizing="constant")
