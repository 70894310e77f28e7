"""Clocks, and the files to time."""

import statistics
import time
from collections.abc import Callable

import pandas as pd

from benchmarks.data import generated
from benchmarks.report import Record


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median of that many runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def side_by_side(
    ours: Callable[[], object], peer: Callable[[], object], repeats: int = 3
) -> Record:
    """Turn about, so that a slow spell of the machine falls on both."""
    pairs = [(seconds(ours), seconds(peer)) for _ in range(repeats)]
    own, other = map(statistics.median, zip(*pairs, strict=True))
    return {"ours, s": own, "peer, s": other, "times as fast": other / own}


def generated_table(rows: int, seed: int = 0) -> pd.DataFrame:
    X, y = generated(rows, seed)
    return pd.DataFrame(X.round(5)).add_prefix("x").assign(label=y)
