"""The latent plot with its sliders and downloads."""

from itertools import combinations

import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.tune.controls import beside_controls
from smotecls_app.page.tune.scene import MAX_COMMON_ROWS, Scene

COLUMNS = (2.1, 1)


def show_tune(view: View) -> None:
    state = view.state
    axes = [0, 1]
    scene = state.memo("scene", (view.trained.key, view.code, *axes), lambda: Scene.of(view, axes))
    with beside_controls(view, scene):
        mount("plot", scene.data, on_picked_change=lambda: _pick(state))


def _choose_axes(view: View) -> list[int]:
    size = view.inspection.latent.shape[1]
    if size > 2:
        with st.container(horizontal=True, vertical_alignment="center"):
            pair = st.selectbox(
                "Latent axes",
                list(combinations(range(size), 2)),
                format_func=lambda pair: f"z{pair[0] + 1} and z{pair[1] + 1}",
                label_visibility="collapsed",
                width=150,
            )
            st.caption(
                f"This is a projection: the filter works on {size} axes, so kept and removed rows "
                "can lie on either side of the line. Data space offers a UMAP of all of them."
            )
        return list(pair)
    caption = "Scroll to zoom and drag to move. Click or lasso rare rows to see them below."
    if view.recipe.method == "guided":
        caption = f"Doubtful rows drift toward the other class. {caption}"
    if len(view.dataset) - view.dataset.sizes[view.code] > MAX_COMMON_ROWS:
        caption += f" Of the common rows, {MAX_COMMON_ROWS:,} are drawn."
    st.caption(caption)
    return [0, 1]


def _pick(state: State) -> None:
    if (picked := st.session_state["plot"].get("picked")) is not None:
        state.selected = picked["numbers"]
        st.session_state["tab"] = "Suspects"
