"""How many minority rows keep their group and fate when a shortcut is switched off."""

from unittest.mock import patch

import pandas as pd

from benchmarks.data import as_dataset, generated
from benchmarks.report import show
from smotecls_core.filtering import evidence
from smotecls_core.numerics import neighbours
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.settings import Settings

ROWS = 50_000
EXACT = {
    "Exact neighbours, under paper": (neighbours, {"_EXACT_PAIRS": 10**15}),
    "Doubt models fitted on every common row": (
        evidence,
        {"_FEWEST_COMMON_ROWS": ROWS, "_MOST_RARE_ROWS": ROWS},
    ),
}


def run() -> None:
    dataset, rows = as_dataset(*generated(ROWS)), {}

    def outcome(method: str) -> pd.DataFrame:
        settings = Settings(method=method)
        learned = Filtered.learn(dataset, settings)
        fates = {"group": learned.inspections[1].groups, "kept": learned.select(settings).kept}
        return pd.DataFrame(fates)[dataset.codes == 1]

    for name, (module, limits) in EXACT.items():
        method = "paper" if module is neighbours else "guided"
        usual = outcome(method)
        with patch.multiple(module, **limits):
            rows[name] = (outcome(method) == usual).mean()
    show(f"Agreement at {ROWS:,} rows", pd.DataFrame(rows).T)
