"""Small pieces that every part of the page uses.

Streamlit's labels and messages render Markdown, so users' text goes through `show_text`,
`show_error`, select boxes or data frames, never through those.

Streamlit keeps the callbacks of vanished widgets until the tab closes. Where a widget's key changes
with the table, its callbacks may hold the `State`, but no `View` or data set.
"""

from collections.abc import Callable
from html import escape
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from smotecls_app.page.common.components import mount
from smotecls_app.page.common.state import State
from smotecls_app.private import take_upload
from smotecls_core.errors import InputError

ANYWHERE = "window"  # a complaint with no place of its own floats over the page
_POLL_SECONDS = 0.3


def show_text(text: str, style: str = "note") -> None:
    st.html(f'<p class="sc-{style}">{escape(text)}</p>')


def show_error(text: str) -> None:
    st.html(f'<p class="sc-error" role="alert">{escape(text)}</p>')


def show_complaint(state: State, place: str) -> None:
    if complaint := state.complaints.pop(place, None):
        with st.container(gap=None):
            show_error(complaint)
            reveal(place, uuid4().hex)


def reveal(place: str, occasion: str) -> None:
    """What was just drawn may lie past the window's edge."""
    mount("reveal", {"id": occasion}, f"reveal {place}")


def guarded(
    state: State, action: Callable[..., object], *args: Any, place: str = ANYWHERE
) -> Callable[[], None]:
    """A widget callback that does nothing once another file or recipe has been opened.

    Its `InputError` is shown where `show_complaint` is called for that `place`.
    """
    widgets = state.widgets

    def callback() -> None:
        with state.visit.changing:
            try:
                if state.widgets == widgets:
                    action(*args)
            except InputError as error:
                state.complaints[place] = str(error)

    return callback


def bound(
    state: State,
    widget: Callable[..., Any],
    label: str,
    value: Any,
    apply: Callable[[Any], object],
    /,
    **options: Any,
) -> None:
    """A widget that shows `value` and hands changes to `apply`, with no state of its own."""
    key = f"{label} {state.widgets}"

    def changed() -> None:
        nonlocal value
        # Streamlit also calls back, with the same value, after the widget has left the page.
        if (new := st.session_state[key]) != value:
            value = new
            apply(new)

    st.session_state[key] = value
    widget(label, key=key, on_change=guarded(state, changed, place=label), **options)
    show_complaint(state, label)


def editable(
    state: State,
    name: str,
    frame: pd.DataFrame,
    apply: Callable[[int, str, Any], object],
    **options: Any,
) -> None:
    """As `bound`, for a table: `apply` gets the row, column and value of each edit."""
    serial = f"{name} serial"

    def key() -> str:
        return f"{name} {state.widgets} {st.session_state.get(serial, 0)}"

    def unapplied() -> list[tuple[int, str, Any]]:
        edits = st.session_state.get(key(), {}).get("edited_rows", {})
        return [
            (int(row), column, value)
            for row, cells in edits.items()
            for column, value in cells.items()
            if int(row) >= len(frame) or frame[column].iloc[int(row)] != value
        ]

    def changed() -> None:
        for edit in unapplied():
            apply(*edit)

    # The grid keeps its edits, and its place, until its key changes. Refused edits must go.
    if unapplied():
        st.session_state[serial] = st.session_state.get(serial, 0) + 1
    st.data_editor(frame, key=key(), on_change=guarded(state, changed, place=name), **options)
    show_complaint(state, name)


def uploader(
    state: State, label: str, key: str, receive: Callable[[bytes, str], object], **options: Any
) -> None:
    """Hands each file's bytes and name to `receive`, and is then empty again."""
    serial = st.session_state.get(f"{key} serial", 0)

    def arrived() -> None:
        is_current = st.session_state.get(f"{key} serial", 0) == serial
        if is_current and (upload := st.session_state[f"{key} {serial}"]):
            with state.visit.changing:
                st.session_state[f"{key} serial"] = serial + 1
                guarded(state, receive, take_upload(upload), upload.name, place=key)()

    with st.container(key=key):
        st.file_uploader(label, key=f"{key} {serial}", on_change=arrived, **options)
        show_complaint(state, key)


def remembered(
    state: State, widget: Callable[..., Any], label: str, default: Any, /, **options: Any
) -> Any:
    """A widget whose choice survives other tabs and reloads, while it is among the `options`."""
    value = state.choices.get(label, default)
    if "options" in options:
        offered = list(options["options"])
        if isinstance(value, list):
            value = [item for item in value if item in offered]
        elif value is not None and value not in offered:
            value = default
    bound(state, widget, label, value, lambda new: state.choices.update({label: new}), **options)
    return value


def setting(
    state: State, widget: Callable[..., Any], label: str, name: str, **options: Any
) -> None:
    """A widget for one field of the recipe, or of its model settings."""

    def apply(value: Any) -> None:
        if in_model:
            state.change(model=state.recipe.model.replace(**{name: value}))
        else:
            state.change(**{name: value})

    in_model = hasattr(state.recipe.model, name)
    value = getattr(state.recipe.model if in_model else state.recipe, name)
    bound(state, widget, label, value, apply, **options)


def choice(state: State, label: str, name: str, titles: dict[Any, str], **options: Any) -> None:
    setting(
        state, st.selectbox, label, name, options=list(titles), format_func=titles.get, **options
    )


def follow(state: State, name: str) -> Any:
    """Show a job's progress, or why it stopped. Returns its result once there is one."""
    job = state.jobs.get(name)
    if job is None:
        return None
    if job.cancelled:
        show_text(job.cancelled)
    elif not job.outcome.done():
        with st.container(gap=None):
            _show_progress(state, name)
            reveal(name, str(id(job)))
    elif error := job.outcome.exception():
        show_error(str(error))
    else:
        return job.outcome.result()
    return None


@st.fragment(run_every=_POLL_SECONDS)
def _show_progress(state: State, name: str) -> None:
    if not running(state, name):
        st.rerun()
    job = state.jobs[name]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.done, 1.0), job.step)
        st.button("Cancel", key=f"cancel {name}", on_click=state.cancel, args=(name,))


def running(state: State, name: str) -> bool:
    job = state.jobs.get(name)
    return job is not None and not job.cancelled and not job.outcome.done()
