"""How the new rows differ from the real ones."""

from typing import Any

import pandas as pd
import streamlit as st

from smotecls_app.page.common.widgets import show_text
from smotecls_core.synthesis.report import Report

NOT_ANONYMOUS = "New rows are made of real rows' values. They are not anonymous."

_ROWS = 6


def show_report(report: Report) -> None:
    st.subheader("Report on the new rows", anchor=False)
    with st.container(gap="xsmall"):
        for line in report.lines():
            show_text(line)
    number = st.column_config.NumberColumn
    means = {"real": number("Real mean", format="%.4g"), "new": number("New mean", format="%.4g")}
    shares = {name: number(name.title(), format="percent") for name in ("real", "new", "kept")}
    shift = number("Shift", format="%+.2f", help="In the real rows' standard deviations.")
    tables: list[tuple[pd.DataFrame, dict[str, Any]]] = [
        (report.shifts, {"column": "Column that shifted", **means, "shift": shift}),
        (report.segments, {"segment": "Segment", **shares}),
        (report.rules, {"rule": "Rule between columns", **shares}),
    ]
    if tables := [(table, titles) for table, titles in tables if len(table)]:
        for column, (table, titles) in zip(st.columns(len(tables)), tables, strict=True):
            height = 38 + 35 * min(_ROWS, len(table))
            column.dataframe(
                table, hide_index=True, column_config=titles, height=height, placeholder=""
            )
    st.caption(NOT_ANONYMOUS)
