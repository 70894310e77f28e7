"""Folders for the tests."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def claims(rows=6000, seed=0):
    """3% are fraud. Ten honest claims are called fraud, ten frauds honest, five nothing."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(rows)
    fraud = np.isin(np.arange(rows), order[: int(0.03 * rows)])
    accused, missed = order[-10:], order[:10]
    label = np.where(fraud, "fraud", "honest").astype(object)
    label[accused], label[missed], label[order[-15:-10]] = "fraud", "honest", None
    table = pd.DataFrame(
        {
            "claim_id": [f"C{number:06}" for number in range(rows)],
            "amount": (100 + 10 * rng.normal(5 * fraud)).round(2),
            "delay": rng.normal(-4 * fraud).astype(np.float32),
            "visits": rng.poisson(3, rows).astype(np.int16),
            "region": rng.choice(["North", "South East", "a/b"], rows),
            "year": np.sort(rng.choice([2023, 2024], rows)),
            "label": pd.array(label, dtype="str"),
        }
    )
    return table, set(table["claim_id"][accused]), set(table["claim_id"][missed])


def write_folder(table, folder, files=4, **options):
    table = table if isinstance(table, pa.Table) else pa.Table.from_pandas(table, None, False)
    folder.mkdir(parents=True, exist_ok=True)
    for at, rows in enumerate(np.array_split(np.arange(len(table)), files)):
        pq.write_table(table.slice(rows[0], len(rows)), folder / f"part.{at}.parquet", **options)
    return folder


def contents(folder):
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}
