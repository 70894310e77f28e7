"""Recommend: one click tries a few plans, and sets the controls to the best."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import guarded, remembered, show_text
from smotecls_app.page.compare.jobs import Analysis
from smotecls_core.evaluation.classifiers import default_classifier
from smotecls_core.evaluation.gains import PLUS_MINUS
from smotecls_core.evaluation.names import AIMS, CLASSIFIERS
from smotecls_core.evaluation.recommendation import (
    PLANNED,
    Recommendation,
    choose_plan,
    try_plans,
)


@dataclass
class Following:
    awaited: bool = False  # the controls are to be set when the result arrives
    before: dict[str, Any] | None = None  # what they were until then


def show_advice(view: View) -> Recommendation | None:
    """Returns the recommendation, if there is one for these settings."""
    state, recipe = view.state, view.recipe
    following = state.own(Following)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        judge = remembered(
            state, st.selectbox, "Your classifier", default_classifier(),
            options=list(CLASSIFIERS), format_func=CLASSIFIERS.get, width=210,
        )  # fmt: skip
        aim = remembered(
            state, st.selectbox, "Your aim", "ranking",
            options=list(AIMS), format_func=lambda name: AIMS[name].title, width=210,
        )  # fmt: skip
        analysis = Analysis(
            view, "recommend",
            lambda study, progress: try_plans(
                study.dataset, recipe, study.splits, judge, progress=progress
            ),
            judge, f"Classifier: {CLASSIFIERS[judge]}.", varied=PLANNED,
        )  # fmt: skip
        analysis.button("Recommend", lambda: setattr(following, "awaited", True))
    result = analysis.result()
    if result is None:
        return None
    advice = choose_plan(result.value, recipe, aim, result.choosers)

    def follow() -> None:
        following.before = state.recipe.model_dump(include=set(PLANNED))
        state.change(**advice.changes)

    def undo() -> None:
        state.change(**following.before or {})
        following.before = None

    if following.awaited:
        following.awaited = False
        if analysis.current:
            follow()
            st.rerun()
    show_text(str(advice), "verdict")
    with st.container(horizontal=True, vertical_alignment="center"):
        if recipe.replace(**advice.changes) != recipe:
            st.button("Set the controls to this", on_click=guarded(state, follow))
        else:
            st.markdown("The controls are set to this plan.", width="content")
            if following.before and recipe.replace(**following.before) != recipe:
                st.button("Put them back", on_click=guarded(state, undo))
    with st.expander("The plans that were tried"):
        st.dataframe(advice.table(), hide_index=True, height="content")
        st.caption(f"{PLUS_MINUS} The best plan's own score is partly luck.")
    return advice if analysis.current else None
