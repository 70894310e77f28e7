"""Ties a tab to its work: the key in its address, and a watch on the connection."""

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import KEY_PARAMETER, State
from smotecls_app.private import this_tab


def show_presence(state: State) -> None:
    data = {
        "parameter": KEY_PARAMETER,
        "work": state.visit.key,
        "tab": this_tab(),
        "open": state.table is not None,
    }
    mount("presence", data, on_nudge_change=lambda: None)
