"""Saved results, and tables for the docs."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from joblib import Parallel, delayed

RESULTS = Path(__file__).with_name("results")

Record = dict[str, Any]


def resumable(
    name: str, work: Callable[..., list[Record]], tasks: Sequence[Record], jobs: int
) -> pd.DataFrame:
    """The records of `work(**task)` for every task. Each is saved as it ends, and never redone."""
    path = RESULTS / f"{name}.jsonl"
    RESULTS.mkdir(exist_ok=True)
    saved = dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}
    keyed = {json.dumps(task, sort_keys=True): task for task in tasks}
    missing = [key for key in keyed if key not in saved]
    results = Parallel(jobs, return_as="generator")(delayed(work)(**keyed[key]) for key in missing)
    for done, (key, records) in enumerate(zip(missing, results, strict=True), 1):
        saved[key] = records
        with path.open("a") as out:
            print(json.dumps([key, records]), file=out)
        print(f"{name}: {done} of {len(missing)}", end="\r", flush=True)
    return pd.DataFrame([task | record for key, task in keyed.items() for record in saved[key]])


def show(title: str, table: pd.DataFrame, digits: int = 3) -> None:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return "" if pd.isna(value) else f"{value:.{digits}f}"
        return " ".join(map(str, value)).strip() if isinstance(value, tuple) else str(value)

    rows = [["", *table.columns], ["---"] * (table.shape[1] + 1), *table.itertuples()]
    print(f"\n{title}\n", *(f"| {' | '.join(map(cell, row))} |" for row in rows), sep="\n")
