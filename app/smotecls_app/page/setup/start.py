"""Choosing a table."""

import pandas as pd
import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_app.page.common.widgets import reported
from smotecls_app.training import warm_up
from smotecls_core import samples
from smotecls_core.tables.files.reading import Table, read_table


def show_start(state: State) -> None:
    upload, examples = st.columns([3, 2], gap="large")
    upload.file_uploader(
        "Drop your table here: CSV, TSV, xlsx or Parquet. It stays on this machine.",
        key="upload",
        on_change=reported(state, _open_upload, state),
    )
    with examples:
        st.html('<p class="sc-label">Or try a sample</p>')
        with st.container(horizontal=True):
            st.button(
                "Simulation with known noise",
                on_click=reported(state, _open_simulation, state),
                help="Two rare clusters and 50 wrong labels. A quick way to learn the sliders.",
            )
            st.button(
                "Breast cancer",
                on_click=reported(state, _open_breast_cancer, state),
                help="Breast Cancer Wisconsin (Wolberg, Street and Mangasarian), as shipped with "
                "scikit-learn, with a third of its malignant rows.",
            )


def show_outline() -> None:
    steps = {
        "1. Train": "Pick the column that holds the class. A small network maps every row.",
        "2. Drag": "Two sliders decide which doubtful rare rows drop out, as you watch.",
        "3. Download": "Your table with the same columns, cleaned and filled up.",
    }
    with st.container(key="outline"):
        for column, (title, text) in zip(st.columns(3, gap="large"), steps.items(), strict=True):
            column.markdown(f"**{title}**  \n{text}")


def _open_upload(state: State) -> None:
    state.close()
    if upload := st.session_state["upload"]:
        state.open(read_table(upload.getvalue(), upload.name))


def _open_simulation(state: State) -> None:
    state.close()
    frame, truth = samples.simulation()
    state.open(_as_file(frame, "simulation.csv"), truth == "noise")


def _open_breast_cancer(state: State) -> None:
    state.close()
    warm_up().outcome.result()  # it is importing scikit-learn
    state.open(_as_file(samples.breast_cancer(), "breast-cancer.csv"))


def _as_file(frame: pd.DataFrame, name: str) -> Table:
    return read_table(frame.to_csv(index=False, lineterminator="\n").encode(), name)
