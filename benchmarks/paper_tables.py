"""The SMOTE-CLS paper's ten methods and our default on its twelve sets, and its ablations.

python -m benchmarks.paper_tables [--data DIR]
"""

from typing import get_args

import pandas as pd

from benchmarks.data import PAPER_SETS, parser_with_data
from benchmarks.protocol import by_set, run_protocol
from benchmarks.report import show
from benchmarks.simulation import run_simulation
from smotecls_core.filtering.settings import Ablation, PriorLayout

# Mean AUPRC and its average rank over the twelve sets, from Table 4 of Hong, An and Jeon,
# Applied Intelligence, 2025. Their protocol is one fixed split, so only the order compares.
PUBLISHED = {
    "none": (0.592, None),
    "smote": (0.591, 4.75),
    "borderline": (0.576, 5.42),
    "smote-enn": (0.575, 5.92),
    "kmeans-smote": (0.582, 5.00),
    "dfbs": (0.582, 5.58),
    "cvae": (0.589, 5.50),
    "deepsmote": (0.598, 4.58),
    "ddhs": (0.566, 6.17),
    "paper": (0.623, 2.08),
}


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--sets", nargs="+", choices=PAPER_SETS, default=PAPER_SETS)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    methods, forest = ["guided", *PUBLISHED], ["small-forest"]
    results = run_protocol(options.sets, methods, forest, options.data, options.jobs, rates=(0.0,))

    columns = {}
    for metric in ("auprc", "auc"):
        columns["measured", metric] = by_set(results, metric).mean()
        columns["measured", f"{metric} rank"] = _average_rank(by_set(results, metric))
    # The paper ranks nine methods: its own, and the others without "none".
    nine = by_set(results, "auprc").drop(columns=["none", "paper"])
    columns["measured", "auprc rank of nine"] = _average_rank(nine)
    published = pd.DataFrame(PUBLISHED, index=["auprc", "auprc rank of nine"]).T
    columns |= {("published", name): column for name, column in published.items()}
    show("Means and average ranks", pd.DataFrame(columns).sort_values(("measured", "auprc rank")))
    show("Failed folds", results.groupby(["method", "data"])[["error"]].count().query("error > 0"))

    settings: dict[str, dict] = {"paper": {"variant": "paper"}}
    settings |= {name: {"variant": "paper", "ablation": name} for name in get_args(Ablation)}
    settings |= {name: {"variant": "paper", "prior": name} for name in get_args(PriorLayout)[1:]}
    show("Simulation", run_simulation(settings, options.jobs))


def _average_rank(table: pd.DataFrame) -> pd.Series:
    """A method that failed on every fold of a set comes last there."""
    return table.rank(axis=1, ascending=False, na_option="bottom").mean()


if __name__ == "__main__":
    main()
