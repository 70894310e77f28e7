"""Ties a tab to its work: the key in its address, a watch on the connection, and a way back.

The tab keeps a copy of the recipe, which it hands in if the server has lost the work.
"""

from contextlib import suppress

import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import KEY_PARAMETER, State
from smotecls_app.private import this_tab
from smotecls_core.errors import InputError
from smotecls_core.pipeline.recipe import Recipe


def show_presence(state: State) -> None:
    def recover() -> None:
        if state.lost is not None and (copy := st.session_state["presence"].get("recovered")):
            with suppress(InputError):
                state.waiting, state.lost = Recipe.from_json(copy["recipe"].encode()), copy["name"]

    table, recipe = state.table, state.recipe
    data = {
        "parameter": KEY_PARAMETER,
        "work": state.visit.key,
        "tab": this_tab(),
        "open": bool(state.source or (state.waiting and state.lost is None)),
        "lost": state.lost == "",
        "copy": table
        and {"name": table.name, "recipe": state.memo("json", recipe, recipe.to_json)},
    }
    mount("presence", data, on_nudge_change=lambda: None, on_recovered_change=recover)
