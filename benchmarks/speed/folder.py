"""The commands on a folder of Parquet files, at two sizes. The larger needs 4 GB of disk.

python -m benchmarks.speed.folder [ROWS]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.report import Record, show

ROWS = 50_000_000
_FILE_ROWS = 1_000_000
_RARE_SHARE, _WRONG_SHARE = 0.002, 0.1  # of all rows, and of the rare ones
_COMMANDS = {"resample": ["--ratio", "0.05", "-o", "out"], "suspects": ["-o", "sheet.csv"]}


def run(rows: int = ROWS) -> None:
    records = {}
    for size in (rows // 10, rows):
        with tempfile.TemporaryDirectory() as place:
            write_claims(Path(place, "claims"), size)
            for name, options in _COMMANDS.items():
                records[f"{name}, {size:,} × 20"] = _measure([name, "claims", *options], place)
    show("A folder of Parquet files", pd.DataFrame(records).T.sort_index(), digits=1)


def write_claims(folder: Path, rows: int) -> None:
    """An ID, a date, twelve amounts, two counts, three categories and the label."""
    folder.mkdir()
    for start in range(0, rows, _FILE_ROWS):
        rng, size = np.random.default_rng(start), min(_FILE_ROWS, rows - start)
        draw = rng.random(size) / _RARE_SHARE
        fraud = (draw < 1) & (draw >= _WRONG_SHARE)
        days = (np.arange(start, start + size) * 1000 // rows + 19_000).astype(np.int32)
        columns = {"claim_id": np.arange(start, start + size), "day": pa.array(days, pa.date32())}
        for at in range(12):
            columns[f"amount {at}"] = rng.lognormal(3 + 0.8 * fraud * (at < 6), 0.5).round(2)
        for at in range(2):
            columns[f"count {at}"] = rng.poisson(2 + 2 * fraud)
        for levels in (4, 12, 50):
            names = pa.array([f"kind {level}" for level in range(levels)])
            columns[f"one of {levels}"] = names.take(rng.integers(levels // (1 + fraud)))
        columns["label"] = pa.array(["honest", "fraud"]).take((draw < 1).astype(np.int8))
        pq.write_table(pa.table(columns), folder / f"part-{start // _FILE_ROWS}.parquet")


def _measure(arguments: list[str], place: str) -> Record:
    """From start to exit. Memory is resident, of all the command's processes together."""
    command = [sys.executable, "-m", "smotecls_app", *arguments]
    started, peak, cpu = time.perf_counter(), 0, 0.0
    with psutil.Popen(command, cwd=place, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
                cpu = sum(sum(one.cpu_times()[:4]) for one in family)
            time.sleep(0.05)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return {"seconds": time.perf_counter() - started, "CPU seconds": cpu, "peak GB": peak / 1e9}


if __name__ == "__main__":
    run(*map(int, sys.argv[1:]))
