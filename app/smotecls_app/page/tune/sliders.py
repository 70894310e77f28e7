"""The sliders. Python tabulates what every step keeps, and the browser only looks it up."""

from typing import Any

import numpy as np
import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import guarded
from smotecls_app.page.export.downloads import passed_through
from smotecls_app.page.tune.scene import Scene
from smotecls_core.filtering.inspection import SHARE_STEPS
from smotecls_core.filtering.selection import MIN_PARENTS, tally_by_cutoff
from smotecls_core.synthesis.sizes import size_at_ratio

_FIELDS = ("keep_easy", "keep_hard")
_TITLES = ("τ1 · typical rare rows", "τ2 · rare rows that look common")
_ABLATED_TITLES = ("τ1 · not used in this ablation", "τ2 · all rare rows")
_RATIO_STEPS = 100
_STRONG_FOCUS = 12
_OVERSAMPLERS = {
    "crossover": "Crossover (each cell from one of two parents)",
    "smote": "SMOTE (between two parents)",
    "borderline": "Borderline-SMOTE",
    "adasyn": "ADASYN",
}


def show_sliders(view: View, scene: Scene | None, refused: str) -> None:
    """Without a scene there are no thresholds, only the ratio."""
    data: dict[str, Any] = {
        "label": view.label,
        "applied": (st.session_state.get("sliders", {}).get("moved") or {}).get("id"),
        "refused": refused,
        "product": "result" if view.trained.prepared.table.excerpt else "download",
        "several": len(view.rare) > 1,
        "thresholds": [],
        **_counts(view, scene is not None, bool(refused)),
    }
    if scene is not None:
        mixing = view.recipe.mixing
        data |= {
            "scene": scene.data["id"],
            "thresholds": [_threshold(view, scene, index) for index in range(2)],
            "advice": view.inspection.advice,
            "trueNoise": len(scene.data["trueNoise"]),
            "focus": {
                "field": "focus",
                "value": mixing.focus,
                "most": max(_STRONG_FOCUS, mixing.focus),
            },
            "oversampler": {"value": mixing.oversampler, "titles": _OVERSAMPLERS},
        }
    mount("sliders", data, on_moved_change=guarded(view.state, _apply, view.state))
    if _apply(view.state):  # moved during a long cut, after which Streamlit makes no callback
        st.rerun()


def _counts(view: View, filtered: bool, refused: bool) -> dict[str, Any]:
    """Of all the rows that the thresholds on screen do not decide."""
    run, code = view.run, view.code
    dataset, kept = run.dataset, run.selection.kept.copy()
    # In every table the last entry is for the recipe's own value, which may lie between steps.
    ratios = [*(np.arange(_RATIO_STEPS + 1) / _RATIO_STEPS), run.recipe.ratio]
    targets = np.array([size_at_ratio(ratio, run.largest) for ratio in ratios])
    if not filtered and not refused:
        kept[view.output().resampling.removed] = False
    # A row that was relabelled out of the class on screen stays or goes by that decision alone.
    movable = (view.dataset.codes == code) & (dataset.codes == code) & filtered
    sizes = np.bincount(dataset.codes[kept & ~movable], minlength=len(dataset.classes))
    others = [other for other in run.targets if other != code or not filtered]
    new = np.maximum(0, targets[:, None] - sizes[others]).sum(axis=1)
    if not filtered and not refused and not run.prepared.table.omitted:
        new[-1] = len(view.output().resampling.new)
    joined = int(sizes[code]) * filtered
    return {
        "rows": int(movable.sum()),
        "joined": joined,
        "fills": filtered and code in run.targets,
        "fewest": int(min(MIN_PARENTS, dataset.sizes[code])) * filtered,
        "rest": {
            "kept": int(sizes[others].sum()),
            "removed": int((~kept & ~movable).sum()) + len(run.prepared.dropped_positions),
            "rows": int(sizes.sum()) - joined + passed_through(view),
        },
        "ratio": {
            "field": "ratio",
            "value": run.recipe.ratio,
            "target": targets.tolist(),
            "new": new.tolist(),
        },
    }


def _threshold(view: View, scene: Scene, index: int) -> dict[str, Any]:
    inspection, recipe = view.inspection, view.recipe
    pool, share = inspection.pools[index], inspection.shares(recipe.shares(view.label))[index]
    cutoffs = pool.kept_count(np.append(np.arange(SHARE_STEPS + 1) / SHARE_STEPS, share))
    own = view.run.dataset.codes == view.code
    marks = {
        "trusted": lambda selection: selection.trusted & own,
        "kept": lambda selection: selection.kept & own,
    }
    if (noise := view.true_noise) is not None:
        marks["caught"] = lambda selection: noise & ~(selection.trusted & own)
        marks["lost"] = lambda selection: ~noise & ~(selection.trusted & own)
    steps = {
        "cutoff": cutoffs,
        "tau": np.nan_to_num(pool.threshold(cutoffs), posinf=-1),
        "level": scene.levels[index][cutoffs],
    }
    for name, mark in marks.items():
        tally = tally_by_cutoff(pool, len(own), view.run.pins, recipe.keep_filtered, mark)
        steps[name] = tally[cutoffs]
    return {
        "field": _FIELDS[index],
        "title": (_ABLATED_TITLES if recipe.model.ablation else _TITLES)[index],
        "colour": scene.data["pools"][index]["colour"],
        "rows": len(pool.rows),
        "value": share,
        "suggested": pool.suggested_share,
        "disabled": not (inspection.judged and len(pool.rows)),
        **{name: values.tolist() for name, values in steps.items()},
    }


def _apply(state: State) -> bool:
    """Take in every move that the browser has not yet seen applied. Returns whether any were."""
    event = st.session_state["sliders"].get("moved")
    if not event or not state.is_new(event["id"]) or state.trained is None:
        return False
    view = View.of(state, state.trained)
    labels = [view.dataset.classes[code] for code in view.rare]
    for move in event["moves"]:
        field, value = move["field"], move["value"]
        if field in _FIELDS and len(labels) > 1:
            shares = {name: state.recipe.shares(name)[_FIELDS.index(field)] for name in labels}
            value = shares | {move["label"]: value}
        state.change(**{field: value})
    return True
