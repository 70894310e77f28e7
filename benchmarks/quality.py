"""Does the default's output make a better model? Beside no resampling, SMOTE and the peer.

python -m benchmarks.quality [--data DIR] [--suites NAME ...]
"""

import pandas as pd

from benchmarks.data import PAPER_SETS, UNSEEN, WIDE_SUITE, available, parser_with_data
from benchmarks.protocol import NOISE_RATE, by_set, run_protocol
from benchmarks.report import show

# The wide suite's two smallest classes leave a test fold about ten rare rows.
SUITES = {"wide": WIDE_SUITE[:-2], "twelve": PAPER_SETS, "unseen": UNSEEN}
METHODS = ["guided", "none", "smote", "peer"]
CLASSIFIERS = ["default-forest", "xgboost"]


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    for suite in options.suites:
        sets = available(SUITES[suite], options.data)
        rates = (0.0,) if suite == "unseen" else (0.0, NOISE_RATE)
        results = run_protocol(
            sets, options.methods, CLASSIFIERS, options.data, options.jobs, rates
        )
        means = {
            (metric, *key): by_set(rows, metric).mean()
            for metric in ("auprc", "f1", "balanced_accuracy")
            for key, rows in results.groupby(["classifier", "rate"])
        }
        show(f"{suite}: means", pd.DataFrame(means).T)
        forest = results.query("classifier == 'default-forest' and rate == 0")
        show(f"{suite}: forest AUPRC, clean labels", by_set(forest, "auprc"))
        print("\nFailed folds:", results["error"].count())


if __name__ == "__main__":
    main()
