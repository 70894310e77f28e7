"""What the latent plot draws. It stays the same while sliders move, so it is sent only once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from smotecls_app.page.common.view import View
from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.inspection import Inspection
from smotecls_core.review.suspects import Suspects
from smotecls_core.tables.text import legible
from smotecls_core.views import style
from smotecls_core.views.surface import Surface, contour_levels

MAX_COMMON_ROWS = 200_000
_ALWAYS_DRAWN = 5_000
_HOVER_COLUMNS = 3
_FIXED_GRID = 48
_MOVING_GRID = 200


@dataclass(frozen=True, eq=False)
class Scene:
    data: dict[str, Any]
    rows: np.ndarray  # the data set's rows in the order drawn: τ1's by rank, τ2's, then the common
    rare: np.ndarray  # the first of those
    levels: list[np.ndarray]  # for each pool, the contour's level by rows kept

    @classmethod
    def of(cls, view: View, axes: list[int], suspects: Suspects) -> "Scene":
        inspection = view.inspection
        rare = np.concatenate([pool.rows for pool in inspection.pools])
        rows = np.concatenate([rare, _common_rows(inspection)])
        # Under an ablation one threshold has all the rare rows, and the legend follows it.
        groups = inspection.groups.astype(np.int8)
        for group, pool in enumerate(inspection.pools, Group.EASY_MINORITY):
            groups[pool.rows] = group
        titles = list(style.GROUP_TITLES)
        if view.recipe.model.ablation is not None:
            titles[Group.EASY_MINORITY :] = "", "Rare, all"
        planes = {group: kde.on_axes(axes) for group, kde in inspection.estimates.items()}
        noise = view.true_noise

        data: dict[str, Any] = {
            "id": str(hash((view.trained.key, view.code, *axes))),
            "axes": [f"z{axis + 1}" for axis in axes],
            "points": pd.DataFrame(
                {
                    "x": inspection.latent[rows, axes[0]],
                    "y": inspection.latent[rows, axes[1]],
                    "group": groups[rows],
                    "number": view.numbers(rows).astype(np.int32),
                    "score": suspects.doubt[rows].astype(np.float32),
                }
            ),
            **_hover(view, suspects, rows),
            "trueNoise": [] if noise is None else np.flatnonzero(noise[rare]).tolist(),
            "groups": [
                {
                    "title": title,
                    "colour": style.COLOURS[group],
                    "symbol": style.SYMBOLS[group],
                    "rows": int((groups == group).sum()),
                    "centre": inspection.centres[group, axes].tolist(),
                    "surface": _listed(Surface.of(planes[group], _FIXED_GRID))
                    if group in planes
                    else None,
                }
                for group, title in zip(Group, titles, strict=True)
            ],
            "pools": [],
        }
        levels = []
        projected = inspection.latent.shape[1] > 2
        for index, pool in enumerate(inspection.pools):
            group = Group(Group.EASY_MINORITY + index)
            data["pools"].append({"rows": len(pool.rows), "colour": style.COLOURS[group]})
            levels.append(np.zeros(1))
            if len(pool.rows):
                levels[index] = contour_levels(pool, planes[group], projected)
                surface = Surface.of(planes[group], _MOVING_GRID, levels[index][-1])
                data["pools"][index] |= {"x": surface.x.tolist(), "y": surface.y.tolist()}
                data[f"surface{index}"] = pd.DataFrame(
                    {"log": np.log(surface.density).ravel().astype(np.float32)}
                )
        return cls(data, rows, rare, levels)


def _common_rows(inspection: Inspection) -> np.ndarray:
    """The most doubtful and a sample of the rest. The hard ones are drawn last, on top."""
    rows = np.flatnonzero(inspection.groups < Group.EASY_MINORITY)
    if len(rows) > MAX_COMMON_ROWS:
        lots = np.random.default_rng(0).random(len(rows))
        lots[np.argpartition(inspection.noise_score[rows], -_ALWAYS_DRAWN)[-_ALWAYS_DRAWN:]] = -1
        rows = rows[np.argpartition(lots, MAX_COMMON_ROWS)[:MAX_COMMON_ROWS]]
    return rows[np.argsort(inspection.groups[rows], kind="stable")]


def _hover(view: View, suspects: Suspects, rows: np.ndarray) -> dict[str, Any]:
    """Each row's ID, label and main cells."""
    prepared, positions = view.trained.prepared, view.dataset.positions[rows]
    main = prepared.ledger.cells.columns[suspects.columns[:_HOVER_COLUMNS]]
    names = list(dict.fromkeys(filter(None, (prepared.ledger.id, prepared.target, *main))))
    cells = {name: prepared.table.cells[name].take(positions).array for name in names}
    cells[prepared.target] = pd.array(view.dataset.classes).take(suspects.dataset.codes[rows])
    texts = (legible(pd.Series(column)).fillna("").str.slice(0, 40) for column in cells.values())
    return {"cellNames": names, "cells": pd.DataFrame(dict(enumerate(texts))).rename(columns=str)}


def _listed(surface: Surface) -> dict[str, Any]:
    height = surface.density / surface.density.max()
    return {"x": surface.x.tolist(), "y": surface.y.tolist(), "z": height.round(3).tolist()}
