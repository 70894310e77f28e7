"""Estimates from folds. Everywhere, ± is half the width of a 95% interval."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from smotecls_core.evaluation.names import METRICS, Aim
from smotecls_core.tables.datasets.splits import Split

PLUS_MINUS = "± is half the width of a 95% interval."

_WORTH_HAVING = 6  # times the negligible gain
_PLENTY = 100  # of rare rows in a test fold

Choosers = dict[int, np.ndarray]  # folds count from 1
Finding = Literal["gain", "loss", "none", "unknown"]


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float

    @classmethod
    def of(cls, values: pd.Series, scores: pd.DataFrame) -> "Estimate":
        """From a value per fold of `scores`.

        Folds share training rows, so the variance has Nadeau and Bengio's correction.
        """
        folds = len(values)
        if folds < 2:
            return cls(float(values.mean()), np.inf)
        overlap = 1 / (folds - 1)
        if "test_rows" in scores:
            overlap = scores["test_rows"].sum() / scores["train_rows"].sum()
        variance = values.var(skipna=False) * (1 / folds + overlap)
        margin = stdtrit(folds - 1, 0.975) * np.sqrt(variance)
        return cls(float(values.mean(skipna=False)), float(margin))

    def finding(self, aim: Aim) -> Finding:
        """What this change in the aim's metric shows."""
        gain = aim.sign * self.mean
        if abs(gain) > max(self.margin, aim.negligible):
            return "gain" if gain > 0 else "loss"
        return "unknown" if gain + self.margin > _WORTH_HAVING * aim.negligible else "none"

    def change(self, aim: Aim) -> str:
        digits = 3 if aim.negligible >= 0.001 else 4
        mean = round(self.mean, digits) + 0.0  # never "-0.000"
        lower = " (lower is better)" * (aim.sign < 0)
        return (
            f"{METRICS[aim.metric]} changes by {mean:+.{digits}f} ± {self.margin:.{digits}f}{lower}"
        )


def cannot_tell(scores: pd.DataFrame) -> str:
    plenty = "rare_test_rows" in scores and scores["rare_test_rows"].mean() >= _PLENTY
    return f"Cannot tell: {'the folds disagree' if plenty else 'too few rare rows'}."


def choosers_of(splits: Sequence[Split]) -> Choosers:
    """For each fold, those that may choose a setting for it: none that tests any of its rows.

    Where folds move forward in time, only the earlier ones may.
    """
    tested = np.zeros((len(splits), 1 + max(side.max() for s in splits for side in s)), bool)
    for mask, (_, test) in zip(tested, splits, strict=True):
        mask[test] = True
    forward = not any(tested[at + 1 :, train].any() for at, (train, _) in enumerate(splits))
    choosers = {}
    for at, (_, test) in enumerate(splits):
        apart = ~tested[: at if forward else None, test].any(axis=1)
        if apart.any():
            choosers[at + 1] = np.flatnonzero(apart) + 1
    return choosers


def picked_elsewhere(
    gains: pd.DataFrame, pick: Callable[[pd.DataFrame], Hashable], choosers: Choosers
) -> pd.Series:
    """For each fold (a row of `gains`) that has choosers, the column that `pick` takes on them."""
    return pd.Series({fold: pick(gains.loc[by]) for fold, by in choosers.items()}, dtype=object)


def at_picks(values: pd.DataFrame, picks: pd.Series) -> pd.Series:
    return pd.Series({fold: values.loc[fold][pick] for fold, pick in picks.items()}, dtype=float)
