"""Real, removed and synthetic rows in the table's own columns."""

from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from smotecls_app.jobs import ANALYSIS
from smotecls_app.page.common.charts import show_chart
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import (
    follow,
    guarded,
    remembered,
    running,
    show_error,
    show_text,
)
from smotecls_app.page.dataspace.report import show_report
from smotecls_app.page.export.downloads import refusal
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.synthesis.report import report_new_rows
from smotecls_core.views import style
from smotecls_core.views.axes import Axis, Distribution, telling_columns
from smotecls_core.views.dataspace import ROWS_PER_KIND, Projection, Sample, project

_JOB = "projection"
_COLUMNS, _LATENT = "Two columns", "UMAP of the latent space"
_HEIGHT = 440
# Real rare rows are outlines, so that the synthetic ones that copy them show through.
_KINDS = {
    "other": ("Other classes", {"color": style.SKY, "size": 5, "opacity": 0.4}),
    "new": ("Synthetic", {"color": style.AMBER, "symbol": "cross", "size": 5, "opacity": 0.7}),
    "kept": ("Real, kept", {"color": style.GREEN, "symbol": "triangle-up-open", "size": 8}),
    "removed": ("Removed", {"color": style.RED, "symbol": "x-open", "size": 8}),
}


def show_data_space(view: View) -> None:
    state, code = view.state, view.code
    if refused := refusal(view):
        show_error(refused)
        return
    sample = state.memo(
        "sample",
        (view.run, code),
        lambda: Sample.of(view.output().resampling, code, view.recipe.seed),
    )
    columns = state.memo(
        "telling", (view.trained.key, code), lambda: telling_columns(view.dataset, code)
    )
    if "new" not in sample.kinds:
        show_text(
            f"With these settings, the class “{view.label}” has no synthetic rows.", "verdict"
        )
    scatter, distribution = st.columns([3, 2], gap="medium")
    with scatter:
        _show_scatter(view, sample, columns)
    with distribution:
        column = remembered(state, st.selectbox, "Distribution of", columns[0], options=columns)
        _show_distribution(sample, column)
    reports = state.memo("reports", view.run, lambda: report_new_rows(sample.resampling))
    if code in reports:
        show_report(reports[code])


def _show_scatter(view: View, sample: Sample, columns: list[str]) -> None:
    state, views = view.state, [_COLUMNS, "PCA", "UMAP", "t-SNE"]
    if view.recipe.filters and view.inspection.latent.shape[1] > 2:
        views.append(_LATENT)
    notes = [
        f"Up to {ROWS_PER_KIND:,} rows of each kind, so rare rows look commoner than they are."
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = remembered(state, st.selectbox, "View", views[len(columns) > 2], options=views)
        if chosen == _COLUMNS:
            titles = [
                remembered(state, st.selectbox, label, default, options=columns)
                for label, default in zip(("Across", "Up"), columns * 2, strict=False)
            ]
        elif chosen != "PCA":
            _offer_projection(view, sample, chosen)

    if chosen == _COLUMNS:
        axes = [Axis.of(sample.values(name), seed) for seed, name in enumerate(titles)]
        if any(axis.levels for axis in axes):
            notes.append("Rows with the same level are spread out, so that all show.")
        for name, axis in dict(zip(titles, axes, strict=True)).items():
            if axis.gaps:
                notes.append(f"Not drawn: {axis.gaps:,} rows with a gap in {name}.")
    else:
        if chosen == "PCA":
            points = state.memo(
                "pca", sample, lambda: project(sample.matrix(), "PCA", view.recipe.seed)
            )
        elif (points := follow(state, _JOB)) is None:
            return
        axes, titles = [Axis(values) for values in points.T], [f"{chosen} 1", f"{chosen} 2"]
        if chosen == _LATENT:
            notes.append("This view has no synthetic rows: they are made in the table's columns.")
    show_chart(_scatter(view, sample, *axes), "data-space", titles[0], titles[1], height=_HEIGHT)
    show_text(" ".join(notes))


def _scatter(view: View, sample: Sample, across: Axis, up: Axis) -> go.Figure:
    names = [f"Row {number}" for number in view.numbers(sample.real_rows)]
    hover = np.array(names + ["Synthetic"] * (len(up.places) - len(names)))
    figure = go.Figure()
    for kind, (title, marker) in _KINDS.items():
        rows = np.flatnonzero(sample.kinds[: len(hover)] == kind)
        figure.add_scatter(
            x=across.places[rows], y=up.places[rows], name=title, mode="markers", marker=marker,
            text=hover[rows], hoverinfo="text",
        )  # fmt: skip
    return figure.update_layout(xaxis=_ticks(across.levels), yaxis=_ticks(up.levels))


def _ticks(levels: tuple[str, ...]) -> dict[str, object]:
    """Levels stand at 0, 1, 2, ... Given their names, Plotly would take some for numbers."""
    ticks = {"tickvals": list(range(len(levels))), "ticktext": list(map(style.plain, levels))}
    return {**ticks, "zeroline": False} if levels else {}


def _offer_projection(view: View, sample: Sample, chosen: str) -> None:
    state = view.state
    key = (view.recipe.model_dump_json(exclude={"format", "provenance"}), view.code, chosen)
    if (job := state.jobs.get(_JOB)) and job.key != key:
        if running(state, _JOB):
            job.cancel("Cancelled, because the rows or the view changed.")
        elif not job.cancelled:
            state.forget(_JOB)

    def start() -> None:
        rows = view.inspection.latent[sample.real_rows] if chosen == _LATENT else sample.matrix()
        projection: Projection = "t-SNE" if chosen == "t-SNE" else "UMAP"
        # In a process of its own, it can be stopped and does not slow the page.
        task = partial(project, rows, projection, view.recipe.seed)
        step = f"Running {projection}, which can take a minute"
        state.start(
            _JOB, ANALYSIS, key, lambda progress: run_tasks([task], 2, None, progress, step)[0]
        )

    st.button("Draw it", on_click=guarded(state, start), disabled=running(state, _JOB))


def _show_distribution(sample: Sample, column: str) -> None:
    kinds = {kind: sample.kinds == kind for kind in ("kept", "new") if kind in sample.kinds}
    bars = Distribution.of(sample.values(column), kinds)
    figure = go.Figure(layout={"xaxis": _ticks(bars.levels), "showlegend": True})
    for kind, shares in bars.shares.items():
        title, marker = _KINDS[kind]
        figure.add_bar(
            x=bars.places, y=100 * shares, name=title, hovertemplate="%{y:.1f}%",
            marker={"color": marker["color"], "pattern_shape": "/" * (kind == "new")},
        )  # fmt: skip
    show_chart(figure, "distribution", column, "% of rows", height=_HEIGHT)
    if any(bars.gaps.values()):
        parts = [
            f"{share:.1%} of {_KINDS[kind][0].split(',')[0].lower()} rows"
            for kind, share in bars.gaps.items()
        ]
        show_text(f"Gaps, which have no bar: {' and '.join(parts)}.")
