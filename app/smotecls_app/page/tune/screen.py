"""The latent plot with its sliders and downloads."""

from itertools import combinations

import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import bound
from smotecls_app.page.export.downloads import show_downloads
from smotecls_app.page.tune.scene import MAX_COMMON_ROWS, Scene
from smotecls_app.page.tune.sliders import show_sliders
from smotecls_core.synthesis.sizes import smaller_classes

COLUMNS = (2.1, 1)


def show_tune(view: View) -> None:
    state = view.state
    picture, side = st.columns(COLUMNS, gap="medium")
    plot, below = picture.container(), picture.container()
    with below:
        axes = _choose_axes(view)
    scene = state.memo("scene", (view.trained.key, view.code, *axes), lambda: Scene.of(view, axes))
    with plot:
        mount("plot", scene.data, on_picked_change=lambda: _pick(state))
    with side:
        show_controls(view, scene)


def show_controls(view: View, scene: Scene | None) -> None:
    classes, sliders, downloads = st.container(), st.container(), st.container()
    with classes:
        _choose_class(view)
    with downloads:
        show_downloads(view)
    # Last, because it tells the browser that the buttons above now match the sliders.
    with sliders:
        show_sliders(view, scene)


def _choose_class(view: View) -> None:
    state, dataset = view.state, view.dataset
    titles = {
        code: f"{dataset.classes[code]} ({dataset.sizes[code]:,} rows)"
        for code in smaller_classes(dataset.sizes)
    }

    def apply(code: int) -> None:
        state.shown_class, state.selected = code, []

    if len(titles) > 1:
        bound(
            state, st.selectbox, "Rare class", view.code, apply,
            options=list(titles), format_func=titles.get,
        )  # fmt: skip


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
