"""The download buttons. A file is built when it is asked for."""

from collections.abc import Callable
from typing import Any, BinaryIO

import streamlit as st

from smotecls_app.page.common.download import download, file_name
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import show_error
from smotecls_core.errors import InputError
from smotecls_core.filtering.selection import check_parents
from smotecls_core.pipeline.learning import targets_of
from smotecls_core.pipeline.workflow import Output
from smotecls_core.synthesis.sizes import rows_to_add
from smotecls_core.tables.files.workbooks import check_fits_excel


def show_downloads(view: View) -> None:
    prepared, recipe, suffix = view.trained.prepared, view.recipe, view.state.suffix
    try:
        _check(view)
        blocked = False
    except InputError as error:
        show_error(str(error))
        blocked = True

    def output() -> Output:
        return Output(prepared, view.resampling())

    def button(label: str, part: str, write: Callable[[BinaryIO], None], **options: Any) -> None:
        download(view.state, label, file_name(view.state, part, suffix), write, key=part, **options)

    has_test = len(prepared.test_positions) > 0
    button(
        "Download augmented training rows" if has_test else "Download augmented table",
        "augmented",
        lambda out: output().write(suffix, out, recipe.provenance),
        primary=True,
        disabled=blocked,
    )
    with st.container(horizontal=True):
        if recipe.filters or recipe.method == "ddhs":
            button(
                "Download removed rows",
                "removed",
                lambda out: prepared.write_rows(output().removed_positions, suffix, out),
                disabled=blocked,
            )
        if has_test:
            button(
                "Download test rows",
                "test",
                lambda out: prepared.write_rows(prepared.test_positions, suffix, out),
            )


def _check(view: View) -> None:
    """Raise now what building the file would raise, since a download cannot show an error."""
    dataset, prepared = view.dataset, view.trained.prepared
    check_parents(dataset, view.selection)
    kept = view.selection.kept
    added = rows_to_add(dataset, targets_of(dataset, view.recipe), kept)
    rows = int(kept.sum() + (prepared.labels.codes < 0).sum()) + sum(added.values())
    if view.state.suffix == ".xlsx":
        check_fits_excel(rows, prepared.table.cells.shape[1] + 4 * view.recipe.provenance)
