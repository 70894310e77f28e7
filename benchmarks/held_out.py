"""The default filter on other tables and at other noise rates, beside the peer.

python -m benchmarks.held_out [FILE ...]

Each FILE is any table that the page reads, with its label guessed. Generated tables are added.
"""

import argparse
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.data import as_dataset
from benchmarks.protocol import FOLDS, score_fold
from benchmarks.report import Record, resumable, show
from smotecls_core import load_table
from smotecls_core.tables.datasets.dataset import Dataset

RATES = (0.0, 0.1, 0.25, 0.5)
METHODS = ("guided", "none", "smote", "peer")
GENERATED = {"separate": 1.5, "touching": 1.0, "overlapping": 0.5}


@cache
def _dataset(data: str) -> Dataset:
    if data in GENERATED:
        X, y = make_classification(
            3_000, 20, n_informative=6, weights=[0.94], flip_y=0,
            class_sep=GENERATED[data], random_state=2027,
        )  # fmt: skip
        return as_dataset(X, y)
    X, y = load_table(data)
    # With several classes, the small ones together stand against the rest.
    shares = y.map(y.value_counts(normalize=True))
    return as_dataset(X, y if y.nunique() == 2 else np.asarray(shares < 0.1))


def _fold(data: str, **task: float | str) -> list[Record]:
    return score_fold(_dataset(data), repeat=0, classifiers=["default-forest"], **task)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    tasks = [
        {"data": data, "rate": rate, "fold": fold, "method": method}
        for data, rate, fold, method in product(
            [*options.files, *GENERATED], RATES, range(FOLDS), METHODS
        )
    ]
    results = resumable("held_out", _fold, tasks, options.jobs)
    results["data"] = [Path(data).name.partition(".")[0] for data in results["data"]]

    def means(rows: pd.DataFrame, by: str, metrics: list[str]) -> pd.DataFrame:
        return pd.concat(
            {m: rows.pivot_table(m, by, "method", sort=False) for m in metrics}, axis=1
        )

    # Planted rows can make a nearly balanced table's rare class the larger one.
    whole = results.groupby("data").filter(lambda rows: rows["error"].isna().all())
    print("By noise rate leaves out:", *set(results["data"]) - set(whole["data"]))
    show("By noise rate", means(whole, "rate", ["auprc", "auroc", "caught", "lost"]).sort_index())
    show("Clean labels", means(results.query("rate == 0"), "data", ["auprc", "lost"]))


if __name__ == "__main__":
    main()
