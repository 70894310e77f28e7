"""What the ordinary Plotly charts share."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from smotecls_core.views.style import plain


def show_chart(
    figure: go.Figure,
    key: str,
    x_title: str = "",
    y_title: str = "",
    height: int = 420,
    **options: Any,
) -> Any:
    figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemsizing": "constant"},
        modebar={"orientation": "v"},
        xaxis_title=plain(x_title),
        yaxis_title=plain(y_title),
    )
    config = {"displaylogo": False, "showSendToCloud": False}
    return st.plotly_chart(figure, key=key, config=config, **options)
