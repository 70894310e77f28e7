"""Did it help? The comparison and the threshold map."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from smotecls_app.jobs import ANALYSIS
from smotecls_app.page.common import palette
from smotecls_app.page.common.charts import show_chart
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import follow, guarded, running, show_text
from smotecls_core.evaluation.comparison import Comparison, cross_validate
from smotecls_core.evaluation.curves import calibration, precision_recall
from smotecls_core.evaluation.names import (
    CLASSIFIERS,
    DEFAULT_METHODS,
    EXTRA_METHODS,
    METHODS,
    TUNED,
)
from smotecls_core.evaluation.thresholds import expected_gain, map_thresholds
from smotecls_core.evaluation.verdict import summary, verdict
from smotecls_core.progress import Progress
from smotecls_core.tables.datasets.splits import split_folds

_COMPARE, _MAP = "compare", "map"
_FOLDS = 5
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def show_compare(view: View) -> None:
    state, prepared = view.state, view.trained.prepared
    st.caption(
        "Cross-validates your settings, with everything fitted inside each training fold. "
        "Pins are left out, because you set them with every label in view."
    )
    columns = [name for name in prepared.table.cells.columns if name != prepared.target]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        classifiers = st.multiselect(
            "Classifiers", CLASSIFIERS, list(CLASSIFIERS), CLASSIFIERS.__getitem__, width=470
        )
        extra = st.multiselect("Also try", EXTRA_METHODS, format_func=METHODS.__getitem__)
        group = st.selectbox(
            "Keep related rows together by",
            columns,
            columns.index(view.recipe.group) if view.recipe.group in columns else None,
            placeholder="No column",
        )

    def start(name: str, key: str, run: Callable[..., Any], *choices: Any) -> None:
        def work(progress: Progress) -> Any:
            folds = int(np.clip(view.dataset.sizes.min(), 2, _FOLDS))
            splits = split_folds(view.dataset, folds, prepared.groups(group), view.recipe.seed)
            return run(view.dataset, view.recipe, splits, *choices, progress=progress)

        state.start(name, ANALYSIS, key, work)

    def section(name: str, label: str, ignored: set[str], *how: Any) -> Any:
        key = view.recipe.model_dump_json(exclude={"pins", "provenance", *ignored})
        st.button(
            label, on_click=guarded(state, start, name, key, *how), disabled=running(state, name)
        )
        result = follow(state, name)
        if result is not None and state.jobs[name].key != key:
            st.warning("Your settings have changed since this was run. Run it again to match.")
        return result

    methods = [*DEFAULT_METHODS, *extra]
    with st.container():
        comparison = section(
            _COMPARE, "Run the comparison", set(), cross_validate, methods, classifiers
        )
        if comparison is not None:
            _show_comparison(view, comparison)
    if view.recipe.filters:
        st.subheader("Which thresholds work best?", anchor=False)
        judge = st.selectbox(
            "Classifier for the map", CLASSIFIERS, 1, CLASSIFIERS.__getitem__, width=240
        )
        cells = section(
            _MAP, "Map the thresholds", {"keep_easy", "keep_hard"}, map_thresholds, judge
        )
        if cells is not None:
            _show_map(view, cells)


def _show_comparison(view: View, comparison: Comparison) -> None:
    verdicts = verdict(comparison.scores)
    for name, sentence in verdicts.items():
        show_text(f"{CLASSIFIERS[name]}: {sentence}", "verdict")
    st.dataframe(summary(comparison.scores), hide_index=True, height="content")
    st.caption(
        "Mean ± standard deviation across folds. Lower is better for Brier, higher for the rest."
    )

    classifier = st.selectbox(
        "Curves for", verdicts, format_func=CLASSIFIERS.__getitem__, width=240
    )
    curves = {"precision-recall": go.Figure(), "calibration": go.Figure()}
    truth = comparison.codes == view.code
    # A tuned threshold changes no probability, so its curves are those of no resampling.
    drawn = [
        (method, chances[:, view.code])
        for (method, name), chances in comparison.probabilities.items()
        if name == classifier and method != TUNED and not np.isnan(chances).any()
    ]
    for index, (method, chances) in enumerate(drawn):
        line = {"color": palette.COLOURS[(index + 3) % 7], "dash": _DASHES[index % 5]}
        for figure, curve in zip(curves.values(), (precision_recall, calibration), strict=True):
            x, y = curve(truth, chances)
            figure.add_scatter(x=x, y=y, name=METHODS[method], mode="lines", line=line)
    curves["calibration"].add_shape(
        type="line", x0=0, y0=0, x1=1, y1=1, line={"color": palette.GREY, "width": 1}
    )
    titles = [("Recall", "Precision"), ("Predicted probability", "Observed share")]
    for column, (key, figure), axes in zip(st.columns(2), curves.items(), titles, strict=True):
        with column:
            show_chart(figure, key, *axes)
    show_text(
        f"For the class {view.label}. On the right, honest probabilities follow the diagonal."
    )


def _show_map(view: View, cells: pd.DataFrame) -> None:
    """A button per cell, so that the map works by keyboard too."""
    grid = cells.groupby(["keep_hard", "keep_easy"])["auprc"].mean(skipna=False).unstack()
    low, high = grid.min(axis=None), grid.max(axis=None)
    shares, rules = view.inspection.shares(view.recipe.shares(view.label)), []
    st.caption("Cross-validated AUPRC. Choosing a cell moves the sliders of every class.")
    with st.container(width=620, gap="xsmall"):
        for column, easy in zip(st.columns(len(grid.columns) + 1)[1:], grid.columns, strict=True):
            column.caption(f"τ1 keeps {easy:.0%}", text_alignment="center")
        for hard, scores in grid[::-1].iterrows():
            heading, *columns = st.columns(
                len(scores) + 1, gap="xsmall", vertical_alignment="center"
            )
            heading.caption(f"τ2 keeps {hard:.0%}")
            for column, (easy, auprc) in zip(columns, scores.items(), strict=True):
                key = f"cell-{easy * 100:.0f}-{hard * 100:.0f}"
                column.button(
                    "too few rows"
                    if np.isnan(auprc)
                    else f"{auprc:.3f}{' ✓' * ((easy, hard) == shares)}",
                    key=key,
                    width="stretch",
                    disabled=bool(np.isnan(auprc)),
                    on_click=view.state.change,
                    kwargs={"keep_easy": float(easy), "keep_hard": float(hard)},
                )
                # A floor on the range keeps differences that are only noise from looking large.
                strength = np.nan_to_num(0.6 * (auprc - low) / max(high - low, 0.03))
                rules.append(
                    f".st-key-{key} button {{ background: rgb(0 158 115 / {strength:.2f}) }}"
                )
    st.html(f"<style>{''.join(rules)}</style>")
    show_text(expected_gain(cells), "verdict")
