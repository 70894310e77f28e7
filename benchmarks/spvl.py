"""SPVL beside an MLP with other oversamplers, and the ablation of its paper's Table 3.

    python -m benchmarks.spvl --data DIR

Each fit is saved as it ends, so a stopped run goes on where it was. docs/spvl.md describes DIR.
"""

import argparse
import time
import warnings
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, BorderlineSMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from benchmarks.report import Record, resumable, show
from smotecls_core import SPVLClassifier
from smotecls_core.samplers.generative import GAMO, DeepSMOTE

SETS = ("german", "australian", "secom_207", "wafer", "mnist", "fashion_mnist")
IMAGE_SHAPES = {"mnist": (28, 28), "fashion_mnist": (28, 28)}
ABLATED_SETS = ("wafer", "mnist")

BEFORE_MLP = {
    "MLP": None,
    "Random + MLP": RandomOverSampler,
    "SMOTE + MLP": SMOTE,
    "Borderline + MLP": BorderlineSMOTE,
    "GAMO + MLP": GAMO,
    "DeepSMOTE + MLP": DeepSMOTE,
}
LATENT = {
    "SPVL, none": "none",
    "SPVL, random": "random",
    "SPVL, SMOTE": "smote",
    "SPVL, ADASYN": "adasyn",
    "SPVL, Borderline": "borderline",
    "SPVL": "mspo",
}

# ACSA/GM from Solomon et al., CIKM 2022: its Table 2 for SETS, and Table 3 for ABLATED_SETS.
PUBLISHED = {
    "MLP": "65.4/64.5 84.8/84.5 53.2/30.6 97.0/97.0 88.0/87.3 81.3/77.5",
    "Random + MLP": "65.3/64.9 86.2/86.2 62.6/60.1 97.5/97.4 88.3/87.0 80.4/77.7",
    "SMOTE + MLP": "68.4/68.3 87.4/87.4 57.7/48.1 97.4/97.3 89.0/87.9 80.9/79.3",
    "Borderline + MLP": "66.9/66.9 87.1/87.1 60.5/57.6 97.3/97.2 88.7/88.0 80.3/77.9",
    "GAMO + MLP": "70.1/69.8 87.6/87.6 61.6/59.0 98.6/98.6 88.9/87.9 80.5/78.6",
    "DeepSMOTE + MLP": "73.7/73.6 87.7/87.7 64.3/64.2 98.2/98.2 89.1/88.2 80.2/76.9",
    "SPVL": "75.3/75.3 90.3/90.5 68.1/67.9 99.1/99.1 89.9/89.5 82.6/80.6",
}
PUBLISHED_ABLATION = {
    "SPVL, none": "93.9/93.8 85.5/84.1",
    "SPVL, random": "96.6/96.6 86.6/85.3",
    "SPVL, SMOTE": "96.1/96.0 88.3/87.5",
    "SPVL, ADASYN": "96.1/96.0 86.1/85.2",
    "SPVL, Borderline": "94.7/94.6 86.6/85.5",
    "SPVL": "99.1/99.1 89.8/89.1",
}


def model_for(method: str, name: str, seed: int) -> Any:
    shape = IMAGE_SHAPES.get(name)
    if method in LATENT:
        return SPVLClassifier(
            image_shape=shape, latent_oversampler=LATENT[method], random_state=seed
        )
    scaler = FunctionTransformer(lambda pixels: pixels / 255) if shape else StandardScaler()
    sampler = BEFORE_MLP[method]
    return make_pipeline(
        FunctionTransformer(lambda table: table.to_numpy(np.float32)),
        SimpleImputer(),
        scaler,
        sampler(random_state=seed) if sampler else "passthrough",
        MLPClassifier(random_state=seed),
    )


def splits(table: pd.DataFrame, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The given split, or five stratified folds."""
    if "split" in table:
        return [(np.flatnonzero(table.split == "train"), np.flatnonzero(table.split == "test"))]
    return list(StratifiedKFold(5, shuffle=True, random_state=seed).split(table, table.target))


@cache
def _table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path)


def fit_folds(folder: Path, data: str, method: str, seed: int) -> list[Record]:
    table = _table(folder / f"{data}.csv.gz")
    X, y = table.drop(columns=["split", "target"], errors="ignore"), table.target
    records = []
    for train, test in splits(table, seed):
        started = time.process_time()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = model_for(method, data, seed).fit(X.iloc[train], y.iloc[train])
        seconds = time.process_time() - started
        recalls = 100 * recall_score(y.iloc[test], model.predict(X.iloc[test]), average=None)
        gm = recalls.prod() ** (1 / len(recalls))
        records.append({"acsa": recalls.mean(), "gm": gm, "processor seconds": seconds})
    return records


def summary(fits: pd.DataFrame, sets: tuple[str, ...], published: dict[str, str]) -> pd.DataFrame:
    """ACSA/GM, with ACSA's standard deviation over the seeds."""
    by_seed = fits.groupby(["method", "data", "seed"])[["acsa", "gm"]].mean()
    scores = by_seed.groupby(["method", "data"]).agg(
        acsa=("acsa", "mean"), spread=("acsa", "std"), gm=("gm", "mean")
    )
    cells = {
        key: "{acsa:.1f}/{gm:.1f} (±{spread:.1f})".format(**row) for key, row in scores.iterrows()
    }
    rows = {method: [cells.get((method, name), "") for name in sets] for method in published}
    rows |= {f"Published: {method}": figures.split() for method, figures in published.items()}
    return pd.DataFrame(rows, index=sets).T


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="folder of NAME.csv.gz files")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    seeds = range(options.seeds)
    main_table = product(options.sets, ["SPVL", *BEFORE_MLP], seeds)
    ablation = product([name for name in options.sets if name in ABLATED_SETS], LATENT, seeds)
    tasks = [
        {"data": name, "method": method, "seed": seed}
        for name, method, seed in [*main_table, *ablation]
    ]
    fits = resumable("spvl", partial(fit_folds, options.data), tasks, options.jobs)
    show("ACSA/GM", summary(fits, SETS, PUBLISHED))
    show("Ablation", summary(fits, ABLATED_SETS, PUBLISHED_ABLATION))
    slowest = fits.query("method == 'SPVL'").groupby("data")[["processor seconds"]].max()
    show("Slowest SPVL fit", slowest, digits=1)


if __name__ == "__main__":
    main()
