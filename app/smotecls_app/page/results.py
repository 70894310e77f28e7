"""Everything after training."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import show_error
from smotecls_app.page.compare.screen import show_compare
from smotecls_app.page.dataspace.screen import show_data_space
from smotecls_app.page.export.screen import show_export
from smotecls_app.page.suspects.screen import show_suspects
from smotecls_app.page.tune.generated import show_generated
from smotecls_app.page.tune.screen import show_tune
from smotecls_app.training import Trained
from smotecls_core.errors import InputError


def show_results(state: State, trained: Trained) -> None:
    view = View.of(state, trained)
    try:
        _ = view.run.selection
    except InputError as error:
        show_error(f"The recipe does not fit this table. {error}")
        reset = {"keep_easy": "auto", "keep_hard": "auto"}
        st.button("Reset thresholds", on_click=lambda: state.change(**reset))
        return

    parts = {"Data space": show_data_space, "Compare": show_compare, "Export": show_export}
    if trained.prepared.table.omitted:  # scores and ratios on a sample do not hold for its folder
        del parts["Compare"]
    with st.container(key="results"):
        if state.recipe.filters:
            show_tune(view)
            parts = {"Suspects": show_suspects, **parts}
        else:
            show_generated(view)
    tabs = _tabs(state, list(parts))
    for tab, show in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab:
                try:
                    show(view)
                except InputError as error:
                    show_error(str(error))


def _tabs(state: State, titles: list[str]) -> Sequence[Any]:
    def remember() -> None:
        state.choices["tab"] = st.session_state["tab"]

    if state.choices.get("tab") in titles:
        st.session_state["tab"] = state.choices["tab"]
    return st.tabs(titles, key="tab", on_change=remember)
