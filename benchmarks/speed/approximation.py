"""How many minority rows keep their group and fate when a shortcut is switched off."""

from unittest.mock import patch

import pandas as pd

from benchmarks.data import generated
from benchmarks.report import show

ROWS = 100_000
EXACT = {
    "Exact neighbours": ("neighbours", {"_EXACT_PAIRS": 10**15}),
    "Exact KDE": ("density", {"_EXACT_PAIRS": 10**7}),
    "Every majority row fitted": (
        "confidence",
        {"_MIN_MAJORITY_ROWS": ROWS, "_MAX_TREE_ROWS": ROWS, "_MAX_KERNEL_ROWS": ROWS},
    ),
}


def run() -> None:
    from smotecls_core import LatentNoiseFilter

    X, y = generated(ROWS)

    def outcome() -> pd.DataFrame:
        sampler = LatentNoiseFilter(random_state=0)
        sampler.fit_resample(X, y)
        return sampler.inspection_.loc[y == 1, ["group", "kept"]]

    usual, rows = outcome(), {}
    for name, (module, limits) in EXACT.items():
        with patch.multiple(
            f"smotecls_core.{'filtering' if module == 'confidence' else 'numerics'}.{module}",
            **limits,
        ):
            rows[name] = (outcome() == usual).mean()
    show(f"Agreement at {ROWS:,} rows", pd.DataFrame(rows).T)
