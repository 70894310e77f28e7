"""The rules between columns that new rows keep: those found, and the user's own."""

from functools import partial

import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_app.page.common.widgets import bound, guarded, remembered, show_error, show_text
from smotecls_core.errors import InputError
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.synthesis.links import Links
from smotecls_core.synthesis.rules.rule import Rule
from smotecls_core.tables.columns.roles import Role

_SHOWN_AT_FIRST = 8
_TO_LINK = "Columns to link"


def show_links(state: State, prepared: Prepared) -> None:
    recipe, features = state.recipe, prepared.dataset.features
    show_text("Linked columns", "label")
    try:
        links = Links.of(features, recipe.links, recipe.unlinks)
    except InputError as error:
        show_error(str(error))
        st.button("Clear the links", on_click=lambda: state.change(links=(), unlinks=()))
        return
    # A rule keeps its place when it is switched off.
    found = {rule.text: place for place, rule in enumerate(Links.of(features).rules)}
    rules = sorted(
        (*links.rules, *links.ignored),
        key=lambda rule: (not rule.asked, found.get(rule.text, len(found))),
    )
    if rules:
        show_text("Rules that every real row obeys. New rows keep the ticked ones.")
        with st.container(
            height=215 if len(rules) > 3 else "content", gap="xsmall", border=True, key="rules"
        ):
            _show_rules(state, rules, links)
    else:
        show_text("No rule between columns was found. You can tie columns together here.")

    learned = [name for name, role in features.roles.items() if role != Role.CARRIED]
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        names = remembered(
            state, st.multiselect, _TO_LINK, [], options=learned, placeholder=_TO_LINK,
            label_visibility="collapsed",
        )  # fmt: skip
        st.button("Link", disabled=len(names) < 2, on_click=guarded(state, _link, state, names))


def _show_rules(state: State, rules: list[Rule], links: Links) -> None:
    shown = len(rules) if state.choices.get("all rules") else _SHOWN_AT_FIRST
    ignored = {rule.text for rule in links.ignored}
    for number, rule in enumerate(rules[:shown], 1):
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            bound(
                state, st.checkbox, f"Keep rule {number}", rule.text not in ignored,
                partial(_keep, state, rule), label_visibility="collapsed",
            )  # fmt: skip
            show_text(rule.text)
    if len(rules) > shown:
        st.button(
            f"Show all {len(rules):,}",
            type="tertiary",
            on_click=state.choices.update,
            args=({"all rules": True},),
        )


def _keep(state: State, rule: Rule, keep: bool) -> None:
    recipe, names = state.recipe, set(rule.names)
    if rule.asked:
        state.change(links=[link for link in recipe.links if set(link) != names])
    elif keep:
        others = [one for one in recipe.unlinks if not (names <= set(one) or set(one) <= names)]
        state.change(unlinks=others)
    else:
        state.change(unlinks=(*recipe.unlinks, rule.names))


def _link(state: State, names: list[str]) -> None:
    others = [link for link in state.recipe.links if set(link) != set(names)]
    state.change(links=[names, *others])
    state.choices[_TO_LINK] = []
