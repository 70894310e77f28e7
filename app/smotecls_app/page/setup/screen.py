"""Everything before the plot: the table, its target and roles, and the Train button."""

import pandas as pd
import streamlit as st

from smotecls_app.page.common.state import TRAIN, State
from smotecls_app.page.common.widgets import (
    bound,
    follow,
    guarded,
    running,
    setting,
    show_error,
    show_text,
)
from smotecls_app.page.setup.model_settings import show_model_settings
from smotecls_app.page.setup.start import show_outline, show_start
from smotecls_core.errors import InputError
from smotecls_core.pipeline.recipe import DEFAULT_TEST_SHARE, Recipe
from smotecls_core.tables.columns.features import infer_roles
from smotecls_core.tables.columns.labels import read_labels
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.files.reading import Table
from smotecls_core.tables.text import legible

_METHODS = {"guided": "Guided (recommended)", "paper": "As in the paper", "spvl": "SPVL"}
_PITCH = (
    "See which rows of a rare class look mislabelled, choose how many to drop, "
    "and fill the class up with synthetic rows."
)
_WHY_SET_ASIDE = (
    "Synthetic rows are blends of real ones, so a test on augmented data only checks what the "
    "model has already seen."
)


def show_setup(state: State) -> None:
    if TRAIN in state.jobs and (job := state.jobs[TRAIN]).outcome.done():
        state.trained = None if job.cancelled or job.outcome.exception() else job.outcome.result()
    if state.trained:
        state.jobs.pop(TRAIN, None)
    table = state.table
    with st.container(horizontal=True, vertical_alignment="bottom", key="masthead"):
        st.title("smotecls", anchor=False, width="content")
        if table is None:
            show_text(_PITCH, "pitch")
        else:
            rows, columns = table.cells.shape
            show_text(f"{table.name}: {rows:,} rows, {columns:,} columns", "pitch")

    # The expander folds by itself when its `expanded` changes, and keeps the uploader mounted.
    with (
        st.container(key="setup"),
        st.expander("Data and settings", expanded=state.trained is None),
    ):
        show_start(state)
        if table is not None:
            _show_table(state, table)

    if table is None:
        show_outline()
    with st.container():
        if state.error:
            show_error(state.error)
            state.error = None
        if follow(state, TRAIN):
            st.rerun()  # it ended during this run
        if state.unconfirmed:
            _ask_before_moving_test_rows(state)


def _show_table(state: State, table: Table) -> None:
    choices, columns = st.columns([2, 3], gap="large")
    with choices:
        setting(state, st.selectbox, "Target column", "target", options=list(table.cells.columns))
        usable = _show_classes(state, table)
        method: str = state.recipe.method
        methods = _METHODS | {method: _METHODS.get(method, method.upper())}
        setting(
            state, st.radio, "Method", "method", horizontal=True, format_func=methods.get,
            options=list(methods),
            help="Guided ranks rare rows by how doubtful their label is. The paper's SMOTE-CLS "
            "ranks them by density alone. SPVL removes none, and draws new rows from a network.",
        )  # fmt: skip
        share = state.recipe.test_share
        bound(
            state, st.checkbox, "Set aside test rows first", share > 0,
            lambda on: state.change(test_share=DEFAULT_TEST_SHARE * on),
        )  # fmt: skip
        st.caption(
            f"{share or DEFAULT_TEST_SHARE:.0%} of rows, never fitted or shown. {_WHY_SET_ASIDE}"
        )
    with columns:
        _show_roles(state, table)

    with st.container(horizontal=True):
        st.button(
            "Train",
            type="primary",
            width=160,
            disabled=not usable or state.trained is not None or running(state, TRAIN),
            on_click=guarded(state, state.start_training),
        )
        with st.expander("Model settings", key="model-settings", on_change="rerun") as panel:
            if panel.open:
                show_model_settings(state, table)
        with st.expander(
            "Load a recipe", key="recipe-loader", on_change="rerun", width=300
        ) as panel:
            if panel.open:
                st.file_uploader(
                    "A recipe saved from this page or the command line",
                    key="recipe-file",
                    on_change=guarded(state, _load_recipe, state),
                )


def _show_classes(state: State, table: Table) -> bool:
    target = state.recipe.target
    try:
        labels = state.memo("labels", target, lambda: read_labels(table.cells[target]))
    except InputError as error:
        show_error(str(error))
        return False
    rows = pd.Series(labels.codes[labels.codes >= 0]).value_counts()
    counts = pd.DataFrame(
        {
            "Class": [labels.names[code] for code in rows.index],
            "Rows": rows,
            "Share": rows / rows.sum(),
        }
    )
    st.dataframe(
        counts,
        hide_index=True,
        height=min(178, 38 + 35 * len(counts)),
        column_config={
            "Rows": st.column_config.NumberColumn(format="localized"),
            "Share": st.column_config.ProgressColumn(format="percent", min_value=0, max_value=1),
        },
    )
    if rows.nunique() == 1:
        show_error("These classes are already equal in size. Choose a target with a rarer class.")
    return rows.nunique() > 1


def _show_roles(state: State, table: Table) -> None:
    recipe = state.recipe
    cells = table.cells.drop(columns=recipe.target)
    guessed = state.memo("roles", recipe.target, lambda: infer_roles(cells, table))
    roles = guessed | recipe.roles
    listing = pd.DataFrame({"Column": list(roles), "Role": [str(role) for role in roles.values()]})
    if not recipe.test_share:  # any row might be a test row
        first = cells.head(3).apply(legible).fillna("").T
        listing["First values"] = [", ".join(values) for values in first.to_numpy()]
    key = f"roles {hash((table.digest, recipe.target, tuple(recipe.roles.items())))}"

    def apply() -> None:
        for index, edit in st.session_state[key]["edited_rows"].items():
            roles[listing["Column"][int(index)]] = edit["Role"]
        state.change(
            roles={name: role for name, role in roles.items() if role != guessed.get(name)}
        )

    st.html('<p class="sc-label">Column roles. Double-click one to correct it.</p>')
    st.data_editor(
        listing,
        key=key,
        on_change=guarded(state, apply),
        hide_index=True,
        height=min(318, 38 + 35 * len(listing)),
        disabled=["Column", "First values"],
        column_config={
            "Role": st.column_config.SelectboxColumn(
                options=[str(role) for role in Role],
                required=True,
                help="A carried column, such as an ID, is copied along but not learned from.",
            )
        },
    )


def _load_recipe(state: State) -> None:
    if upload := st.session_state["recipe-file"]:
        st.session_state["recipe-loader"] = False
        state.load(Recipe.from_json(upload.getvalue()))


def _dismiss() -> None:
    State.current().unconfirmed = None


@st.dialog("Start again with other test rows?", on_dismiss=_dismiss)
def _ask_before_moving_test_rows(state: State) -> None:
    st.write(
        "Test rows must stay unseen, so changing which rows they are trains again and clears "
        "your pins."
    )
    with st.container(horizontal=True):
        if st.button("Clear pins and train again", type="primary"):
            guarded(state, state.confirm)()
            st.rerun()
        if st.button("Leave as it is"):
            _dismiss()
            st.rerun()
