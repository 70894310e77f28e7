"""What is to be learned, how, and which rows are kept for testing."""

import pandas as pd
import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_app.page.common.widgets import bound, setting
from smotecls_app.page.setup.images import show_image_shape
from smotecls_app.training import BALANCED
from smotecls_core.errors import InputError
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import DEFAULT_TEST_SHARE
from smotecls_core.tables.columns.labels import read_labels
from smotecls_core.tables.table import Table

_METHODS = {"guided": "Guided (recommended)", "paper": "As in the paper", "spvl": "SPVL"}
_FOLDER_TEST = "To test on a part of a folder, move its files to another folder first."


def show_target(state: State, table: Table) -> str:
    """Returns why this target cannot be used, if so."""
    target = state.recipe.target
    setting(
        state, st.selectbox, "Target column", "target", options=list(table.cells.columns),
        disabled=bool(table.excerpt),
        help=table.excerpt and "For another, start smotecls again with --target.",
    )  # fmt: skip
    try:
        labels = state.memo("labels", (table, target), lambda: read_labels(table.cells[target]))
    except InputError as error:
        return str(error)
    rows = pd.Series(labels.codes[labels.codes >= 0]).value_counts()
    rows.iloc[0] += table.omitted
    rows = rows[::-1]  # of many classes, the rarest must not be the ones out of sight
    names = [labels.names[code] for code in rows.index]
    st.dataframe(
        pd.DataFrame({"Class": names, "Rows": rows, "Share": 100 * rows / rows.sum()}),
        hide_index=True,
        height=min(195, 38 + 35 * len(rows)),  # half a line shows that there are more
        column_config={
            "Rows": st.column_config.NumberColumn(format="localized"),
            "Share": st.column_config.NumberColumn(format="%.2f%%"),
        },
    )
    return BALANCED if rows.nunique() == 1 else ""


def show_method(state: State, prepared: Prepared | None) -> None:
    method = METHODS[state.recipe.method]
    titles = {**_METHODS, state.recipe.method: _METHODS.get(state.recipe.method, method.title)}
    setting(
        state, st.radio, "Method", "method", format_func=titles.get, options=list(titles),
        help="Guided ranks rare rows by how doubtful their label is. The paper's SMOTE-CLS "
        "ranks them by density alone. SPVL removes none, and draws new rows from a network.",
    )  # fmt: skip
    if method.reads_images and prepared:
        show_image_shape(state, prepared.dataset.features)


def show_split(state: State, table: Table, prepared: Prepared | None) -> None:
    recipe = state.recipe
    columns = {
        "options": [name for name in table.cells.columns if name != recipe.target],
        "index": None,
        "placeholder": "No column",
    }
    bound(
        state, st.checkbox, "Set aside test rows first", recipe.test_share > 0,
        lambda on: state.change(test_share=DEFAULT_TEST_SHARE * on), disabled=bool(table.excerpt),
    )  # fmt: skip
    st.caption(_FOLDER_TEST if table.excerpt else _test_rows(prepared))
    group = prepared.group if prepared else recipe.group or None
    bound(
        state, st.selectbox, "Keep related rows together by", group,
        lambda name: state.change(group=name or ""), **columns,
        help="Such as a patient's or a customer's number. The comparison uses it too.",
    )  # fmt: skip
    if group:
        st.caption(
            "Rows with the same value stay on one side of every split. "
            "This column is not learned from."
        )
    setting(
        state, st.selectbox, "Test on the latest rows by", "time", **columns,
        help="Dates or numbers. Test rows are the latest, and the comparison's folds only look "
        "forward.",
    )  # fmt: skip


def _test_rows(prepared: Prepared | None) -> str:
    if prepared is None or not len(prepared.test_positions):
        return (
            "New rows are made from real ones, so a test on augmented data only checks what the "
            "model has already seen. Decide before you look at the rows."
        )
    test, barred, rows = map(
        len, (prepared.test_positions, prepared.barred_positions, prepared.table.cells)
    )
    return (
        f"{test:,} of {rows:,} rows ({test / rows:.0%}) are set aside, never fitted or shown."
        + (f" {barred:,} other rows of the same groups are in neither file." * bool(barred))
    )
