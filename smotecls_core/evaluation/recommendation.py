"""Tries a few plans for one classifier, and says which serves an aim best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.evaluation.classifiers import Judge, check_classifiers
from smotecls_core.evaluation.comparison import on_folds, score_table
from smotecls_core.evaluation.gains import (
    Choosers,
    Estimate,
    at_picks,
    cannot_tell,
    picked_elsewhere,
)
from smotecls_core.evaluation.metrics import rare_classes
from smotecls_core.evaluation.names import AIMS, CLASSIFIERS, METRICS, NONE, Aim
from smotecls_core.evaluation.variants import try_variants
from smotecls_core.evaluation.verdict import summary
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split

_USUAL = {"keep_easy": "auto", "keep_hard": "auto", "keep_filtered": False, "focus": None}
_KEEP_ALL = {"keep_easy": 1.0, "keep_hard": 1.0}
PLANNED = ("ratio", *_USUAL)  # the settings that a plan decides

# Mildest first, since the first of equals is chosen.
_PLANS: dict[str, tuple[str, dict[str, Any]]] = {
    NONE: ("Leave your table as it is", {"ratio": 0.0, **_KEEP_ALL}),
    "cleaned": ("Clean only, and add no rows", {"ratio": 0.0}),
    "quarter": ("Fill up to ratio 0.25", {"ratio": 0.25}),
    "half": ("Fill up to ratio 0.5", {"ratio": 0.5}),
    "default": ("Fill up to ratio 1, the default", {"ratio": 1.0}),
    "unfiltered": ("Keep every row, and fill up to ratio 1", {"ratio": 1.0, **_KEEP_ALL}),
    "even": ("Fill up to ratio 1, at focus 0", {"ratio": 1.0, "focus": 0.0}),
    "sharp": ("Fill up to ratio 1, at focus 10", {"ratio": 1.0, "focus": 10.0}),
    "strict": ("Keep 60% under τ2, and fill up to ratio 1", {"ratio": 1.0, "keep_hard": 0.6}),
}
PLAN_TITLES = {name: title for name, (title, _) in _PLANS.items()}


def plans_for(settings: Settings) -> dict[str, dict[str, Any]]:
    """Each plan's changes to `settings`. A method without a filter has only its ratio."""
    if settings.filters:
        return {name: _USUAL | changes for name, (_, changes) in _PLANS.items()}
    return {
        name: {"ratio": _PLANS[name][1]["ratio"]} for name in (NONE, "quarter", "half", "default")
    }


@dataclass(frozen=True, eq=False)
class Recommendation:
    """`str()` of it says what to do, and what to expect."""

    plan: str
    changes: dict[str, Any]  # to the settings or the recipe
    gain: Estimate  # in the aim's metric, against no resampling, on folds that did not choose
    evidence: str
    scores: pd.DataFrame  # of every plan, which is in the column "method"
    held_out: pd.DataFrame  # for each fold, its row for the plan that the other folds chose

    @property
    def parameters(self) -> dict[str, Any]:
        """The plan as keyword arguments of the sampler."""
        return {"sampling_strategy" if k == "ratio" else k: v for k, v in self.changes.items()}

    def table(self) -> pd.DataFrame:
        """A row per plan, as text."""
        rows = summary(self.scores, PLAN_TITLES)
        return rows.drop(columns="Classifier").rename(columns={"Method": "Plan"})

    def __str__(self) -> str:
        return f"{PLAN_TITLES[self.plan]}. {self.evidence}"


def try_plans(
    dataset: Dataset,
    settings: Settings,
    splits: Sequence[Split],
    classifier: Judge,
    *,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Every plan's scores in every fold. They serve all aims."""
    check_classifiers([classifier])
    variants = {name: settings.replace(**changes) for name, changes in plans_for(settings).items()}
    step = partial(try_variants, variants=variants, classifiers=[classifier])
    rare = rare_classes(dataset.sizes)
    by_fold = on_folds(dataset, splits, [step], rare, settings.seed, n_jobs, scheduler, progress)
    return score_table(dataset, splits, by_fold, rare)


def choose_plan(
    scores: pd.DataFrame, settings: Settings, aim_name: str, choosers: Choosers
) -> Recommendation:
    """From the result of `try_plans`."""
    aim = AIMS[aim_name]
    values = scores.pivot(index="fold", columns="method", values=aim.metric)
    values, reasons = values[scores["method"].unique()].dropna(axis=1), scores["error"].dropna()
    if NONE not in values or ("default" not in values and values.shape[1] <= 2):
        why = reasons.iloc[0] if len(reasons) else "This classifier gives no probabilities."
        raise InputError(f"Nothing can be recommended. {why}")
    if len(choosers) < 2:
        raise InputError(
            "These folds cannot check a choice. Use at least 3, whose test rows do not overlap."
        )
    changes = values.sub(values[NONE], axis=0)
    picks = picked_elsewhere(changes, partial(_best, aim), choosers)
    gain = Estimate.of(at_picks(changes, picks), scores)
    # The check overrules a plan only where it can tell. Were the sign of a noisy gain to decide,
    # these folds would have a part in the choice, and only the lucky gains would be advised.
    pays = aim.sign * gain.mean > 0
    plan = _best(aim, changes) if pays or gain.finding(aim) == "unknown" else NONE

    judge = str(scores["classifier"].iloc[0])
    judge = CLASSIFIERS.get(judge, judge)
    if (picks == NONE).all():
        findings = {Estimate.of(changes[name], scores).finding(aim) for name in changes}
        finding = "unknown" if "unknown" in findings else "none"
        detail = f"With {judge}, no plan gave a better {METRICS[aim.metric]}."
    else:
        finding = gain.finding(aim)
        detail = (
            f"With {judge} and the plan that looks best, {gain.change(aim)} against no "
            "resampling, on folds that had no part in choosing it."
        )
    if finding == "unknown":
        guess = "." if pays else ", and leaving the table as it is may do as well."
        opening = cannot_tell(scores) + f" This is a best guess{guess}" * (plan != NONE)
    elif plan == NONE:
        opening = "No gain."
    else:
        opening = "It helps." if finding == "gain" else "Any gain is small."
    if plan != NONE and aim.metric in ("f1", "recall"):
        detail += " A lower decision threshold may do as much with no new rows."
    held_out = scores[scores["method"] == scores["fold"].map(picks)].sort_values("fold")
    evidence = f"{opening} {detail}"
    return Recommendation(plan, plans_for(settings)[plan], gain, evidence, scores, held_out)


def _best(aim: Aim, changes: pd.DataFrame) -> str:
    gains = aim.sign * changes.mean()
    return gains.idxmax() if gains.max() > aim.negligible / 2 else NONE
