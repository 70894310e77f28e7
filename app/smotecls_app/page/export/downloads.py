"""The tables to download, and why one cannot be."""

import numpy as np
import streamlit as st

from smotecls_app.page.common.download import download, file_name
from smotecls_app.page.common.view import View
from smotecls_core.errors import InputError
from smotecls_core.filtering.selection import MIN_PARENTS
from smotecls_core.tables.files.xlsx import check_fits_excel


def show_downloads(view: View, refused: bool) -> None:
    state, prepared, suffix = view.state, view.trained.prepared, view.suffix
    has_test = len(prepared.test_positions) > 0
    label = f"Download augmented {'training rows' if has_test else 'table'}"
    show_augmented(view, label, "augmented", refused)
    with st.container(horizontal=True, gap="xsmall", key="minor-downloads"):
        if view.recipe.filters or len(prepared.dropped_positions) or view.recipe.method == "ddhs":
            download(
                state, "Download removed rows", file_name(state, "removed", suffix),
                lambda out: prepared.write_rows(view.output().removed_positions, suffix, out),
                key="removed", disabled=refused,
            )  # fmt: skip
        if has_test:
            download(
                state, "Download test rows", file_name(state, "test", suffix),
                lambda out: prepared.write_rows(prepared.test_positions, suffix, out), key="test",
            )  # fmt: skip


def show_augmented(view: View, label: str, key: str, refused: bool) -> None:
    if view.trained.prepared.table.excerpt:  # the command writes the folder
        show_recipe(view, "Save recipe for the full run", key, primary=True, disabled=refused)
        return
    download(
        view.state, label, file_name(view.state, "augmented", view.suffix),
        lambda out: view.output().write(view.suffix, out, view.recipe.provenance),
        key=key, primary=True, disabled=refused,
    )  # fmt: skip


def show_recipe(view: View, label: str, key: str, **options: bool) -> None:
    download(
        view.state, label, file_name(view.state, "recipe", ".json"),
        lambda out: out.write(view.run.saved_recipe().to_json().encode()), key=key, **options,
    )  # fmt: skip


def refusal(view: View) -> str:
    """Why there is no augmented table with these settings, if so."""
    run, table = view.run, view.trained.prepared.table
    try:
        added = run.check()
    except InputError as error:
        return _too_few_parents(view) or str(error)
    try:
        if view.suffix == ".xlsx" and not table.excerpt:
            rows = int(run.selection.kept.sum()) + passed_through(view) + added
            check_fits_excel(rows, table.cells.shape[1] + 4 * view.recipe.provenance)
    except InputError as error:
        return str(error)
    return ""


def passed_through(view: View) -> int:
    """The output's rows that have no label, or lie outside a folder's sample."""
    prepared = view.trained.prepared
    if excerpt := prepared.table.excerpt:
        return excerpt.omitted + excerpt.unlabelled
    elsewhere = prepared.test_positions, prepared.barred_positions, prepared.dropped_positions
    return len(prepared.table.cells) - len(view.dataset) - sum(map(len, elsewhere))


def _too_few_parents(view: View) -> str:
    """In the page's words, and naming only what would help."""
    run = view.run
    left = np.bincount(run.dataset.codes[run.selection.trusted], minlength=len(run.dataset.classes))
    for code, inspection in view.inspections.items():
        label, size = run.dataset.classes[code], run.dataset.sizes[code]
        if left[code] >= min(MIN_PARENTS, size):
            continue
        shares = inspection.shares(view.recipe.shares(label))
        pools = zip(("τ1", "τ2"), inspection.pools, shares, strict=True)
        sliders = [name for name, pool, share in pools if pool.kept_count(share) < len(pool.rows)]
        remedy = (
            f"move {' or '.join(sliders)} to the right" if sliders else "drop fewer of its rows"
        )
        if sliders and code != view.code:
            remedy = f"choose that class above, and {remedy}"
        return (
            f"Class “{label}” keeps {left[code]} of its {size:,} rows, and needs at least "
            f"{MIN_PARENTS}. To download, {remedy}."
        )
    return ""
