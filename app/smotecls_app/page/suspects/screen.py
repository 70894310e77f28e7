"""The list of suspects, with the sheet that takes it to someone else and back."""

from functools import partial

import numpy as np
import streamlit as st

from smotecls_app.page.common.download import download, file_name
from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import bound, guarded, remembered, show_text, uploader
from smotecls_app.page.suspects.card import show_card
from smotecls_app.page.suspects.desk import KIND, KINDS, Desk, perform
from smotecls_app.page.suspects.state import Review
from smotecls_core.pipeline.handover import undecided, write_sheet

_LISTED_ROWS = 2_000
_SHEET_FORMATS = {".xlsx": "Excel", ".csv": "CSV"}


def show_suspects(view: View) -> None:
    desk = Desk(view)
    _show_filters(desk)
    table, card = st.columns([3, 2], gap="medium")
    with table.container(key="review-list"):
        _show_table(desk)
    with card.container(key="review-card", gap="xsmall"):
        if desk.review.place == "list":
            show_card(desk)
        else:
            st.caption("The selection is explained in the plot. Click a row to have it here.")
    _show_handover(desk)


def _show_filters(desk: Desk) -> None:
    state, review = desk.view.state, desk.review
    counts = {kind: int(desk.of_kind(kind).sum()) for kind in KINDS}

    def choose(kind: str | None) -> None:
        state.choices[KIND] = kind or state.choices.get(KIND)
        review.close()
        review.cursor = None

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        bound(
            state, st.segmented_control, KIND,
            None if review.picked else state.choices.get(KIND) or KINDS[0], choose,
            options=KINDS, label_visibility="collapsed",
        )  # fmt: skip
        boxes = {"row": "Row number"} | (
            {"id": "ID"} if desk.view.trained.prepared.ledger.id else {}
        )
        for box, label in boxes.items():
            bound(
                state, st.text_input, label, review.typed.get(box, ""),
                partial(perform, state, Desk.find, box),
                placeholder=label, label_visibility="collapsed", width=130,
            )  # fmt: skip
        show_text(
            f"{counts[KINDS[0]]:,} rare rows look common, {counts[KINDS[1]]:,} common rows look "
            f"rare, and {counts[KINDS[2]]:,} are decided."
        )


def _show_table(desk: Desk) -> None:
    view, review, listed = desk.view, desk.review, desk.listed()
    rows = listed[review.skipped : review.skipped + _LISTED_ROWS]
    positions = desk.positions[rows]
    classes = np.array(view.dataset.classes)
    leading = {
        "Likelier": classes[desk.suspects.likelier(rows)],
        "Doubt": desk.suspects.doubt[rows],
        "Fate": desk.fates(rows),
    }
    if view.true_noise is not None:
        leading["True noise"] = view.true_noise[rows]

    key = f"suspects {hash((view.state.widgets, positions.tobytes()))}"
    # The grid only ever shows the selection. What it holds counts just when the user changes it.
    ticks = {"rows": np.flatnonzero(np.isin(positions, review.selected)).tolist(), "cells": []}
    held = st.session_state.get(key, {}).get("selection", {})
    if (sorted(held.get("rows", [])), list(held.get("cells", []))) != (ticks["rows"], []):
        st.session_state[key] = {"selection": ticks}
    st.dataframe(
        desk.cells(rows, **leading),
        key=key,
        on_select=guarded(view.state, _take_ticks, view.state, key, positions, ticks["rows"]),
        selection_mode=["multi-row", "single-cell"],
        hide_index=True,
        height=388,
        placeholder="",
        column_config={
            "Row": st.column_config.NumberColumn(pinned=True),
            "Doubt": st.column_config.ProgressColumn(
                format="%.2f", min_value=0, max_value=1, width=100
            ),
            # The grid measures a column once, before the sliders have brought longer fates.
            "Fate": st.column_config.TextColumn(width=125),
        },
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        which = "that you picked" if review.picked else "of this kind"
        span = f"{review.skipped + 1:,} to {review.skipped + len(rows):,} of the"
        show_text(f"{span if len(rows) < len(listed) else 'The'} {len(listed):,} rows {which}.")
        if review.picked or review.skipped:
            st.button("Back to the top suspects", on_click=review.close, type="tertiary")


def _take_ticks(state: State, key: str, positions: np.ndarray, sent: list[int]) -> None:
    """A click on a cell selects its row alone. Of several ticks, the newest is explained."""
    review, held = state.own(Review), st.session_state[key]["selection"]
    if not held["cells"] and sorted(held["rows"]) == sent:
        return  # with its next message, the browser repeats the ticks that it was sent
    chosen = positions[[row for row, _ in held["cells"]] or held["rows"]].tolist()
    before = set(review.selected)
    newest = [at for at in chosen if at not in before] or chosen
    review.select(chosen, "list", newest[-1] if newest else None)


def _show_handover(desk: Desk) -> None:
    view, state, suspects = desk.view, desk.view.state, desk.suspects
    prepared, recipe = view.trained.prepared, view.recipe
    out, back = st.columns(2, gap="medium")
    with out:
        show_text(
            "Ask someone who knows the data. The sheet lists undecided suspects of every class."
        )
        with st.container(horizontal=True, vertical_alignment="top"):
            suffix = remembered(
                state, st.selectbox, "Sheet format", ".xlsx", options=list(_SHEET_FORMATS),
                format_func=_SHEET_FORMATS.get, label_visibility="collapsed", width=110,
            )  # fmt: skip
            with st.container(width=240):
                download(
                    state, "Download review sheet", file_name(state, "suspects", suffix),
                    lambda file: write_sheet(
                        prepared, suspects, undecided(prepared, recipe, suspects), suffix, file
                    ),
                    key="sheet",
                )  # fmt: skip
    with back:
        uploader(state, "Load a filled-in sheet", "sheet-file", partial(_load_sheet, state))
        for note in prepared.fit_notes(recipe):
            show_text(note)


def _load_sheet(state: State, data: bytes, name: str) -> None:
    if state.trained is not None:
        Desk(View.of(state, state.trained)).load_sheet(data, name)
