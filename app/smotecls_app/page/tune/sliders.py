"""The sliders. Python tabulates what every step keeps, and the browser only looks it up."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import guarded
from smotecls_app.page.tune.scene import Scene
from smotecls_core.filtering.inspection import SHARE_STEPS
from smotecls_core.filtering.selection import tally_by_cutoff
from smotecls_core.synthesis.sizes import size_at_ratio, smaller_classes

_FIELDS = ("keep_easy", "keep_hard")
_TITLES = ("τ1 · typical rare rows", "τ2 · rare rows that look common")
_RATIO_STEPS = 100


def show_sliders(view: View, scene: Scene | None) -> None:
    """Without a scene there are no thresholds, only the ratio."""
    dataset, recipe = view.dataset, view.recipe
    # In every table the last entry is for the recipe's own value, which may lie between steps.
    ratios = [*(np.arange(_RATIO_STEPS + 1) / _RATIO_STEPS), recipe.ratio]
    largest = int(dataset.sizes.max())
    data: dict[str, Any] = {
        "label": view.label,
        "applied": (st.session_state.get("sliders", {}).get("moved") or {}).get("id"),
        "rows": int(dataset.sizes[view.code]),
        "thresholds": [],
        "ratio": {
            "field": "ratio",
            "value": recipe.ratio,
            "target": [size_at_ratio(ratio, largest) for ratio in ratios],
            "otherRows": _other_rows(view, ratios),
        },
    }
    if scene is not None:
        numbers = view.numbers(scene.rare)
        data |= {
            "scene": scene.data["id"],
            "thresholds": [_threshold(view, scene, index) for index in range(2)],
            "advice": view.inspection.advice,
            "trueNoise": len(scene.data["trueNoise"]),
            "pinnedKeep": np.flatnonzero(np.isin(scene.rare, view.pins.keep)).tolist(),
            "pinnedDrop": np.flatnonzero(np.isin(scene.rare, view.pins.drop)).tolist(),
            "selected": np.flatnonzero(np.isin(numbers, view.state.selected)).tolist(),
        }
    mount("sliders", data, on_moved_change=guarded(view.state, _apply, view.state))


def _threshold(view: View, scene: Scene, index: int) -> dict[str, Any]:
    inspection, wanted = view.inspection, view.recipe.shares(view.label)
    pool, share = inspection.pools[index], inspection.shares(wanted)[index]
    cutoffs = pool.kept_count(np.append(np.arange(SHARE_STEPS + 1) / SHARE_STEPS, share))
    tally = partial(tally_by_cutoff, pool, len(view.dataset), view.pins, view.recipe.keep_filtered)
    steps = {
        "cutoff": cutoffs,
        "tau": np.nan_to_num(pool.threshold(cutoffs), posinf=-1),
        "level": scene.levels[index][cutoffs],
        "trusted": tally(lambda selection: selection.trusted)[cutoffs],
        "kept": tally(lambda selection: selection.kept)[cutoffs],
    }
    if (noise := view.true_noise) is not None:
        steps["caught"] = tally(lambda selection: noise & ~selection.trusted)[cutoffs]
    pooled = view.recipe.model.ablation is not None
    return {
        "field": _FIELDS[index],
        "title": "τ2 · all rare rows" if pooled and index else _TITLES[index],
        "colour": scene.data["pools"][index]["colour"],
        "rows": len(pool.rows),
        "value": share,
        "suggested": pool.suggested_share,
        "disabled": not (inspection.judged and len(pool.rows)),
        **{name: values.tolist() for name, values in steps.items()},
    }


def _other_rows(view: View, ratios: list[float]) -> list[int]:
    """At each ratio, the output's rows that are not of the class on screen."""
    dataset, prepared = view.dataset, view.trained.prepared
    kept = np.bincount(dataset.codes[view.selection.kept], minlength=len(dataset.classes))
    others, unlabelled = np.delete(kept, view.code), int((prepared.labels.codes < 0).sum())
    sizes = [size_at_ratio(ratio, int(dataset.sizes.max())) for ratio in ratios]
    return [unlabelled + int(np.maximum(others, size).sum()) for size in sizes]


def _apply(state: State) -> None:
    """Take in every move that the browser has not yet seen applied."""
    event = st.session_state["sliders"].get("moved")
    if not event or not state.is_new(event["id"]) or state.trained is None:
        return
    dataset = state.trained.learned.dataset
    labels = [dataset.classes[code] for code in smaller_classes(dataset.sizes)]
    for move in event["moves"]:
        field, value = move["field"], move["value"]
        if field in _FIELDS and len(labels) > 1:
            index = _FIELDS.index(field)
            value = {name: state.recipe.shares(name)[index] for name in labels} | {
                move["label"]: value
            }
        state.change(**{field: value})
