"""The selection, explained, with the buttons that decide on it. It stands where it was made."""

from html import escape

import numpy as np
import streamlit as st

from smotecls_app.page.common.widgets import bound, reveal, show_error, show_text
from smotecls_app.page.suspects.desk import Desk, on
from smotecls_core.review.reasons import neighbours, what_sets_apart
from smotecls_core.review.sheet import NO_REASON
from smotecls_core.review.suspects import DOUBTFUL
from smotecls_core.views.style import GROUP_TITLES


def show_card(desk: Desk) -> None:
    review, state = desk.review, desk.view.state
    rows = desk.rows(review.selected)
    focus = rows[desk.positions[rows] == review.focus]
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Next suspect", shortcut="N", on_click=on(state, Desk.next_suspect))
        st.button("Undo", shortcut="U", disabled=not review.earlier, on_click=on(state, Desk.undo))
        if review.place != "list":
            st.button("Close", shortcut="Esc", on_click=review.close, type="tertiary")
    if len(rows):
        _show_decisions(desk, rows)
    if review.refusal:
        show_error(review.refusal)
    elif not len(rows):
        hint = "Select rows in the list or the plot, to see why they are doubted and to decide."
        st.html(f'<p class="sc-said" role="status">{escape(review.message or hint)}</p>')
    if len(rows) > 1:
        _show_region(desk, rows)
    if len(focus):
        _show_row(desk, int(focus[0]))
    if len(unlearned := desk.view.run.unlearned):
        label = f"Train again on the corrected labels ({len(unlearned):,})"
        st.button(label, on_click=on(state, Desk.train_again))


def _show_decisions(desk: Desk, rows: np.ndarray) -> None:
    review, state, classes = desk.review, desk.view.state, desk.view.dataset.classes
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.button("Keep", shortcut="K", on_click=on(state, Desk.decide, "keep"))
        st.button("Drop", shortcut="D", on_click=on(state, Desk.decide, "drop"))
        st.button("Relabel as", shortcut="L", on_click=on(state, Desk.decide, "relabel"))
        bound(
            state, st.selectbox, "New label", desk.new_label(),
            lambda code: setattr(review, "new_label", code),
            options=range(len(classes)), format_func=classes.__getitem__,
            label_visibility="collapsed", width=110,
        )  # fmt: skip
        if desk.decided[rows].any():
            st.button("Withdraw decision", on_click=on(state, Desk.decide, None), type="tertiary")


def _show_region(desk: Desk, rows: np.ndarray) -> None:
    suspects, groups = desk.suspects, desk.view.inspection.groups
    counts = np.bincount(groups[rows], minlength=len(GROUP_TITLES))
    members = " · ".join(f"{t}: {n:,}" for t, n in zip(GROUP_TITLES, counts, strict=True) if n)

    def contrast() -> tuple[str, list[str]]:
        """Against the rest of their groups or, where those are taken whole, of their side."""
        outside = np.ones(len(groups), dtype=bool)
        outside[rows] = False
        bases = {
            "their group": counts[groups] > 0,
            "their class": np.isin(suspects.dataset.codes, suspects.dataset.codes[rows]),
            "the table": outside,
        }
        base = next((name for name, mask in bases.items() if (mask & outside).any()), "the table")
        rest = np.flatnonzero(bases[base] & outside)
        return base, what_sets_apart(suspects.dataset, rows, rest, suspects.columns)

    key = (desk.view.trained.key, desk.view.code, rows.tobytes())
    base, lines = desk.view.state.memo("region", key, contrast)
    lead = f"Against the rest of {base}:" if lines else f"Nothing sets them apart from {base}."
    _show_account(f"{len(rows):,} rows selected", [members, lead], lines)


def _show_row(desk: Desk, row: int) -> None:
    suspects, ledger, rows = desk.suspects, desk.view.trained.prepared.ledger, np.array([row])
    dataset, doubt = suspects.dataset, suspects.doubt[row]
    near, (reasons,) = desk.view.state.memo(
        "why",
        (desk.view.trained.key, row),
        lambda: (neighbours(dataset, row), suspects.reasons(rows)),
    )
    title = f"Row {ledger.numbers[dataset.positions[row]]:,}"
    if id := ledger.ids(dataset.positions[rows])[0]:
        title += f" · {ledger.id} {id}"
    own, rival = dataset.classes[dataset.codes[row]], dataset.classes[suspects.rival[row]]
    likelier = f"“{rival}” is likelier" if doubt > DOUBTFUL else "that is the likelier label"
    others = int((dataset.codes[near] != dataset.codes[row]).sum())
    facts = [
        f"Labelled “{own}”, and {likelier}. Doubt {doubt:.2f}. {desk.fates(rows)[0]}.",
        f"{others} of its {len(near)} nearest rows have another label.",
    ]
    with st.container(gap=None):
        _show_account(title, facts, reasons or [NO_REASON] * (doubt > DOUBTFUL))
        if desk.review.reached:
            reveal("card", desk.review.reached)
    if desk.review.place == "list":
        show_text("Its nearest rows")
        st.dataframe(desk.cells(near), hide_index=True, height=180)


def _show_account(title: str, facts: list[str], reasons: list[str]) -> None:
    paragraphs = "".join(f"<p>{escape(fact)}</p>" for fact in facts)
    items = "".join(f"<li>{escape(reason)}</li>" for reason in reasons)
    st.html(f'<div class="sc-account"><h4>{escape(title)}</h4>{paragraphs}<ul>{items}</ul></div>')
