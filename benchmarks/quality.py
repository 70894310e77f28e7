"""Does the default filter find noise, and does that help? Beside the peer, on the twelve sets.

python -m benchmarks.quality [--data DIR]
"""

import pandas as pd

from benchmarks.data import PAPER_SETS, parser_with_data
from benchmarks.protocol import HEADLINE_METHODS, by_set, run_protocol
from benchmarks.report import show
from benchmarks.simulation import run_simulation


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--sets", nargs="+", choices=PAPER_SETS, default=PAPER_SETS)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    methods = [name for name in HEADLINE_METHODS if name != "paper"]
    both_rounds = run_protocol(options.sets, methods, 2, options.data, options.jobs)
    one_round = run_protocol(options.sets, list(HEADLINE_METHODS), 1, options.data, options.jobs)

    forest = both_rounds.query("classifier == 'default-forest'")
    clean, noisy = forest.query("rate == 0"), forest.query("rate > 0")
    table = pd.concat({"clean": by_set(clean, "auprc"), "noisy": by_set(noisy, "auprc")}, axis=1)
    show("Forest AUPRC", _with_mean(table))
    filters = {
        "AUROC": by_set(noisy, "auroc"),
        "hard-group AUROC": by_set(noisy, "hard_auroc"),
        "noise removed": by_set(noisy, "caught"),
        "clean rows removed": by_set(clean, "lost"),
    }
    show("The filters", _with_mean(pd.concat(filters, axis=1)))

    means = one_round.groupby(["classifier", "rate", "method", "data"], sort=False)
    means = (
        means.mean(numeric_only=True).groupby(["classifier", "rate", "method"], sort=False).mean()
    )
    for metric in ("auprc", "f1", "balanced_accuracy"):
        show(f"One round, mean {metric}", means[metric].unstack("method").sort_index())
    show(
        "One round, the filters",
        means.loc["default-forest"][["auroc", "hard_auroc", "caught", "lost"]],
    )
    show("Simulation", run_simulation({"guided": {}}, options.jobs))
    show("Failed folds", both_rounds.groupby("method")[["error"]].count())


def _with_mean(table: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([table, table.mean().to_frame("mean").T])


if __name__ == "__main__":
    main()
