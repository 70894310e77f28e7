"""One HTML file that works offline: the table, what was done to it, and the evidence."""

import platform
from collections.abc import Sequence
from importlib import metadata, resources
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.evaluation.comparison import Comparison
from smotecls_core.evaluation.names import CLASSIFIERS
from smotecls_core.evaluation.recommendation import Recommendation
from smotecls_core.evaluation.verdict import SUMMARY_NOTE, failures, summary, verdict
from smotecls_core.pipeline import notes
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.run import Run
from smotecls_core.synthesis.sizes import smaller_classes
from smotecls_core.tables.text import legible
from smotecls_core.views.curves import curve_figures
from smotecls_core.views.figure import latent_figure

_MOST_ROWS, _MOST_COLUMNS, _MOST_PLOTS = 200, 30, 6
_LIBRARIES = (
    "smotecls", "numpy", "pandas", "scikit-learn", "imbalanced-learn", "xgboost", "xgboost-cpu",
    "torch",
)  # fmt: skip


def render_report(
    run: Run,
    comparison: Comparison,
    produced_by: str,
    recommendation: Recommendation | None = None,
) -> str:
    """`produced_by` names the folds and settings behind the comparison."""
    from jinja2 import Environment, StrictUndefined
    from plotly.offline import get_plotlyjs

    prepared, output = run.prepared, run.output()
    table, scores = prepared.table, comparison.scores
    rarest = (smaller_classes(prepared.dataset.sizes) or [1])[0]
    rows = summary(scores)
    results = [
        {
            "title": CLASSIFIERS[name],
            "verdict": sentence,
            "scores": rows[rows["Classifier"] == CLASSIFIERS[name]].drop(columns="Classifier"),
            "curves": [_drawn(f, 380) for f in curve_figures(comparison, name, rarest).values()],
        }
        for name, sentence in verdict(scores).items()
    ]
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(template).render(
        table=table,
        target=prepared.target,
        leaks=[leak.sentence for leak in prepared.leaks],
        table_notes=[*notes.reading_notes(prepared), *notes.role_notes(prepared)],
        split_notes=notes.split_notes(prepared),
        counts=output.counts().map("{:,}".format).reset_index(),
        change_notes=run.learned.notes(run.recipe),
        decision_notes=prepared.fit_notes(run.recipe),
        decisions=_decisions(run),
        removed=_rows(run, output.removed_positions),
        removed_count=len(output.removed_positions),
        most_rows=_MOST_ROWS,
        plots=_latent_plots(run),
        produced_by=produced_by,
        summary_note=SUMMARY_NOTE,
        rarest=prepared.dataset.classes[rarest],
        results=results,
        failures=failures(scores),
        recommendation=recommendation,
        recipe=run.saved_recipe().to_json(),
        versions=_versions(),
        plotly=get_plotlyjs(),
    )


def _latent_plots(run: Run) -> dict[str, str]:
    if not isinstance(run.learned, Filtered):
        return {}
    dataset, plots = run.prepared.dataset, {}
    for code, inspection in list(run.learned.inspections.items())[:_MOST_PLOTS]:
        label = dataset.classes[code]
        shares = inspection.shares(run.recipe.shares(label))
        kept = run.selection.trusted | (dataset.codes != code)
        plots[label] = _drawn(latent_figure(inspection, shares, kept, dataset.positions + 1), 600)
    return plots


def _drawn(figure: Any, height: int) -> str:
    figure.update_layout(
        template="plotly_white",
        margin={"l": 10, "r": 10, "t": 10, "b": 10},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        modebar={"orientation": "v"},
        height=height,
    )
    config = {"displaylogo": False, "showSendToCloud": False}
    return figure.to_html(config, include_plotlyjs=False, full_html=False, default_height=height)


def _decisions(run: Run) -> pd.DataFrame:
    standing = sorted(run.prepared.ledger.standing(run.recipe.decisions).items())
    words = [one.action if one.label is None else f"relabel as {one.label}" for _, one in standing]
    return _rows(run, np.array([at for at, _ in standing], dtype=np.intp), words)


def _rows(run: Run, positions: np.ndarray, decisions: Sequence[str] = ()) -> pd.DataFrame:
    """The first of these rows, with their numbers and the file's own cells."""
    cells = run.prepared.table.cells.iloc[positions[:_MOST_ROWS], :_MOST_COLUMNS]
    rows = pd.DataFrame({name: legible(column).fillna("") for name, column in cells.items()})
    if decisions:
        rows.insert(0, "Decision", decisions[:_MOST_ROWS], allow_duplicates=True)
    rows.insert(0, "Row", positions[:_MOST_ROWS] + 1, allow_duplicates=True)
    return rows


def _versions() -> str:
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in _LIBRARIES}
    versions = [f"{name} {one.version}" for name, one in found.items() if one]
    return ", ".join([*versions, f"Python {platform.python_version()}"])
