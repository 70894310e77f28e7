"""A table with wrong labels planted in both classes."""

import numpy as np
import pandas as pd


def loans(rows=600, seed=0):
    """The table, and its true labels. Only `debt` and `job` bear on them."""
    rng = np.random.default_rng(seed)
    default = rng.random(rows) < 0.15
    truth = pd.Series(np.where(default, "default", "repaid"))
    table = pd.DataFrame(
        {
            "loan_id": [f"L{number:04}" for number in range(rows)],
            "noise 1": rng.normal(size=rows).round(2),
            "noise 2": rng.normal(size=rows).round(2),
            "debt": rng.normal(20 + 25 * default, 4).round(1),
            "job": np.where(rng.random(rows) < 0.1 + 0.7 * default, "casual", "steady"),
            "status": truth,
        }
    )
    table.loc[np.flatnonzero(default)[:6], "status"] = "repaid"
    table.loc[np.flatnonzero(~default)[:6], "status"] = "default"
    return table, truth
