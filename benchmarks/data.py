"""The benchmarks' tables."""

import argparse
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.datasets import fetch_datasets
from sklearn.datasets import make_classification

from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset

# The SMOTE-CLS paper's twelve sets, smallest first.
PAPER_SETS = (
    "ecoli", "libras_move", "spectrometer", "oil", "yeast", "car_eval",
    "us_crime", "scene", "abalone", "optical_digits", "satimage", "isolet",
)  # fmt: skip
_COLLECTION_NAMES = {"yeast": "yeast_me2", "car_eval": "car_eval_34"}


def parser_with_data(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument(
        "--data", type=Path, help="folder of NAME.csv.gz, label last; downloaded if left out"
    )
    return parser


@cache
def paper_set(name: str, folder: Path | None) -> tuple[np.ndarray, np.ndarray]:
    """Features, and labels that are 1 for the minority."""
    if folder is not None:
        table = pd.read_csv(folder / f"{name}.csv.gz")
        return table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy()
    name = _COLLECTION_NAMES.get(name, name)
    bunch = fetch_datasets(filter_data=(name,))[name]
    return bunch.data.astype(float), (bunch.target == 1).astype(int)


def generated(rows: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """30 columns and a 3% minority, of which about a sixth is mislabelled."""
    return make_classification(rows, 30, n_informative=10, weights=[0.975], random_state=seed)


def as_dataset(X: object, y: object) -> Dataset:
    container = Container.of(X, y)
    return Dataset.of(container.features, container.labels)


def plant_noise(dataset: Dataset, rate: float, seed: int) -> tuple[Dataset, np.ndarray]:
    """Relabel random majority rows as minority, `rate` times as many as it has, and mark them."""
    minority, majority = dataset.sizes.argmin(), dataset.sizes.argmax()
    candidates = np.random.default_rng(seed).permutation(np.flatnonzero(dataset.codes == majority))
    planted = np.isin(np.arange(len(dataset)), candidates[: int(rate * dataset.sizes[minority])])
    return replace(dataset, codes=np.where(planted, minority, dataset.codes)), planted
