"""What stands beside the picture: the class, the sliders and the downloads."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import bound
from smotecls_app.page.export.downloads import refusal, show_downloads
from smotecls_app.page.tune.scene import Scene
from smotecls_app.page.tune.sliders import show_sliders


@contextmanager
def beside_controls(view: View, scene: Scene | None) -> Iterator[None]:
    """Draw the picture inside. Without a scene there are no thresholds."""
    with st.container(key="bench"):
        with st.container(gap="xsmall"):
            yield
        with st.container(gap="xsmall"):
            refused = refusal(view)
            _choose_class(view)
            show_sliders(view, scene, refused)
            show_downloads(view, bool(refused))


def _choose_class(view: View) -> None:
    state, dataset = view.state, view.dataset
    titles = {
        code: f"Rare class: {dataset.classes[code]} ({dataset.sizes[code]:,} rows)"
        for code in view.rare
    }
    if len(titles) > 1:
        bound(
            state, st.selectbox, "Rare class", view.code,
            lambda code: setattr(state, "shown_class", code),
            options=list(titles), format_func=titles.get, label_visibility="collapsed",
        )  # fmt: skip
