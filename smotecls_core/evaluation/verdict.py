"""What a comparison says, as a table and in plain words."""

import numpy as np
import pandas as pd
from scipy import stats

from smotecls_core.evaluation.names import CLASSIFIERS, CURRENT, METHODS, METRICS, NONE

_NEGLIGIBLE = 0.005


def paired_gain(differences: np.ndarray) -> tuple[float, float]:
    """The mean of per-fold differences, and half the width of its 95% interval.

    Folds share training rows, so the variance has Nadeau and Bengio's correction.
    """
    folds = len(differences)
    variance = np.var(differences, ddof=1) * (1 / folds + 1 / (folds - 1))
    return float(np.mean(differences)), float(stats.t.ppf(0.975, folds - 1) * np.sqrt(variance))


def verdict(scores: pd.DataFrame) -> dict[str, str]:
    """For each classifier in the result of `compare`: did the current settings help?"""
    return {
        str(name): _judge(rows.pivot(index="fold", columns="method", values="auprc"))
        for name, rows in scores.groupby("classifier", sort=False)
    }


def _judge(auprc: pd.DataFrame) -> str:
    auprc = auprc.dropna(axis=1)
    if CURRENT not in auprc or NONE not in auprc:
        return "No verdict: it needs scores for your settings and for no resampling in every fold."
    gains = {name: paired_gain((auprc[CURRENT] - auprc[name]).to_numpy()) for name in auprc}
    gain, margin = gains[NONE]
    evidence = f"AUPRC changes by {gain:+.3f} ± {margin:.3f} against no resampling."
    better = [name for name, (g, m) in gains.items() if -g > max(m, _NEGLIGIBLE)]
    if NONE in better:
        return f"Better not to oversample. {evidence}"
    text = f"{'It helps' if gain > max(margin, _NEGLIGIBLE) else 'No clear gain'}. {evidence}"
    if better:
        best = min(better, key=lambda name: gains[name][0])
        text += f" Clearly better than your settings: {METHODS.get(best, best)}."
    return text


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    """A row per classifier and method, as text: mean ± standard deviation, or why it failed."""
    records = []
    by_classifier = pd.concat([rows for _, rows in scores.groupby("classifier", sort=False)])
    for (classifier, method), rows in by_classifier.groupby(["classifier", "method"], sort=False):
        errors = rows["error"].dropna()
        record = {"Classifier": CLASSIFIERS[str(classifier)], "Method": METHODS.get(method, method)}
        for metric, title in METRICS.items():
            spread = f"{rows[metric].mean():.3f} ± {rows[metric].std():.3f}"
            record[title] = "" if len(errors) else spread
        records.append({**record, "Failed because": errors.iloc[0] if len(errors) else ""})
    table = pd.DataFrame(records)
    return table if scores["error"].notna().any() else table.drop(columns="Failed because")
