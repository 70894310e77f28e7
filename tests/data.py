"""Tables for the tests."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset


def dataset_of(X, y):
    container = Container.of(X, y)
    return Dataset.of(container.features, container.labels)


def planted(rows=1500, rate=0.5, seed=0, **options):
    """Features, labels with some common rows relabelled as rare, and a mask of those."""
    options = {"n_informative": 5, "weights": [0.92], "class_sep": 1.5, **options}
    X, y = make_classification(rows, 12, flip_y=0, random_state=seed, **options)
    wrong = np.zeros(rows, dtype=bool)
    common = np.random.default_rng(seed).permutation(np.flatnonzero(y == 0))
    wrong[common[: int(rate * y.sum())]] = True
    return X, y | wrong, wrong


def patients(rows=600, seed=0):
    """A mixed table with an ID, a category, gaps and noisy labels."""
    X, y, _ = planted(rows, seed=seed, shuffle=False)
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "patient_id": [f"P{number:05}" for number in range(rows)],
            "age": (50 + 8 * X[:, 0]).round().astype(int),
            "outcome": np.where(y, "relapse", "well"),
            "ward": rng.choice(["north", "south", "east"], rows),
            **{f"marker {k}": X[:, k].round(3) for k in range(1, 5)},
        }
    )
    table.loc[rng.choice(rows, 12, replace=False), "marker 1"] = np.nan
    return table.iloc[rng.permutation(rows)].reset_index(drop=True)


def four_classes(seed=0):
    rng = np.random.default_rng(seed)
    sizes = {"big": 300, "mid": 90, "small": 40, "tiny": 4}
    X = np.vstack([rng.normal(2 * np.eye(4)[k], 1, (n, 4)) for k, n in enumerate(sizes.values())])
    return pd.DataFrame(X.round(3), columns=list("abcd")).assign(
        label=np.repeat(list(sizes), list(sizes.values()))
    )
