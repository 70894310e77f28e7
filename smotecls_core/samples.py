"""Tables that need no download."""

import numpy as np
import pandas as pd


def simulation(seed: int = 0) -> tuple[pd.DataFrame, np.ndarray]:
    """The SMOTE-CLS paper's simulation, and each row's truth: common, large, small or noise.

    Two rare clusters lie in a uniform common class, 50 of whose rows are labelled rare.
    """
    rng = np.random.default_rng(seed)
    points = np.vstack(
        [
            rng.uniform(-1, 1, (1500, 2)),
            rng.normal((-0.3, 0), 0.1, (80, 2)),
            rng.normal((0.3, 0), 0.1, (20, 2)),
        ]
    )
    truth = np.repeat(["noise", "common", "large", "small"], [50, 1450, 80, 20])
    order = rng.permutation(len(truth))
    frame = pd.DataFrame(points[order].round(4), columns=["x", "y"])
    return frame.assign(label=np.where(truth[order] == "common", "common", "rare")), truth[order]


def breast_cancer() -> pd.DataFrame:
    """Breast Cancer Wisconsin (Wolberg, Street and Mangasarian), with a third of the malignant."""
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    frame = data.data.assign(diagnosis=data.target_names[data.target])
    malignant = frame["diagnosis"] == "malignant"
    return frame[~malignant | (malignant.cumsum() % 3 == 0)].reset_index(drop=True)
