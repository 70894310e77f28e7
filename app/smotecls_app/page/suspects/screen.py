"""The rare rows, most doubtful first: why each is doubted, and the buttons that overrule it."""

import numpy as np
import pandas as pd
import streamlit as st

from smotecls_app.page.common.palette import GROUP_TITLES
from smotecls_app.page.common.state import State
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import bound, guarded, show_text
from smotecls_core.review.reasons import contrary_columns, neighbours

_LISTED_ROWS = 2_000


def show_suspects(view: View) -> None:
    state, inspection = view.state, view.inspection
    ranked = inspection.minority
    ranked = ranked[np.argsort(-inspection.noise_score[ranked], kind="stable")]
    chosen = np.isin(view.numbers(ranked), state.selected)
    # Rows picked in the plot are listed however far down they rank.
    listed = (np.arange(len(ranked)) < _LISTED_ROWS) | (chosen & (chosen.cumsum() <= _LISTED_ROWS))
    rows = ranked[listed]

    _show_buttons(view)
    table, why = st.columns([3, 2], gap="medium")
    with table:
        _show_table(view, rows, chosen[listed])
        if len(rows) < len(ranked):
            st.caption(f"The {_LISTED_ROWS:,} most doubtful rows, and those selected.")
    with why:
        if chosen.any():
            _show_why(view, int(ranked[chosen][0]))
        else:
            st.caption("Select a row, here or in the plot, to see why it is doubted.")


def _show_buttons(view: View) -> None:
    state = view.state
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, fate in (("Always keep", "keep"), ("Always drop", "drop"), ("Unpin", None)):
            st.button(
                label,
                disabled=not state.selected,
                on_click=lambda fate=fate: state.pin(fate, state.selected),
            )
        st.button("Undo", disabled=not state.earlier_pins, on_click=state.undo_pin)
        bound(
            state, st.number_input, "Select a row by number", None,
            lambda number: _select_number(state, number),
            min_value=1, value=None, placeholder="Row number", label_visibility="collapsed",
            width=170,
        )  # fmt: skip
        pins = state.pins
        show_text(
            f"{len(state.selected):,} selected · {len(pins.keep):,} always kept · "
            f"{len(pins.drop):,} always dropped"
        )


def _select_number(state: State, number: int) -> None:
    if state.trained is not None:
        view = View.of(state, state.trained)
        state.selected = [number] if number in view.numbers(view.inspection.minority) else []


def _show_table(view: View, rows: np.ndarray, chosen: np.ndarray) -> None:
    selection, inspection = view.selection, view.inspection
    fates = {
        "Always kept": np.isin(rows, view.pins.keep),
        "Always dropped": np.isin(rows, view.pins.drop),
        "Removed": ~selection.kept[rows],
        "Kept, not a parent": ~selection.trusted[rows],
    }
    leading = {
        "Doubt": inspection.noise_score[rows],
        "Fate": np.select(list(fates.values()), list(fates), "Kept"),
        "Group": np.array(GROUP_TITLES)[inspection.groups[rows]],
    }
    if view.true_noise is not None:
        leading["True noise"] = view.true_noise[rows]

    key = f"suspects {hash((view.trained.key, view.code, rows.tobytes()))}"
    state, numbers = view.state, view.numbers(rows)

    def apply() -> None:
        state.selected = numbers[st.session_state[key]["selection"]["rows"]].tolist()

    wanted = np.flatnonzero(chosen).tolist()
    if sorted(st.session_state.get(key, {}).get("selection", {}).get("rows", [])) != wanted:
        st.session_state[key] = {"selection": {"rows": wanted}}
    st.dataframe(
        view.rows_table(rows, **leading),
        key=key,
        on_select=guarded(state, apply),
        hide_index=True,
        height=530,
        column_config={
            "Doubt": st.column_config.ProgressColumn(
                format="%.2f", min_value=0, max_value=1, width=110
            ),
            # The grid measures a column once, before the sliders have brought longer fates.
            "Fate": st.column_config.TextColumn(width=125),
        },
    )


def _show_why(view: View, row: int) -> None:
    dataset = view.dataset
    near, contrary = view.state.memo(
        "why",
        (view.trained.key, row),
        lambda: (neighbours(dataset, row), contrary_columns(dataset, row)),
    )
    others = int((dataset.codes[near] != view.code).sum())
    number = int(view.numbers(np.array(row)))
    show_text(
        f"Row {number:,}: {others} of its {len(near)} nearest rows have another label.", "label"
    )
    labels = np.array(dataset.classes)[dataset.codes[near]]
    st.dataframe(view.rows_table(near, Label=labels), hide_index=True, height=213)
    if contrary.empty:
        show_text("No single column makes it look like another class.", "label")
        return
    show_text("Where it looks like the other rows", "label")
    cells = dataset.features.take(np.array([row])).cells
    st.dataframe(
        pd.DataFrame(
            {
                "Column": contrary["column"],
                "This row": [str(cells[name].iloc[0]) for name in contrary["column"]],
                "Its class": contrary["own"],
                "Other rows": contrary["others"],
            }
        ),
        hide_index=True,
    )
