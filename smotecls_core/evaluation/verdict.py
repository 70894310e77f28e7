"""What a comparison says, as a table and in plain words."""

from collections.abc import Mapping

import pandas as pd

from smotecls_core.evaluation.gains import PLUS_MINUS, Estimate, cannot_tell
from smotecls_core.evaluation.names import AIMS, CLASSIFIERS, CURRENT, METHODS, METRICS, NONE

SUMMARY_NOTE = (
    f"Means over folds; {PLUS_MINUS} Lower is better for Brier, higher for the rest. "
    "In brackets: the rare class's probability from which to predict it."
)

_RANKING = AIMS["ranking"]
_OPENINGS = {"gain": "It helps.", "loss": "Better not to oversample.", "none": "No gain."}


def verdict(scores: pd.DataFrame) -> dict[str, str]:
    """For each classifier in the result of `compare`: did the current settings help?"""
    return {str(name): _judge(rows) for name, rows in scores.groupby("classifier", sort=False)}


def _judge(scores: pd.DataFrame) -> str:
    auprc = scores.pivot(index="fold", columns="method", values="auprc").dropna(axis=1)
    if CURRENT not in auprc or NONE not in auprc:
        return "No verdict: it needs scores for your settings and for no resampling in every fold."
    gains = {name: Estimate.of(auprc[CURRENT] - auprc[name], scores) for name in auprc}
    opening = _OPENINGS.get(gains[NONE].finding(_RANKING)) or cannot_tell(scores)
    text = f"{opening} {gains[NONE].change(_RANKING)} against no resampling."
    better = [name for name, gain in gains.items() if gain.finding(_RANKING) == "loss"]
    if better and NONE not in better:
        best = min(better, key=lambda name: gains[name].mean)
        text += f" Clearly better than your settings: {METHODS.get(best, best)}."
    return text


def summary(scores: pd.DataFrame, titles: Mapping[str, str] = METHODS) -> pd.DataFrame:
    """A row per classifier and method that has scores in every fold, as text."""
    records = []
    for classifier, own in scores.groupby("classifier", sort=False):
        for method, rows in own.groupby("method", sort=False):
            if rows["error"].isna().all():
                record = {"Classifier": _title(classifier), "Method": titles.get(method, method)}
                if rows["threshold"].notna().any():
                    record["Method"] += f" ({rows['threshold'].median():.2g})"
                for metric, title in METRICS.items():
                    found = Estimate.of(rows[metric], rows)
                    spread = f"{found.mean:.3f} ± {found.margin:.3f}"
                    record[title] = "" if pd.isna(found.mean) else spread
                records.append(record)
    return pd.DataFrame(records, columns=["Classifier", "Method", *METRICS.values()])


def failures(scores: pd.DataFrame, titles: Mapping[str, str] = METHODS) -> list[str]:
    """A sentence for each reason why rows are missing from the summary."""
    failed = scores.dropna(subset="error").drop_duplicates(["method", "classifier"])
    sentences = []
    for reason, rows in failed.groupby("error", sort=False):
        what = ", ".join(titles.get(name, name) for name in rows["method"].unique())
        if rows["classifier"].nunique() < scores["classifier"].nunique():
            what += f" with {', '.join(map(_title, rows['classifier'].unique()))}"
        sentences.append(f"No scores for {what}. {reason}")
    return sentences


def _title(classifier: object) -> str:
    return CLASSIFIERS.get(str(classifier), str(classifier))
