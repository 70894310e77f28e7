"""SPVL beside an MLP with classic oversamplers, and the ablation of its paper's Table 3.

    python -m benchmarks.spvl --data DIR

Each fit is saved as it ends, so a stopped run goes on where it was. docs/spvl.md describes DIR.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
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

from smotecls_core import SPVLClassifier

SEEDS = (0, 1, 2)
SETS = ("german", "australian", "secom_207", "wafer", "mnist", "fashion_mnist")
IMAGE_SHAPES = {"mnist": (28, 28), "fashion_mnist": (28, 28)}
ABLATED_SETS = ("wafer", "mnist")

BEFORE_MLP = {
    "MLP": None,
    "Random + MLP": RandomOverSampler,
    "SMOTE + MLP": SMOTE,
    "Borderline + MLP": BorderlineSMOTE,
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


def missing_fits(path: Path, name: str, done: set[tuple]) -> Iterator[dict[str, Any]]:
    table = pd.read_csv(path)
    X, y = table.drop(columns=["split", "target"], errors="ignore"), table.target
    methods = [*BEFORE_MLP, *(LATENT if name in ABLATED_SETS else ["SPVL"])]
    for method, seed in product(reversed(methods), SEEDS):
        for fold, (train, test) in enumerate(splits(table, seed)):
            key = {"data": name, "method": method, "seed": seed, "fold": fold}
            if tuple(key.values()) in done:
                continue
            started = time.perf_counter()
            model = model_for(method, name, seed).fit(X.iloc[train], y.iloc[train])
            seconds = time.perf_counter() - started
            recalls = 100 * recall_score(y.iloc[test], model.predict(X.iloc[test]), average=None)
            gm = recalls.prod() ** (1 / len(recalls))
            yield key | {"acsa": recalls.mean(), "gm": gm, "seconds": seconds}


def summary(fits: pd.DataFrame, sets: tuple[str, ...], published: dict[str, str]) -> str:
    """A Markdown table of ACSA/GM, with ACSA's standard deviation over the seeds."""
    by_seed = fits.groupby(["method", "data", "seed"])[["acsa", "gm"]].mean()
    scores = by_seed.groupby(["method", "data"]).agg(
        acsa=("acsa", "mean"), spread=("acsa", "std"), gm=("gm", "mean")
    )
    cells = {
        key: "{acsa:.1f}/{gm:.1f} (±{spread:.1f})".format(**row) for key, row in scores.iterrows()
    }
    rows = [["", *sets], ["---"] * (len(sets) + 1)]
    rows += [[method, *(cells.get((method, name), "") for name in sets)] for method in published]
    rows += [[f"Published: {method}", *figures.split()] for method, figures in published.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="folder of NAME.csv.gz files")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    parser.add_argument("--results", type=Path, default=Path(__file__).parent / "results/spvl.csv")
    options = parser.parse_args()
    paths = {name: options.data / f"{name}.csv.gz" for name in options.sets}
    if absent := [str(path) for path in paths.values() if not path.is_file()]:
        parser.error(f"missing {', '.join(absent)}")

    warnings.simplefilter("ignore", ConvergenceWarning)
    results: Path = options.results
    results.parent.mkdir(parents=True, exist_ok=True)
    done = set()
    if results.exists():
        done = set(pd.read_csv(results).set_index(["data", "method", "seed", "fold"]).index)
    for name, path in paths.items():
        for fit in missing_fits(path, name, done):
            pd.DataFrame([fit]).to_csv(results, mode="a", header=not results.exists(), index=False)
            print(
                "{data}, {method}, seed {seed}, fold {fold}: {acsa:.1f}".format(**fit), flush=True
            )

    fits = pd.read_csv(results)
    print(summary(fits, SETS, PUBLISHED), end="\n\n")
    print(summary(fits, ABLATED_SETS, PUBLISHED_ABLATION), end="\n\n")
    print("Slowest SPVL fit, in seconds:")
    print(fits[fits.method == "SPVL"].groupby("data").seconds.max().round(1).to_string())


if __name__ == "__main__":
    main()
