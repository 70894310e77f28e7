"""The threshold map of the class on screen. A button per cell, so that it works by keyboard."""

import numpy as np
import pandas as pd
import streamlit as st

from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import guarded, remembered, show_text
from smotecls_app.page.compare.jobs import Analysis
from smotecls_core.evaluation.classifiers import default_classifier
from smotecls_core.evaluation.names import CLASSIFIERS
from smotecls_core.evaluation.thresholds import at_cell, expected_gain, map_thresholds, mean_grid

_CELL_WIDTH = 104


def show_map(view: View) -> None:
    state, recipe, code = view.state, view.recipe, view.code
    if not view.inspection.judged:
        show_text(f"Class {view.label} has too few rows to filter, so it has no map.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        judge = remembered(
            state, st.selectbox, "Classifier for the map", default_classifier(),
            options=list(CLASSIFIERS), format_func=CLASSIFIERS.get, width=210,
        )  # fmt: skip
        other_classes = repr(at_cell(view.dataset, recipe, 1, 1, code))
        analysis = Analysis(
            view, f"map {code}",
            lambda study, progress: map_thresholds(
                study.dataset, recipe, study.splits, judge, code, progress=progress
            ),
            (judge, other_classes),
            f"AUPRC of class {view.label!r} with {CLASSIFIERS[judge]}, at ratio {recipe.ratio:g}.",
            varied=("keep_easy", "keep_hard"),
        )  # fmt: skip
        analysis.button("Map the thresholds")
    if (result := analysis.result()) is not None:
        _show_cells(view, mean_grid(result.value))
        members = view.dataset.codes == code
        show_text(
            f"Choosing a cell moves the sliders of class {view.label}. They now filter out "
            f"{(members & ~view.run.selection.trusted).sum():,} of its {members.sum():,} rows."
        )
        show_text(expected_gain(result.value, result.choosers), "verdict")


def _show_cells(view: View, grid: pd.DataFrame) -> None:
    low, high = grid.min(axis=None), grid.max(axis=None)
    shares, rules = view.inspection.shares(view.recipe.shares(view.label)), []
    state, dataset, code = view.state, view.dataset, view.code

    def choose(easy: float, hard: float) -> None:
        state.change(**at_cell(dataset, state.recipe, easy, hard, code))

    def row() -> st.delta_generator.DeltaGenerator:
        return st.container(horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center")

    with st.container(gap="xsmall"):
        with row():
            for title in ["&nbsp;", *(f"τ1 keeps {easy:.0%}" for easy in grid.columns)]:
                st.caption(title, width=_CELL_WIDTH, text_alignment="center")
        for hard, scores in grid[::-1].iterrows():
            with row():
                st.caption(f"τ2 keeps {hard:.0%}", width=_CELL_WIDTH)
                for easy, auprc in scores.items():
                    key, chosen = f"cell-{easy * 100:.0f}-{hard * 100:.0f}", (easy, hard) == shares
                    st.button(
                        "too few" if np.isnan(auprc) else f"{auprc:.3f}{' ✓' * chosen}",
                        key=key,
                        width=_CELL_WIDTH,
                        disabled=bool(np.isnan(auprc)),
                        on_click=guarded(state, choose, float(easy), float(hard)),
                    )
                    # A floor on the range keeps differences that are only noise from looking large.
                    tint = np.nan_to_num(0.6 * (auprc - low) / max(high - low, 0.03))
                    rules.append(
                        f".st-key-{key} button {{background: rgb(0 158 115 / {tint:.2f})}}"
                    )
    st.html(f"<style>{''.join(rules)}</style>")
