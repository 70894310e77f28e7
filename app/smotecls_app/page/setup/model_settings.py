"""The settings that most users never open."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from smotecls_app.page.common.charts import show_chart
from smotecls_app.page.common.state import State
from smotecls_app.page.common.widgets import bound, choice, editable, setting
from smotecls_core.errors import InputError
from smotecls_core.filtering.prior import LAYOUTS
from smotecls_core.filtering.settings import MAX_STEPS
from smotecls_core.pipeline.settings import MAX_SEED
from smotecls_core.views.style import BLUE, GROUP_TITLES

_CLASSIFIERS = {
    "auto": "The method's own",
    "xgboost": "XGBoost",
    "forest": "Random forest",
    "mlp": "MLP",
}
_LAYOUTS = {
    "default": "Four corners",
    "classes_close": "Classes closer than difficulties",
    "aligned": "Difficulty across, class up",
    "merged": "Easy and hard share a centre",
    "custom": "Custom centres",
}
_ABLATIONS = {
    "no_disentanglement": "No disentanglement",
    "no_difficulty": "No difficulty split",
    "no_group_filter": "No group-adaptive filter",
}


def show_model_settings(state: State) -> None:
    left, right = st.columns(2)
    with left:
        setting(state, st.number_input, "Seed", "seed", min_value=0, max_value=MAX_SEED)
        setting(
            state, st.number_input, "Training steps", "steps",
            min_value=1, max_value=MAX_STEPS, step=100, value=None, placeholder="Automatic",
        )  # fmt: skip
    if state.recipe.filters:
        _show_latent_settings(state, left, right)
    if state.trained:
        with right:
            _show_loss(state.trained.learned.losses(state.shown_class))


def _show_loss(losses: np.ndarray) -> None:
    steps = np.arange(len(losses))[:: 1 + len(losses) // 1000]
    curve = go.Scatter(x=steps + 1, y=losses[steps], line_color=BLUE)
    show_chart(go.Figure(curve), "loss", "Training step", "Loss", height=160)


def _show_latent_settings(state: State, left: DeltaGenerator, right: DeltaGenerator) -> None:
    with left:
        if state.recipe.method == "paper":
            setting(
                state, st.number_input, "Neighbours", "n_neighbors", min_value=1, max_value=100,
                help="How many rows, itself included, vote on whether a row is hard.",
            )  # fmt: skip
        setting(
            state, st.number_input, "β", "beta", min_value=0.0, max_value=1000.0, step=0.05,
            value=None, placeholder="Automatic",
            help="How strongly rows are drawn to their prior centre.",
        )  # fmt: skip
        setting(
            state, st.number_input, "Latent size", "latent_size",
            min_value=2, max_value=16, value=None, placeholder="Automatic",
        )  # fmt: skip
    with right:
        choice(state, "Group classifier", "classifier", _CLASSIFIERS)
        choice(state, "Ablation", "ablation", _ABLATIONS, index=None, placeholder="None")
        _show_prior(state)


def _show_prior(state: State) -> None:
    def apply(prior: object) -> None:
        state.change(model=state.recipe.model.replace(prior=prior))

    prior = state.recipe.model.prior
    bound(
        state, st.selectbox, "Prior layout", prior if isinstance(prior, str) else "custom",
        lambda name: apply(LAYOUTS["default"] if name == "custom" else name),
        options=list(_LAYOUTS), format_func=_LAYOUTS.get,
    )  # fmt: skip
    if isinstance(prior, str):
        return
    centres = pd.DataFrame(prior, index=GROUP_TITLES, columns=["z1", "z2"])

    def move(row: int, axis: str, value: float) -> None:
        moved = [list(centre) for centre in state.recipe.model.prior]
        moved[row][centres.columns.get_loc(axis)] = value
        try:
            apply(moved)
        except InputError:
            raise InputError(f"Give {axis} as a number from -100 to 100.") from None

    editable(state, "centres", centres, move, disabled=["_index"])
