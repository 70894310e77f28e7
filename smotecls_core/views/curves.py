"""Precision-recall and calibration curves of one class's out-of-fold probabilities."""

from typing import TYPE_CHECKING

import numpy as np
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve

from smotecls_core.evaluation.comparison import Comparison
from smotecls_core.evaluation.names import METHODS, TUNED
from smotecls_core.views.style import COLOURS, GREY

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_POINTS = 300
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")


def curve_figures(comparison: Comparison, classifier: str, code: int) -> dict[str, "Figure"]:
    import plotly.graph_objects as go

    truth = comparison.codes == code
    # A tuned threshold changes no probability, so its curves are those of no resampling.
    drawn = {
        method: chances[:, code]
        for (method, name), chances in comparison.probabilities.items()
        if name == classifier and method != TUNED
    }
    figures = {}
    for key, curve, x_title, y_title in (
        ("precision-recall", _precision_recall, "Recall", "Precision"),
        ("calibration", _calibration, "Predicted probability", "Observed share"),
    ):
        figures[key] = go.Figure(layout={"xaxis_title": x_title, "yaxis_title": y_title})
        for index, (method, chances) in enumerate(drawn.items() if truth.any() else ()):
            x, y = curve(truth, chances)
            line = {"color": COLOURS[(index + 3) % 7], "dash": _DASHES[index % 5]}
            figures[key].add_scatter(x=x, y=y, name=METHODS[method], mode="lines", line=line)
    diagonal = {"color": GREY, "width": 1}
    figures["calibration"].add_shape(type="line", x0=0, y0=0, x1=1, y1=1, line=diagonal)
    return figures


def _precision_recall(truth: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    precision, recall, _ = precision_recall_curve(truth, chances)
    # The best precision at each recall; the curve's last point is a convention, not a result.
    _, best = np.unique(recall[-2::-1], return_index=True)
    best = best[:: 1 + len(best) // _POINTS]
    return recall[-2::-1][best], precision[-2::-1][best]


def _calibration(truth: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    observed, predicted = calibration_curve(truth, chances.clip(0, 1), n_bins=8)
    return predicted, observed
