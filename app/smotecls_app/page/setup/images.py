"""For tables whose rows are images."""

import math
import re

import numpy as np
import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_app.page.common.widgets import bound, guarded
from smotecls_core.errors import InputError
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import Role

_SMALLEST_SIDE = 8
_ROWS_LOOKED_AT = 200


def show_image_shape(state: State, features: Features) -> None:
    def apply(shape: tuple[int, ...] | None) -> None:
        state.change(image_shape=shape)

    shape = state.recipe.image_shape
    if shape is None and (likely := likely_shape(features)):
        st.button(
            f"These look like pixels: use {_spelled(likely)}",
            on_click=guarded(state, apply, likely),
        )
    bound(
        state, st.text_input, "Image shape", _spelled(shape or ()),
        lambda text: apply(read_shape(text)), placeholder="Not images",
        help="Height × width, and then channels if there are several, when each row holds the "
        "pixels of one image.",
    )  # fmt: skip


def read_shape(text: str) -> tuple[int, ...] | None:
    if not text.strip():
        return None
    sides = re.split(r"\s*(?:[x×*,]|by|\s)\s*", text.strip("()[] ").lower())
    if len(sides) not in (2, 3) or not all(side.isdecimal() for side in sides):
        raise InputError("Give the image's height and width, such as 28 × 28.")
    return tuple(map(int, sides))


def likely_shape(features: Features) -> tuple[int, ...] | None:
    """A square in grey or in colour, if all columns are numbers in the range of pixels."""
    schema = features.schema
    pixels = schema.learned
    values = features.matrix[:_ROWS_LOOKED_AT, pixels]
    if len(schema.positions(Role.CATEGORY, Role.DATE)) or not np.all(
        (values >= -1) & (values < 256)
    ):
        return None
    for channels in ((), (3,)):
        side = math.isqrt(len(pixels) // math.prod(channels))
        if side >= _SMALLEST_SIDE and math.prod(shape := (side, side, *channels)) == len(pixels):
            return shape
    return None


def _spelled(shape: tuple[int, ...]) -> str:
    return " × ".join(map(str, shape))
