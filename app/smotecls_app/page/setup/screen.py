"""Everything before the plot: the table, its target and roles, and the Train button."""

from concurrent.futures import wait

import streamlit as st

from smotecls_app.named import NAMED
from smotecls_app.page.common.state import TRAIN, State
from smotecls_app.page.common.widgets import follow, guarded, running, show_error, show_text
from smotecls_app.page.setup import opening, start
from smotecls_app.page.setup.columns import show_leaks, show_roles
from smotecls_app.page.setup.links import show_links
from smotecls_app.page.setup.model_settings import show_model_settings
from smotecls_app.page.setup.task import show_method, show_split, show_target
from smotecls_core.errors import InputError
from smotecls_core.tables.table import Table

_PITCH = (
    "See which rows of a rare class look mislabelled, choose how many to drop, "
    "and fill the class up with synthetic rows."
)
_QUICK_SECONDS = 1.5  # training that ends this soon does not wait for the next poll


def open_named(state: State) -> None:
    # A tab that has lost its work first gets the chance to hand in its recipe.
    if NAMED.opened and state.source is None and state.lost in (None, NAMED.opened[0].name):
        guarded(state, opening.open_folder, state)()


def show_setup(state: State) -> None:
    _collect_training(state)
    _show_masthead(state)
    folded = state.trained is not None and not state.settings_open
    with st.container(key="setup"):
        # The uploader stays mounted, so that an upload under way is not lost with the fold.
        with st.container(horizontal=True, vertical_alignment="center", key="opener"):
            start.show_uploader(state)
            if not folded:
                start.show_other_sources(state)
        if state.table is None:
            start.show_way_back(state)
        if state.source is None:
            start.show_outline()
        elif not folded:
            start.show_reading(state)
            if state.table is not None:
                _show_table(state, state.table)


def _collect_training(state: State) -> None:
    job = state.jobs.get(TRAIN)
    if job and job.outcome.done() and not job.cancelled and not job.outcome.exception():
        state.trained, state.settings_open = job.outcome.result(), False
        state.forget(TRAIN)


def _show_masthead(state: State) -> None:
    def toggle() -> None:
        state.settings_open = not state.settings_open

    with st.container(horizontal=True, vertical_alignment="center", key="masthead"):
        st.title("smotecls", anchor=False, width="content")
        if state.table is None:
            show_text(state.source.name if state.source else _PITCH, "pitch")
        else:
            rows, columns = state.table.cells.shape
            part = "a sample of " * bool(state.table.omitted)
            show_text(f"{state.table.name}: {part}{rows:,} rows, {columns:,} columns", "pitch")
        if state.trained:
            st.button(
                "Data and settings",
                key="fold",
                icon=f":material/expand_{'less' if state.settings_open else 'more'}:",
                on_click=toggle,
            )


def _show_table(state: State, table: Table) -> None:
    try:
        prepared, problem = state.prepared(), ""
    except InputError as error:
        prepared, problem = None, str(error)
    with st.container(key="notices"):
        if prepared:
            for note in (*prepared.labels.notes, *prepared.dataset.features.schema.notes):
                show_text(note)
            if fit := prepared.corrected(state.recipe).fit_notes(state.recipe):
                show_text(" ".join(fit), "verdict")
            show_leaks(state, prepared)
    with st.container(key="sheet"):
        with st.container():
            no_classes = show_target(state, table)
            show_method(state, prepared)
        with st.container():
            show_split(state, table, prepared)
        with st.container():
            show_roles(state, table, prepared)
        with st.container():
            if prepared:
                show_links(state, prepared)

    def train() -> None:
        if not problem:
            state.start_training()

    # This bar sticks to the window's edge, so that all that follows from Train is in view.
    with st.container(horizontal=True, vertical_alignment="center", key="actions"):
        pressed = st.button(
            "Train",
            type="primary",
            width=140,
            disabled=bool(no_classes) or state.trained is not None or running(state, TRAIN),
            on_click=guarded(state, train),
        )
        panel = st.popover("Model settings", key="model-settings", on_change="rerun")
        # A set size, so that it knows to open upward before its content is there.
        with panel.container(width=620, height=420, border=False):
            if panel.open:
                show_model_settings(state)
        with st.container(key="outcome"):
            if no_classes or problem:
                state.complaints = {k: v for k, v in state.complaints.items() if v != problem}
                show_error(no_classes or problem)
            elif follow(state, TRAIN):
                st.rerun()  # it ended during this run
            elif state.trained:
                show_text("These settings need no new training. The results below follow them.")
    if pressed and (job := state.jobs.get(TRAIN)) and wait([job.outcome], _QUICK_SECONDS).done:
        st.rerun()
