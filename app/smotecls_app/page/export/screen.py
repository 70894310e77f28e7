"""Output options, the recipe, and the same run as code."""

import streamlit as st

from smotecls_app.page.common.download import file_name
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import bound, setting, show_error, show_text
from smotecls_app.page.dataspace.report import NOT_ANONYMOUS
from smotecls_app.page.export.downloads import refusal, show_augmented, show_recipe
from smotecls_app.page.export.snippets import command_line, portable, python_code

_FORMATS = {
    ".csv": "CSV",
    ".tsv": "TSV",
    ".xlsx": "Excel",
    ".parquet": "Parquet",
    ".csv.gz": "gzipped CSV",
    ".tsv.gz": "gzipped TSV",
}


def show_export(view: View) -> None:
    options, replay = st.columns([2, 3], gap="large")
    with options:
        _show_options(view)
    with replay:
        _show_replay(view)


def _show_options(view: View) -> None:
    state, recipe = view.state, view.recipe
    bound(
        state, st.selectbox, "File format", view.suffix, lambda suffix: state.change(format=suffix),
        options=list(_FORMATS), format_func=_FORMATS.get,
        disabled=bool(view.trained.prepared.table.excerpt),
    )  # fmt: skip
    if recipe.filters:
        setting(
            state,
            st.checkbox,
            "Keep filtered rows, but make no new rows from them",
            "keep_filtered",
        )
    setting(
        state, st.checkbox, "Add columns that say where each row came from", "provenance",
        help="Never train on them: they give the label away.",
    )  # fmt: skip
    refused = refusal(view)
    show_augmented(view, f"Download as {_FORMATS[view.suffix]}", "export", bool(refused))
    if refused:
        show_error(refused)
    st.caption(NOT_ANONYMOUS)
    prepared, suffix = view.trained.prepared, view.suffix
    written = state.memo("written", (prepared, suffix), lambda: prepared.writer.notes(suffix))
    for note in (*written, *prepared.notes(recipe)):
        show_text(note)


def _show_replay(view: View) -> None:
    state, source = view.state, view.trained.prepared.table.name
    recipe, output = file_name(state, "recipe", ".json"), file_name(state, "augmented", view.suffix)
    test = file_name(state, "test", view.suffix) if view.recipe.test_share else None
    if folder := bool(view.trained.prepared.table.excerpt):
        output = file_name(state, "augmented", "")
        st.caption("With the recipe beside the folder, this command works through all of it:")
    else:
        with st.container(width=160):
            show_recipe(view, "Save recipe", "recipe")
        st.caption("With the recipe, this command writes the same bytes as the download:")
    st.code(command_line(source, recipe, output, test), "bash", wrap_lines=True)
    if portable(source) != source:
        show_text(f"First rename the file to {portable(source)}: shells read its name differently.")
    st.caption("And so does this, in Python:")
    st.code(python_code(source, recipe, output, test, folder), "python", wrap_lines=True)
