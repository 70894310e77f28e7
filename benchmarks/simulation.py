"""The SMOTE-CLS paper's simulation: the share of noise removed, and of each cluster kept."""

import pandas as pd

from benchmarks.report import Record, resumable
from smotecls_core import LatentNoiseFilter
from smotecls_core.samples import simulation

SEEDS = 10


def run_simulation(settings: dict[str, Record], jobs: int) -> pd.DataFrame:
    tasks = [
        {"name": name, "seed": seed, "options": options}
        for name, options in settings.items()
        for seed in range(SEEDS)
    ]
    results = resumable("simulation", _simulate, tasks, jobs).drop(columns=["seed", "options"])
    return results.groupby("name", sort=False).mean()


def _simulate(name: str, seed: int, options: Record) -> list[Record]:
    table, truth = simulation(seed)
    sampler = LatentNoiseFilter(random_state=seed, **options)
    sampler.fit_resample(table[["x", "y"]], table["label"])
    kept = sampler.inspection_["kept"].groupby(truth).mean()
    return [
        {
            "noise removed": 1 - kept["noise"],
            "large cluster kept": kept["large"],
            "small cluster kept": kept["small"],
        }
    ]
