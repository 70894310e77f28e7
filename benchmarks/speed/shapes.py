"""The shapes of table that are timed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.data import generated, table

Rows = tuple[pd.DataFrame | np.ndarray, np.ndarray]


def _classes(rows: int, columns: int, weights: list[float]) -> tuple[np.ndarray, np.ndarray]:
    return make_classification(
        rows, columns, n_informative=10, n_classes=len(weights), weights=weights, random_state=1
    )


def _categories() -> Rows:
    """Of 2 to 2,000 levels."""
    X, y = _classes(50_000, 30, [0.95, 0.05])
    columns = {
        f"x{at}": pd.Series(pd.cut(X[:, at], int(levels), labels=False)).map("level {}".format)
        for at, levels in enumerate(np.geomspace(2, 2_000, 30))
    }
    return pd.DataFrame(columns), y


def shapes(folder: Path | None) -> dict[str, Callable[[], Rows]]:
    real = ("credit", "lending_club", "crashes", "satimage", "isolet")
    return {
        **{name: partial(table, name, folder) for name in real},
        **{f"{rows:,} × 30": partial(generated, rows) for rows in (5_000, 100_000, 1_000_000)},
        "200,000 × 30, 27% rare": partial(_classes, 200_000, 30, [0.73, 0.27]),
        "50,000 × 30 categories": _categories,
        "2,000 × 2,000": partial(_classes, 2_000, 2_000, [0.9, 0.1]),
        "20,000 × 30, 20 classes": partial(_classes, 20_000, 30, [0.24] + [0.04] * 19),
        "20,000 × 30, 200 classes": partial(_classes, 20_000, 30, [0.0249] + [0.0049] * 199),
    }
