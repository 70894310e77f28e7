"""The slider's peer: `st.slider` and `st.plotly_chart` in a fragment. Run by Streamlit."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

ROWS, RARE = 200_000, 6_000


@st.fragment
def tune(points: np.ndarray) -> None:
    share = st.slider("τ2", 0, 100, 100)
    parts = np.split(points, [ROWS - RARE, ROWS - RARE + RARE * share // 100])
    traces = [go.Scattergl(x=part[:, 0], y=part[:, 1], mode="markers") for part in parts]
    st.plotly_chart(go.Figure(traces, {"title": f"keep {share}%"}), key="plot")


tune(np.random.default_rng(0).normal(size=(ROWS, 2)).astype(np.float32))
