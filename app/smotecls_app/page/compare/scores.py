"""The comparison: its verdicts, scores and curves, and the report."""

from typing import BinaryIO

import streamlit as st

from smotecls_app.page.common.charts import show_chart
from smotecls_app.page.common.download import download, file_name
from smotecls_app.page.common.view import View
from smotecls_app.page.common.widgets import remembered, show_error, show_text
from smotecls_app.page.compare.jobs import Analysis
from smotecls_core.evaluation.classifiers import installed_classifiers
from smotecls_core.evaluation.comparison import Comparison, cross_validate
from smotecls_core.evaluation.names import CLASSIFIERS, DEFAULT_METHODS, EXTRA_METHODS, METHODS
from smotecls_core.evaluation.recommendation import Recommendation
from smotecls_core.evaluation.study import describe_settings
from smotecls_core.evaluation.verdict import SUMMARY_NOTE, failures, summary, verdict
from smotecls_core.views.curves import curve_figures
from smotecls_core.views.report import render_report


def show_scores(view: View, advice: Recommendation | None) -> None:
    state, recipe = view.state, view.recipe
    with st.container(horizontal=True, vertical_alignment="bottom"):
        classifiers = remembered(
            state, st.multiselect, "Classifiers", installed_classifiers(),
            options=list(CLASSIFIERS), format_func=CLASSIFIERS.get, width=470,
        )  # fmt: skip
        extra = remembered(
            state, st.multiselect, "Also try", [],
            options=EXTRA_METHODS, format_func=METHODS.get, width=260,
        )  # fmt: skip
        repeats = remembered(
            state, st.selectbox, "Repeats", 1, options=[1] if recipe.time else [1, 2, 3, 5],
            width=100, help="Shuffle the rows into folds again, for a steadier result.",
        )  # fmt: skip
        analysis = Analysis(
            view, "compare",
            lambda study, progress: cross_validate(
                study.dataset, recipe, study.splits, [*DEFAULT_METHODS, *extra], classifiers,
                progress=progress,
            ).check(),
            (*classifiers, *extra), describe_settings(recipe), repeats,
        )  # fmt: skip
        analysis.button("Run the comparison")
    result = analysis.result()
    if result is None:
        return
    _show_comparison(view, result.value)

    def write(out: BinaryIO) -> None:
        report = render_report(view.run, result.value, result.produced_by, advice)
        out.write(report.encode(errors="replace"))

    with st.container(width=240):
        name = file_name(state, "report", ".html")
        download(state, "Download report", name, write, key="report", disabled=not analysis.current)
    if not analysis.current:
        st.caption("The report needs a comparison of the present settings.")


def _show_comparison(view: View, comparison: Comparison) -> None:
    verdicts = verdict(comparison.scores)
    for name, sentence in verdicts.items():
        show_text(f"{CLASSIFIERS[name]}: {sentence}", "verdict")
    for sentence in failures(comparison.scores):
        show_error(sentence)
    st.dataframe(summary(comparison.scores), hide_index=True, height="content")
    st.caption(SUMMARY_NOTE)

    classifier = remembered(
        view.state, st.selectbox, "Curves for", next(iter(verdicts)),
        options=list(verdicts), format_func=CLASSIFIERS.get, width=240,
    )  # fmt: skip
    figures = curve_figures(comparison, classifier, view.code)
    for column, (key, figure) in zip(st.columns(2), figures.items(), strict=True):
        with column:
            show_chart(figure, key, figure.layout.xaxis.title.text, figure.layout.yaxis.title.text)
    show_text(f"For the class {view.label}. Honest probabilities follow the diagonal.")
