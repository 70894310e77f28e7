"""How like the real rare rows the new ones are, on the wide suite.

python -m benchmarks.new_rows [--data DIR]
"""

from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.data import WIDE_SUITE, available, dataset, parser_with_data
from benchmarks.report import Record, resumable, show
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.settings import Settings
from smotecls_core.synthesis.report import report_new_rows
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.roles import MEASURED

WAYS: dict[str, dict[str, Any]] = {
    "Crossover (default)": {},
    "Crossover, focus 0": {"focus": 0},
    "Crossover, focus 20": {"focus": 20},
    "SMOTE, focus 4": {"oversampler": "smote"},
    "SMOTE, focus 0": {"oversampler": "smote", "focus": 0},
    "SPVL": {"method": "spvl"},
    "CVAE": {"method": "cvae"},
    "DeepSMOTE": {"method": "deepsmote"},
    "DFBS": {"method": "dfbs"},
    "DDHS": {"method": "ddhs"},
    "GAMO": {"method": "gamo"},
}


def least_kept(real: Features, new: Features) -> float:
    """The lowest new share over real share, among levels and tails with a tenth of the rows."""
    ratios = []
    for at in real.schema.learned:
        before, after = real.matrix[:, at, None], new.matrix[:, at, None]
        values = np.unique(before[~np.isnan(before)])
        is_measured = real.schema.columns[at].role in MEASURED
        for compare in (np.less_equal, np.greater_equal) if is_measured else (np.equal,):
            shares, later = (compare(part, values).mean(axis=0) for part in (before, after))
            ratios.extend(later[shares >= 0.1] / shares[shares >= 0.1])
    return float(min(ratios))


def measure(folder: Path | None, data: str, way: str) -> list[Record]:
    table, settings = dataset(data, folder), Settings.of(**WAYS[way])
    resampling, rare = learn(table, settings).resample(settings), int(table.sizes.argmin())
    rows = np.setdiff1d(np.flatnonzero(table.codes == rare), resampling.removed)
    real, new, report = table.features.take(rows), resampling.new, report_new_rows(resampling)[rare]
    gaps = np.isnan(new.matrix).mean(axis=0) - np.isnan(real.matrix).mean(axis=0)
    return [
        {
            "Shift": float(report.shifts["shift"].abs().max()),
            "Segment kept": least_kept(real, new),
            "Gap rate off by": float(np.abs(gaps).max()),
            "Rule broken": float(1 - report.rules["kept"].to_numpy().min(initial=1)),
            "Copies": report.copies,
        }
    ]


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    grid = product(options.ways, available(WIDE_SUITE, options.data))
    tasks = [{"way": way, "data": name} for way, name in grid]
    found = resumable("new_rows", partial(measure, options.data), tasks, options.jobs)
    by_way = found.drop(columns="data").groupby("way", sort=False)
    worst = by_way.max().assign(**{"Segment kept": by_way["Segment kept"].min()})
    cells = by_way.median().map("{:.3f}".format) + worst.map(" ({:.3f})".format)
    show("The median table (and the worst)", pd.DataFrame(cells))


if __name__ == "__main__":
    main()
