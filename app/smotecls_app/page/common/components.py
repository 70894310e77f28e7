"""Mounts the browser-side modules in `static/`."""

from functools import cache
from typing import Any

import streamlit as st


@cache
def _component(name: str) -> Any:
    loader = f"""
        export default (component) => {{
            const module = import(new URL("smotecls/{name}.js", document.baseURI));
            module.then(({{ show }}) => show(component));
        }};
    """
    # Shadow DOM would break Plotly's layers.
    return st.components.v2.component(f"smotecls_{name}", js=loader, isolate_styles=False)


def mount(name: str, data: dict[str, Any], key: str | None = None, **callbacks: Any) -> Any:
    return _component(name)(key=key or name, data=data, **callbacks)
