"""Output options, the recipe, and the same run as code."""

import streamlit as st

from smotecls_app.page.common.download import download, file_name
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import bound, choice, setting, show_text
from smotecls_app.page.export.snippets import command_line, python_code

_FORMATS = {".csv": "CSV", ".tsv": "TSV", ".xlsx": "Excel", ".parquet": "Parquet"}
_OVERSAMPLERS = {"smote": "SMOTE", "borderline": "Borderline-SMOTE", "adasyn": "ADASYN"}


def show_export(view: View) -> None:
    state, recipe, prepared = view.state, view.recipe, view.trained.prepared
    options, replay = st.columns([2, 3], gap="large")
    with options:
        bound(
            state, st.selectbox, "File format", state.suffix,
            lambda suffix: setattr(state, "suffix", suffix),
            options=list(_FORMATS), format_func=_FORMATS.get,
        )  # fmt: skip
        if recipe.filters:
            choice(state, "Oversampler", "oversampler", _OVERSAMPLERS)
            if (recipe.method, recipe.oversampler) == ("guided", "smote"):
                bound(
                    state, st.checkbox, "Prefer the surest rows as parents", recipe.focus != 0,
                    lambda on: state.change(focus=None if on else 0),
                    help="This usually ranks better. Without it, new rows spread like real ones.",
                )  # fmt: skip
            setting(
                state, st.checkbox, "Keep filtered rows, but make no new rows from them",
                "keep_filtered",
            )  # fmt: skip
        setting(
            state, st.checkbox, "Add columns that say where each row came from", "provenance",
            help="Never train on them: they give the label away.",
        )  # fmt: skip
        for note in prepared.notes(recipe):
            show_text(note)

    with replay:
        assert state.table is not None
        recipe_name = file_name(state, "recipe", ".json")
        download(
            state,
            "Save recipe",
            recipe_name,
            lambda out: out.write(recipe.to_json().encode()),
            key="recipe",
        )
        st.caption("With the recipe, this command writes the same bytes as the download:")
        output_name = file_name(state, "augmented", state.suffix)
        st.code(command_line(state.table.name, recipe_name, output_name), "bash", wrap_lines=True)
        st.caption(
            "The same settings in Python. A sampler takes no pins and sets no test rows aside."
        )
        st.code(python_code(state.table.name, recipe), "python")
