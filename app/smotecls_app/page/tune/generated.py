"""For methods that decode new rows: the latent space before and after, and the images."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from smotecls_app.page.common.charts import show_chart
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import show_error, show_text
from smotecls_app.page.tune.controls import beside_controls
from smotecls_core.errors import InputError
from smotecls_core.generative.imbalance import imbalance_factor
from smotecls_core.pipeline.learning import Generated
from smotecls_core.views import style
from smotecls_core.views.generated import LATENT_ROWS, LatentPicture, image_lines


def show_generated(view: View) -> None:
    with beside_controls(view, None):
        try:
            _show_pictures(view)
        except InputError as error:
            show_error(str(error))


def _show_pictures(view: View) -> None:
    with st.spinner("Drawing new rows"):
        output = view.output()
    resampling = output.resampling
    assert isinstance(view.trained.learned, Generated)
    embed, seed = view.trained.learned.model.embed, view.recipe.seed
    picture = view.state.memo("latent", view.run, lambda: LatentPicture.of(resampling, embed, seed))
    counts = output.counts()
    for column, moment in zip(st.columns(2), ("before", "after"), strict=True):
        with column:
            factor = imbalance_factor(counts[moment].to_numpy())
            st.markdown(f"**{moment.capitalize()}** · imbalance factor {factor:.2f}")
            show_chart(_scatter(view, picture, moment == "after"), f"latent-{moment}", height=420)
    st.caption(
        f"The latent space's two main directions, for up to {LATENT_ROWS:,} real rows. Open marks "
        "are new rows. The imbalance factor is 0 for equal classes, and nears 1 as one vanishes."
    )
    if view.recipe.image_shape and len(resampling.weight):
        st.markdown("**Generated images**")
        for code, line in image_lines(resampling, view.recipe.image_shape).items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.container(width=110):
                    show_text(f"Class {view.dataset.classes[code]}")
                st.image(line)


def _scatter(view: View, picture: LatentPicture, with_new: bool) -> go.Figure:
    figure = go.Figure()
    for new in (True, False) if with_new else (False,):
        for code, label in enumerate(view.dataset.classes):
            x, y = picture.points[(picture.codes == code) & (picture.new == new)].T
            symbol = style.SYMBOLS[code % len(style.SYMBOLS)] + "-open" * new
            colour = style.COLOURS[(3 * code) % len(style.COLOURS)]
            figure.add_scatter(
                x=x, y=y, name=style.plain(label), legendgroup=str(code), showlegend=not new,
                mode="markers", hoverinfo="name", opacity=0.7,
                marker={"color": colour, "symbol": symbol, "size": 5},
            )  # fmt: skip
    low, high = picture.points.min(axis=0), picture.points.max(axis=0)
    (x_range, y_range) = np.stack([low, high], axis=1) + np.outer(high - low, [-0.03, 0.03])
    return figure.update_layout(xaxis_range=x_range, yaxis_range=y_range)
