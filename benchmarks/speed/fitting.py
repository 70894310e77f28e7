"""The default `fit_resample` beside the peer."""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import generated
from benchmarks.report import show
from benchmarks.speed.shapes import shapes
from benchmarks.speed.timing import seconds

_ENOUGH_SECONDS = 4  # a call that takes longer is not repeated


def run(folder: Path | None) -> None:
    rows = {}
    for name in shapes(folder):
        (ours, our_peak, picture), (peer, peer_peak, _) = (
            _in_new_process(side, name, folder) for side in ("ours", "peer")
        )
        rows[name] = {
            "ours, s": ours,
            "peer, s": peer,
            "times as fast": peer / ours,
            "ours, GB": our_peak,
            "peer, GB": peer_peak,
            "the picture, s": picture,
        }
    show("fit_resample", pd.DataFrame(rows).T, digits=2)


def _in_new_process(*task: object) -> tuple[float, float, float]:
    """Peak memory belongs to a process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_measure, *task).result()


def _measure(side: str, name: str, folder: Path | None) -> tuple[float, float, float]:
    X, y = shapes(folder)[name]()
    if side == "ours":
        from smotecls_core import SMOTECLS

        sampler = SMOTECLS(random_state=0)
        resample = sampler.fit_resample
    else:
        from benchmarks.peer import peer_resample as resample

        if isinstance(X, pd.DataFrame):  # it takes only numbers, so it gets them for free
            X = X.apply(lambda c: c.fillna(0) if c.dtype.kind in "if" else c.factorize()[0])
            X = X.to_numpy(float)

    resample(*generated(2_000, seed=1))  # imports are not timed
    median = seconds(lambda: resample(X, y))
    if median < _ENOUGH_SECONDS:
        median = seconds(lambda: resample(X, y), repeats=5 if median < 1 else 3)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    if side == "peer":
        return median, peak, np.nan
    import smotecls_core.filtering.layout  # noqa: F401

    return median, peak, seconds(lambda: sampler.inspection_)
