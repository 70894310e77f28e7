"""What the latent plot draws. It stays the same while sliders move, so it is sent only once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from smotecls_app.page.common import palette
from smotecls_app.page.common.view import View
from smotecls_core.filtering.groups import Group
from smotecls_core.views.surface import Surface, contour_levels

MAX_COMMON_ROWS = 200_000
_FIXED_GRID = 48
_MOVING_GRID = 200


@dataclass(frozen=True, eq=False)
class Scene:
    data: dict[str, Any]
    rare: np.ndarray  # the data set's rows in the order drawn: τ1's by rank, then τ2's
    levels: list[np.ndarray]  # for each pool, the contour's level by rows kept

    @classmethod
    def of(cls, view: View, axes: list[int]) -> "Scene":
        inspection = view.inspection
        rare = np.concatenate([pool.rows for pool in inspection.pools])
        common = np.flatnonzero(inspection.groups < Group.EASY_MINORITY)
        if len(common) > MAX_COMMON_ROWS:
            common = np.random.default_rng(0).choice(common, MAX_COMMON_ROWS, replace=False)
        # Within the common rows, the hard ones are drawn last, on top.
        rows = np.concatenate([rare, common[np.argsort(inspection.groups[common], kind="stable")]])
        planes = {group: kde.on_axes(axes) for group, kde in inspection.estimates.items()}
        noise = view.true_noise

        data: dict[str, Any] = {
            "id": str(hash((view.trained.key, view.code, *axes))),
            "axes": [f"z{axis + 1}" for axis in axes],
            "points": pd.DataFrame(
                {
                    "x": inspection.latent[rows, axes[0]],
                    "y": inspection.latent[rows, axes[1]],
                    "group": inspection.groups[rows].astype(np.int8),
                    "number": view.numbers(rows).astype(np.int32),
                    "score": inspection.noise_score[rows].astype(np.float32),
                }
            ),
            "trueNoise": [] if noise is None else np.flatnonzero(noise[rare]).tolist(),
            "groups": [
                {
                    "title": title,
                    "colour": palette.COLOURS[group],
                    "symbol": palette.SYMBOLS[group],
                    "rows": int((inspection.groups == group).sum()),
                    "centre": inspection.centres[group, axes].tolist(),
                    "surface": _listed(Surface.of(planes[group], _FIXED_GRID))
                    if group in planes
                    else None,
                }
                for group, title in zip(Group, palette.GROUP_TITLES, strict=True)
            ],
            "pools": [],
        }
        levels = []
        projected = inspection.latent.shape[1] > 2
        for index, pool in enumerate(inspection.pools):
            group = Group(Group.EASY_MINORITY + index)
            data["pools"].append({"rows": len(pool.rows), "colour": palette.COLOURS[group]})
            levels.append(np.zeros(1))
            if len(pool.rows):
                levels[index] = contour_levels(pool, planes[group], projected)
                surface = Surface.of(planes[group], _MOVING_GRID, levels[index][-1])
                data["pools"][index] |= {"x": surface.x.tolist(), "y": surface.y.tolist()}
                data[f"surface{index}"] = pd.DataFrame(
                    {"log": np.log(surface.density).ravel().astype(np.float32)}
                )
        return cls(data, rare, levels)


def _listed(surface: Surface) -> dict[str, Any]:
    height = surface.density / surface.density.max()
    return {"x": surface.x.tolist(), "y": surface.y.tolist(), "z": height.round(3).tolist()}
