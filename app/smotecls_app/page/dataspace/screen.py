"""Real, removed and synthetic rows in the table's own columns."""

from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from smotecls_app.jobs import ANALYSIS
from smotecls_app.page.common import palette
from smotecls_app.page.common.charts import plain, show_chart
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import follow, guarded, running
from smotecls_core.evaluation.parallel import run_tasks
from smotecls_core.tables.columns.roles import Role
from smotecls_core.views.dataspace import ROWS_PER_KIND, Projection, Sample, project

_JOB = "projection"
_COLUMNS, _LATENT = "Two columns", "UMAP of the latent space"
_SHOWN_LEVELS = 20
_KINDS = {
    "other": (
        "Other classes",
        {"color": palette.SKY, "symbol": "circle", "size": 5, "opacity": 0.5},
    ),
    "new": ("Synthetic", {"color": palette.AMBER, "symbol": "cross", "size": 5, "opacity": 0.6}),
    "kept": ("Real, kept", {"color": palette.GREEN, "symbol": "triangle-up", "size": 8}),
    "removed": ("Removed", {"color": palette.RED, "symbol": "x", "size": 8}),
}


def show_data_space(view: View) -> None:
    key = (view.recipe.to_json(), view.code)
    sample = view.state.memo(
        "sample", key, lambda: Sample.of(view.resampling(), view.code, view.recipe.seed)
    )
    columns = [name for name, role in view.dataset.features.roles.items() if role != Role.CARRIED]
    scatter, distribution = st.columns([3, 2], gap="medium")
    with scatter:
        _show_scatter(view, sample, columns)
    with distribution:
        _show_distribution(sample, st.selectbox("Distribution of", columns))
    st.caption(
        f"Up to {ROWS_PER_KIND:,} rows of each kind, so rare rows look commoner than they are."
    )


def _show_scatter(view: View, sample: Sample, columns: list[str]) -> None:
    views = [_COLUMNS, "PCA", "UMAP", "t-SNE"]
    if view.recipe.filters and view.inspection.latent.shape[1] > 2:
        views.append(_LATENT)
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    chosen = bar.selectbox("View", views, index=int(len(columns) > 2))
    if chosen == _COLUMNS:
        titles = (
            bar.selectbox("Across", columns),
            bar.selectbox("Up", columns, min(1, len(columns) - 1)),
        )
        x, y = (_plain_levels(sample.values(name)).to_numpy() for name in titles)
    else:
        points = (
            project(sample.matrix(), "PCA", view.recipe.seed)
            if chosen == "PCA"
            else _on_demand(view, sample, chosen, bar)
        )
        if points is None:
            return
        (x, y), titles = points.T, (f"{chosen} 1", f"{chosen} 2")

    names = [f"Row {number}" for number in view.numbers(sample.real_rows)]
    hover = np.array(names + ["Synthetic"] * (len(x) - len(names)))
    figure = go.Figure()
    for kind, (title, marker) in _KINDS.items():
        rows = np.flatnonzero(sample.kinds[: len(x)] == kind)
        figure.add_scatter(
            x=x[rows], y=y[rows], name=title, mode="markers", marker=marker,
            text=hover[rows], hoverinfo="text",
        )  # fmt: skip
    show_chart(figure, "data-space", *titles, height=480)


def _on_demand(view: View, sample: Sample, chosen: str, bar: DeltaGenerator) -> np.ndarray | None:
    state, key = view.state, (view.recipe.to_json(), view.code, chosen)
    if _JOB in state.jobs and state.jobs[_JOB].key != key:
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

    bar.button("Draw it", on_click=guarded(state, start), disabled=running(state, _JOB))
    return follow(state, _JOB)


def _show_distribution(sample: Sample, column: str) -> None:
    values = _plain_levels(sample.values(column))
    if pd.api.types.is_string_dtype(values):
        common = values.value_counts().index[:_SHOWN_LEVELS]
        values = values.where(values.isin(common) | values.isna(), "(other levels)")
    figure = go.Figure()
    for kind, pattern in (("kept", ""), ("new", "/")):
        title, marker = _KINDS[kind]
        figure.add_histogram(
            x=values[sample.kinds == kind], name=title, histnorm="percent", bingroup=1, nbinsx=20,
            marker={"color": marker["color"], "pattern_shape": pattern},
        )  # fmt: skip
    show_chart(figure, "distribution", column, "% of rows", height=480)


def _plain_levels(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "fM":
        return values
    return values.map(plain, na_action="ignore").astype("str")
