"""The default `fit_resample` beside the peer."""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.data import generated, table
from benchmarks.report import show
from benchmarks.speed.timing import seconds

SETS = ("satimage", "isolet", 10_000, 100_000, 1_000_000)


def run(folder: Path | None) -> None:
    rows = {}
    for data in SETS:
        (ours, our_peak), (peer, peer_peak) = (
            _in_new_process(side, data, folder) for side in ("ours", "peer")
        )
        rows[data] = {
            "ours, s": ours,
            "peer, s": peer,
            "times as fast": peer / ours,
            "ours, GB": our_peak,
            "peer, GB": peer_peak,
        }
        if isinstance(data, int) and data // 10 in rows:
            rows[data]["time of a tenth, times"] = ours / rows[data // 10]["ours, s"]
    show("fit_resample", pd.DataFrame(rows).T, digits=2)


def _in_new_process(*task: object) -> tuple[float, float]:
    """Peak memory belongs to a process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, *task).result()


def _measure(side: str, data: str | int, folder: Path | None) -> tuple[float, float]:
    if side == "ours":
        from smotecls_core import SMOTECLS

        resample = SMOTECLS(random_state=0).fit_resample
    else:
        from benchmarks.peer import peer_resample as resample

    resample(*generated(5_000, seed=1))  # imports are not timed
    X, y = generated(data) if isinstance(data, int) else table(data, folder)
    median = seconds(lambda: resample(X, y), repeats=3 if X.size > 4_000_000 else 5)
    return median, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
