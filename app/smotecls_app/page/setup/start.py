"""Choosing a table, and how it is read."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from smotecls_app.named import NAMED
from smotecls_app.page.common.state import Source, State
from smotecls_app.page.common.widgets import (
    bound,
    guarded,
    show_error,
    show_text,
    uploader,
)
from smotecls_app.page.setup import opening
from smotecls_app.visits import MAX_IDLE_SECONDS
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.tables.files.options import COMMON_ENCODINGS


def show_uploader(state: State) -> None:
    label = "Drop your table here: CSV, Excel, Parquet, ARFF or JSON Lines."
    uploader(
        state, label, "upload", lambda *file: opening.open_source(state, Source(*file)),
        label_visibility="collapsed" if state.source else "visible",
    )  # fmt: skip


def show_other_sources(state: State) -> None:
    def receive(data: bytes, _: str) -> None:
        opening.open_recipe(state, Recipe.from_json(data))
        st.session_state["recipe-loader"] = False

    with st.container(
        horizontal=True, vertical_alignment="center", width="content", gap="xsmall", key="sources"
    ):
        if state.previous:
            st.button("Back to the last table", on_click=guarded(state, state.go_back))
        with st.popover("Load a recipe", key="recipe-loader", on_change="rerun") as panel:
            if panel.open:
                label = "A recipe saved from this page or the command line"
                uploader(state, label, "recipe-file", receive, width=380)
        if NAMED.opened and state.table is not NAMED.opened[0]:
            st.button("Open the folder", on_click=guarded(state, opening.open_folder, state))
        st.html('<p class="sc-note">Or try a sample:</p>', width="content")
        st.button(
            "Simulation with known noise",
            on_click=guarded(state, opening.open_simulation, state),
            help="Two rare clusters and 50 wrong labels. A quick way to learn the sliders.",
        )
        st.button(
            "Breast cancer",
            on_click=guarded(state, opening.open_breast_cancer, state),
            help="Breast Cancer Wisconsin (Wolberg, Street and Mangasarian), as shipped with "
            "scikit-learn, with a third of its malignant rows.",
        )


def show_way_back(state: State) -> None:
    """What waits for a table, or what the last one replaced."""
    if state.lost is not None:
        gone = (
            "Your table is gone: smotecls was restarted, needed the memory, or had not seen this "
            f"page for {MAX_IDLE_SECONDS // 3600} hours."
        )
        if state.waiting:
            way = f"Open {state.lost} again, and your settings, thresholds and decisions return."
        else:
            way = "Open the file again, and load its recipe if you saved one."
        show_error(f"{gone} {way}")
    elif state.waiting:
        show_text("The recipe is loaded. Now open the table to apply it to.", "verdict")


def show_reading(state: State) -> None:
    """How the file was read. Also when that failed, since another option may mend it."""

    def option(
        widget: Callable[..., Any], label: str, name: str, value: Any, **options: Any
    ) -> None:
        bound(
            state, widget, label, value, lambda new: opening.read_again(state, **{name: new}),
            **options,
        )  # fmt: skip

    table, asked = state.table, state.recipe.reading
    found = table.file_format if table else None
    if table is None:
        show_error(state.unreadable)
    with st.container(horizontal=True, vertical_alignment="center"):
        if table is None:
            show_text("If that comes of a wrong guess, say how to read the file:")
        else:
            doubt = table.file_format.header_in_doubt
            show_text(" ".join([table.describe(), *table.notes]), "warning" if doubt else "note")
        box = {"label_visibility": "collapsed", "width": 190}
        if len(sheets := found.sheets if found else state.choices.get(opening.SHEETS, ())) > 1:
            sheet = found.sheet if found else asked.sheet
            option(
                st.selectbox, "Sheet", "sheet", sheet if sheet in sheets else None, options=sheets,
                format_func="Sheet: {}".format, **box,
            )  # fmt: skip
        if found is None or found.may_lack_header:
            header = found.has_header if found else asked.header is not False
            option(st.checkbox, "First row is a header", "header", header)
        if found is None or found.encoding:
            encoding = found.encoding if found else asked.encoding
            option(
                st.selectbox, "Encoding", "encoding", encoding, index=None, placeholder="Encoding",
                options=list(dict.fromkeys(filter(None, (encoding, *COMMON_ENCODINGS)))),
                accept_new_options=True, **box,
            )  # fmt: skip


def show_outline() -> None:
    steps = {
        "1. Train": "Pick the column that holds the class. A small network maps every row.",
        "2. Drag": "Two sliders decide which doubtful rare rows drop out, as you watch.",
        "3. Download": "Your table with the same columns, cleaned and filled up.",
    }
    with st.container(key="outline"):
        for column, (title, text) in zip(st.columns(3, gap="large"), steps.items(), strict=True):
            column.markdown(f"**{title}**  \n{text}")
        st.caption("Your table stays in the memory of the machine that runs smotecls.")
