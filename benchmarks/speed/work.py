"""Each feature through Python and the command, on a small and a large table."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import smotecls_core as core
from benchmarks.report import Record, show
from benchmarks.speed.timing import generated_table, seconds
from driver.workbench import command

SMALL, LARGE = 5_000, 100_000


def run() -> None:
    with TemporaryDirectory() as folder:
        rows = _timed(Path(folder), SMALL) | _timed(Path(folder), LARGE)
    show("Each feature, seconds", pd.DataFrame(rows).T, digits=1)


def _timed(folder: Path, size: int) -> dict[str, Record]:
    table, source, out = generated_table(size, seed=1), folder / "table.csv", folder / "out.csv"
    table.to_csv(source, index=False)
    X, y = table.drop(columns="label"), table["label"]
    works = {
        "Resample": (core.SMOTECLS(random_state=0).fit_resample, ["resample", "-o", out]),
        "Suspects with reasons": (partial(core.find_suspects, top=500), ["suspects", "-o", out]),
    }
    if size == SMALL:
        works |= {
            "Compare, with the report": (core.compare, ["compare", "--report", folder / "r.html"]),
            "Recommend": (core.recommend, ["compare", "--recommend", folder / "r.json"]),
            "Threshold map": (core.threshold_map, ["compare", "--threshold-map"]),
            "SPVL": (core.SPVL().fit_resample, ["resample", "--method", "spvl", "-o", out]),
        }
    core.SMOTECLS().fit_resample(X[:1_000], y[:1_000])  # imports are not timed

    def shell(words: list[object]) -> None:
        line = [*command(), *map(str, words), source, "--target", "label"]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)

    return {
        f"{name}, {size:,} rows": {
            "Python": seconds(partial(call, X, y)),
            "command": seconds(partial(shell, words), repeats=3 if name == "Resample" else 1),
        }
        for name, (call, words) in works.items()
    }
