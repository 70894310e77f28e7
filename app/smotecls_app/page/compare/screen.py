"""What should I do, and did it help?"""

import streamlit as st

from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import show_error
from smotecls_app.page.compare.advice import show_advice
from smotecls_app.page.compare.scores import show_scores
from smotecls_app.page.compare.threshold_map import show_map


def show_compare(view: View) -> None:
    st.caption(
        "Everything here is cross-validated, and fitted inside each training fold. Your decisions "
        "on single rows are left out, because you made them with every label in view."
    )
    for leak in view.trained.prepared.leaks:
        show_error(leak.sentence)
    st.subheader("What should I do?", anchor=False)
    with st.container():
        advice = show_advice(view)
    st.subheader("Did it help?", anchor=False)
    with st.container():
        show_scores(view, advice)
    if view.recipe.filters:
        st.subheader("Which thresholds work best?", anchor=False)
        show_map(view)
