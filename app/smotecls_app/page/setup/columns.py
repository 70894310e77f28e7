"""The feature columns: their roles, and those that leak the label."""

import pandas as pd
import streamlit as st

from smotecls_app.page.common.state import State
from smotecls_app.page.common.widgets import editable, guarded, show_text
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.tables.columns.features import infer_roles
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import legible


def show_roles(state: State, table: Table, prepared: Prepared | None) -> None:
    recipe, key = state.recipe, (table, state.recipe.target)
    cells = table.cells.drop(columns=recipe.target)
    if prepared:
        roles = prepared.dataset.features.roles
    else:
        roles = state.memo("roles", key, lambda: infer_roles(cells, table)) | recipe.roles
    names = list(cells.columns)
    listing = pd.DataFrame({"Column": names, "Role": [str(roles[name]) for name in names]})
    if not recipe.test_share:  # any row might be a test row
        first = state.memo("first", key, lambda: cells.head(3).apply(legible).fillna(""))
        listing["First values"] = [", ".join(values) for values in first.T.to_numpy()]

    show_text("Column roles. Double-click one to correct it.", "label")
    editable(
        state,
        f"roles {table.cells.columns.get_loc(recipe.target)}",
        listing,
        lambda row, _, role: _give_role(state, [names[row]], Role(role)),
        hide_index=True,
        height=min(318, 38 + 35 * len(listing)),
        disabled=["Column", "First values"],
        column_config={
            "Role": st.column_config.SelectboxColumn(
                options=[str(role) for role in Role],
                required=True,
                help="A carried column, such as an ID, is copied along but not learned from.",
            )
        },
    )


def _give_role(state: State, names: list[str], role: Role) -> None:
    state.change(roles=state.recipe.roles | dict.fromkeys(names, role))


def show_leaks(state: State, prepared: Prepared) -> None:
    for index, leak in enumerate(prepared.leaks):
        with st.container(horizontal=True, vertical_alignment="center"):
            show_text(leak.sentence, "warning")
            st.button(
                f"Carry {'them' if len(leak.columns) > 1 else 'it'} instead",
                key=f"leak {index}",
                on_click=guarded(state, _give_role, state, list(leak.columns), Role.CARRIED),
                help="A carried column stays in the file, but is not learned from.",
            )
