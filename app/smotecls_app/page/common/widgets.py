"""Small pieces that every part of the page uses.

Streamlit's labels and messages render Markdown, so users' text goes through `show_text`,
`show_error`, select boxes or data frames, never through those.

Streamlit keeps the callbacks of vanished widgets until the tab closes. Where a widget's key changes
with the table, its callbacks may hold the `State`, but no `View` or data set.
"""

import logging
from collections.abc import Callable
from concurrent.futures import wait
from html import escape
from typing import Any

import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_core.errors import Cancelled, InputError

_POLL_SECONDS = 0.25


def show_text(text: str, style: str = "note") -> None:
    st.html(f'<p class="sc-{style}">{escape(text)}</p>')


def show_error(text: str) -> None:
    st.html(f'<p class="sc-error" role="alert">{escape(text)}</p>')


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table. Try fewer rows or columns."
    logging.getLogger("smotecls").error("Unexpected fault", exc_info=error)
    return (
        "Something went wrong inside smotecls. Try other settings, or reload the page; "
        "the terminal that started it has the details."
    )


def guarded(state: State, action: Callable[..., object], *args: Any) -> Callable[[], None]:
    """As `reported`, but it does nothing once another file or recipe has been opened."""
    widgets = state.widgets
    return reported(state, lambda: state.widgets == widgets and action(*args))


def reported(state: State, action: Callable[..., object], *args: Any) -> Callable[[], None]:
    """A widget callback whose complaint is shown on the page."""

    def callback() -> None:
        try:
            action(*args)
        except InputError as error:
            state.error = str(error)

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
    st.session_state[key] = value
    widget(
        label, key=key, on_change=guarded(state, lambda: apply(st.session_state[key])), **options
    )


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
    """Show a job's progress or its error. Returns its result once there is one."""
    job = state.jobs.get(name)
    if job is None:
        return None
    if not job.outcome.done():
        _show_progress(state, name)
        return None
    error = job.outcome.exception()
    if error is None:
        return job.outcome.result()
    del state.jobs[name]
    if not isinstance(error, Cancelled):
        show_error(explain(error))
    return None


@st.fragment(run_every=_POLL_SECONDS)
def _show_progress(state: State, name: str) -> None:
    job = state.jobs.get(name)
    if job is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.progress(min(job.done, 1.0), job.step)
            st.button("Cancel", key=f"cancel {name}", on_click=state.cancel, args=(name,))
    if job is None or wait([job.outcome], _POLL_SECONDS / 2).done:
        st.rerun()


def running(state: State, name: str) -> bool:
    return name in state.jobs and not state.jobs[name].outcome.done()
