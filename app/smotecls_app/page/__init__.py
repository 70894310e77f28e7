"""The page. Streamlit runs `show_page` from the top on every interaction."""

from pathlib import Path

import streamlit as st

_STATIC = Path(__file__).parents[1] / "static"


def show_page() -> None:
    # Imported here, so that the server is listening while pandas loads.
    from smotecls_app.page.common.state import State
    from smotecls_app.page.setup.screen import show_setup
    from smotecls_app.training import warm_up

    st.set_page_config("smotecls", page_icon=str(_STATIC / "icon.svg"), layout="wide")
    st.html(_STATIC / "page.css")
    state = State.current()
    show_setup(state)
    warm_up()
    if state.trained is not None:
        from smotecls_app.page.results import show_results

        show_results(state, state.trained)


def report_fault(error: Exception) -> bool:
    """Whatever goes wrong, the user reads a sentence. Streamlit logs the traceback."""
    from smotecls_app.page.common.widgets import explain, show_error

    show_error(explain(error))
    return True
