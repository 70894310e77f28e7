"""The page. Streamlit runs `show_page` from the top on every interaction."""

import streamlit as st

from smotecls_app.jobs import explain
from smotecls_app.routes import STATIC


def show_page() -> None:
    # Imported here, so that the server is listening while pandas loads.
    from smotecls_app.page.common.presence import show_presence
    from smotecls_app.page.common.state import State
    from smotecls_app.page.common.widgets import ANYWHERE, show_complaint
    from smotecls_app.page.setup.screen import open_named, show_setup
    from smotecls_app.training import warm_up

    st.set_page_config("smotecls", page_icon=str(STATIC / "icon.svg"), layout="wide")
    for sheet in ("page.css", "streamlit.css"):
        st.html(STATIC / sheet)
    state = State.current()
    open_named(state)
    show_presence(state)
    show_setup(state)
    warm_up()
    if state.trained is not None:
        from smotecls_app.page.results import show_results

        show_results(state, state.trained)
    with st.container(key="floating"):
        show_complaint(state, ANYWHERE)


def report_fault(error: Exception) -> bool:
    """Stands in for Streamlit's traceback."""
    from smotecls_app.page.common.widgets import show_error

    show_error(explain(error))
    return True
