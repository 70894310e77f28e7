"""Other shapes of table and other work, from Python and from the command line."""

import subprocess
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import smotecls_core
from benchmarks.report import show
from benchmarks.speed.timing import generated_table, seconds, side_by_side
from driver.workbench import command


def _tables() -> dict[str, pd.DataFrame]:
    def table(rows: int, columns: int, weights: list[float]) -> pd.DataFrame:
        X, y = make_classification(
            rows, columns, n_informative=10, n_classes=len(weights), weights=weights, random_state=1
        )
        return pd.DataFrame(X.round(4)).add_prefix("x").assign(label=y)

    levels = table(50_000, 30, [0.95, 0.05])
    for name, count in zip(levels.columns[:-1], np.geomspace(2, 2_000, 30), strict=True):
        levels[name] = pd.cut(levels[name], int(count), labels=False).map("level {}".format)
    return {
        "5,000 × 30": generated_table(5_000, seed=1),
        "100,000 × 30": generated_table(100_000, seed=1),
        "2,000 × 2,000": table(2_000, 2_000, [0.9, 0.1]),
        "50,000 × 30 categories": levels,
        "20,000 × 30, 20 classes": table(20_000, 30, [0.24] + [0.04] * 19),
    }


def run() -> None:
    from benchmarks.peer import peer_resample

    tables, rows = _tables(), {}
    resample = smotecls_core.SMOTECLS(random_state=0).fit_resample
    X, y = _split(tables["5,000 × 30"])
    resample(X, y)  # imports are not timed
    with TemporaryDirectory() as folder:
        source = Path(folder, "table.csv")

        def shell(*words: object) -> float:
            line = [*command(), *map(str, words), source, "--target", "label"]
            return seconds(partial(subprocess.run, line, check=True, stdout=subprocess.DEVNULL))

        for name, table in tables.items():
            features, labels = _split(table)
            # The peer takes only numbers, so it gets category codes for free.
            numbers = features.apply(lambda c: c if c.dtype.kind == "f" else c.factorize()[0])
            rows[name] = side_by_side(
                partial(resample, features, labels),
                partial(peer_resample, numbers.to_numpy(float), labels),
                repeats=1,
            )
            table.to_csv(source, index=False)
            rows[name]["command, s"] = shell("resample", "-o", Path(folder, "out.csv"))
        show("Other tables", pd.DataFrame(rows).T, digits=2)

        tables["5,000 × 30"].to_csv(source, index=False)
        spvl = smotecls_core.SPVL(random_state=0).fit_resample
        works = {
            "compare": (smotecls_core.compare, ["compare"]),
            "threshold map": (smotecls_core.threshold_map, ["compare", "--threshold-map"]),
            "SPVL": (spvl, ["resample", "--method", "spvl", "-o", Path(folder, "out.csv")]),
        }
        rows = {
            name: {"Python, s": seconds(partial(call, X, y)), "command, s": shell(*words)}
            for name, (call, words) in works.items()
        }
        show("Other work, 5,000 × 30", pd.DataFrame(rows).T, digits=1)


def _split(table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    return table.drop(columns="label"), table["label"].to_numpy()
