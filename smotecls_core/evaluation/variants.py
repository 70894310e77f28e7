"""Several settings of one method on one fold: it learns once, and equal tables are fitted once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import joblib

from smotecls_core.evaluation.classifiers import Judge
from smotecls_core.evaluation.trials import Fold, Trial
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings


def try_variants(
    fold: Fold,
    variants: Mapping[str, Settings],
    classifiers: Sequence[Judge],
    skip_unchanged: bool = False,
) -> list[Trial]:
    """With `skip_unchanged`, a variant that removes and adds nothing has no trials."""
    # At ratio 0, a class too small for new rows fails only the variants that want some.
    first = next(iter(variants.values())).replace(ratio=0)
    learned = fold.made(partial(learn, fold.train, first))
    trials: list[Trial] = []
    seen: dict[str | None, list[Trial]] = {}
    for name, settings in variants.items():
        made = learned
        if not isinstance(learned, str):
            made = fold.made(partial(learned.resample, settings))
        if isinstance(made, str):
            trials += fold.trials(name, made, classifiers)
        elif len(made.removed) or len(made.new) or not skip_unchanged:
            table = joblib.hash((made.removed, made.new.matrix))
            if table not in seen:
                seen[table] = fold.trials(name, made, classifiers)
            trials += [replace(trial, method=name) for trial in seen[table]]
    return trials
