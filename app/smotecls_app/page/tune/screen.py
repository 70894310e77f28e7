"""The latent plot, with what colours it and what a click in it opens."""

import base64
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import remembered, show_text
from smotecls_app.page.suspects.card import show_card
from smotecls_app.page.suspects.desk import Desk
from smotecls_app.page.tune import paint
from smotecls_app.page.tune.controls import beside_controls
from smotecls_app.page.tune.scene import MAX_COMMON_ROWS, Scene

_STYLE = Path(__file__).parents[2] / "static" / "review.css"
_AXES, _COLOUR = "Latent axes", "Colour by"
_GROUP, _DOUBT, _LABEL = -3, -2, -1  # other choices are the positions of feature columns


def show_tune(view: View) -> None:
    state, desk = view.state, Desk(view)
    pairs = list(combinations(range(view.inspection.latent.shape[1]), 2))
    axes = list(state.choices[_AXES] if state.choices.get(_AXES) in pairs else pairs[0])
    key = (view.trained.key, view.code, *axes)
    scene = state.memo("scene", key, lambda: Scene.of(view, axes, desk.suspects))
    st.html(_STYLE)
    with beside_controls(view, scene):
        with st.container():
            _show_news(desk)
        frame = st.container(key="review-plot", gap=None)
        with st.container(key="review-tools", horizontal=True, vertical_alignment="center"):
            colours = _choose_colours(desk, scene)
            _show_help(view, pairs)
        with frame:
            picked = mount("plot", scene.data | colours, on_picked_change=lambda: None).get(
                "picked"
            )
            if picked and state.is_new(picked["id"]) and picked["scene"] == scene.data["id"]:
                _pick(desk, scene, picked)
            mount("marked", _marks(desk, scene))
            if desk.review.place != "list":
                with st.container(key=f"review-card-{desk.review.place}", gap="xsmall"):
                    show_card(desk)


def _show_news(desk: Desk) -> None:
    """What has come of a sheet, or of a recipe that was made on another file."""
    view, prepared = desk.view, desk.view.trained.prepared
    foreign = any(one.file_sha256 != prepared.table.digest for one in view.recipe.decisions)
    notes = prepared.fit_notes(view.recipe if foreign else view.recipe.replace(decisions=()))
    if text := " ".join([desk.review.news, *notes]).strip():
        show_text(text, "verdict")


def _choose_colours(desk: Desk, scene: Scene) -> dict[str, Any]:
    view, suspects = desk.view, desk.suspects
    dataset = suspects.dataset
    titles = {_GROUP: "group", _DOUBT: "doubt", _LABEL: view.trained.prepared.target}
    titles |= {at: dataset.features.schema.columns[at].name for at in suspects.columns.tolist()}
    chosen = remembered(
        view.state, st.selectbox, _COLOUR, _GROUP, options=list(titles),
        format_func=lambda at: f"Colour by {titles[at]}", label_visibility="collapsed", width=230,
    )  # fmt: skip

    def colours() -> dict[str, Any]:
        if chosen == _GROUP:
            return {}
        if chosen == _DOUBT:
            return paint.by_doubt(suspects.doubt[scene.rows])
        if chosen == _LABEL:
            labels = pd.array(dataset.classes, dtype="str").take(dataset.codes[scene.rows])
            return paint.by_level(titles[_LABEL], pd.Series(labels))
        return paint.by_column(dataset.features, chosen, scene.rows)

    return view.state.memo("colours", (scene.data["id"], chosen), colours) | {"colouring": chosen}


def _show_help(view: View, pairs: list[tuple[int, int]]) -> None:
    text = "Scroll to zoom, drag to move, and click or lasso any rows."
    if len(pairs) > 1:
        remembered(
            view.state, st.selectbox, _AXES, pairs[0], options=pairs,
            format_func=lambda pair: f"z{pair[0] + 1} and z{pair[1] + 1}",
            label_visibility="collapsed", width=130,
        )  # fmt: skip
        text = "In this projection, kept and removed rows can lie on either side of the line."
    elif view.recipe.method == "guided":
        text = f"Alike rows lie together, and doubtful rare rows far from their middle. {text}"
    if len(view.dataset) - view.dataset.sizes[view.code] > MAX_COMMON_ROWS:
        text += f" Of the common rows, {MAX_COMMON_ROWS:,} are drawn."
    show_text(text)


def _pick(desk: Desk, scene: Scene, picked: dict[str, Any]) -> None:
    bits = np.frombuffer(base64.b64decode(picked["bits"]), np.uint8)
    rows = scene.rows[np.unpackbits(bits, count=len(scene.rows), bitorder="little").astype(bool)]
    if len(rows):
        desk.review.pick(desk.positions[rows].tolist(), "left" if picked["right"] else "right")
    else:
        desk.review.close()


def _marks(desk: Desk, scene: Scene) -> dict[str, Any]:
    """A mask for each way in which a drawn row can be marked, eight rows to a byte."""
    pins = desk.view.run.pins
    marked = {"selected": desk.rows(desk.review.selected), "kept": pins.keep, "dropped": pins.drop}
    masks = {name: np.isin(scene.rows, rows) for name, rows in marked.items()}
    return {"scene": scene.data["id"]} | {
        name: base64.b64encode(np.packbits(mask, bitorder="little").tobytes()).decode()
        for name, mask in masks.items()
    }
