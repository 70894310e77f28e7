"""Does following the recommendation pay, on rows that it never saw?

python -m benchmarks.recommend [--data FOLDER] [--classifier forest] [--unseen]
"""

from functools import partial
from itertools import product
from pathlib import Path

import pandas as pd

from benchmarks.data import UNSEEN, WIDE_SUITE, available, dataset, parser_with_data
from benchmarks.report import Record, resumable, show
from smotecls_core.evaluation.gains import choosers_of
from smotecls_core.evaluation.names import AIMS, CLASSIFIERS, NONE
from smotecls_core.evaluation.recommendation import choose_plan, try_plans
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.datasets.splits import split_folds

OUTER_FOLDS = 3


def _plan_scores(folder: Path | None, data: str, outer: int, classifier: str) -> list[Record]:
    """Every plan on the recommendation's own folds, and then, as fold 0, on the unseen third."""
    whole, settings = dataset(data, folder), Settings(seed=outer)
    split = split_folds(whole, OUTER_FOLDS, None, 0)[outer]
    train = whole.take(split[0])
    inner = split_folds(train, None, None, outer)
    seen = try_plans(train, settings, inner, classifier, n_jobs=1)
    unseen = try_plans(whole, settings, [split], classifier, n_jobs=1).assign(fold=0)
    return pd.concat([seen, unseen]).to_dict("records")


def outcomes(scores: pd.DataFrame, folder: Path | None) -> pd.DataFrame:
    records = []
    for (data, outer), rows in scores.groupby(["data", "outer"], sort=False):
        whole = dataset(data, folder)
        train = whole.take(split_folds(whole, OUTER_FOLDS, None, 0)[outer][0])
        choosers = choosers_of(split_folds(train, None, None, outer))
        for name, aim in AIMS.items():
            advice = choose_plan(rows[rows["fold"] > 0], Settings(), name, choosers)
            truth = rows[rows["fold"] == 0].set_index("method")[aim.metric]
            records.append(
                {
                    "aim": name,
                    "No resampling": truth[NONE],
                    "Default": truth["default"],
                    "Recommended": truth[advice.plan],
                    "Stated gain": advice.gain.mean * (advice.plan != NONE),
                    "Real gain": truth[advice.plan] - truth[NONE],
                    "Left as it is": float(advice.plan == NONE),
                }
            )
    return pd.DataFrame(records)


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--classifier", choices=CLASSIFIERS, default="xgboost")
    parser.add_argument("--unseen", action="store_true", help="tables that nothing was chosen on")
    parser.add_argument("--thirds", type=int, choices=(1, 2, 3), default=3, help="to hold out")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    tables = available(UNSEEN if options.unseen else WIDE_SUITE, options.data)
    tasks = [
        {"data": data, "outer": outer, "classifier": options.classifier}
        for outer, data in product(range(options.thirds), tables)
    ]
    scores = resumable("recommend", partial(_plan_scores, options.data), tasks, options.jobs)
    means = outcomes(scores, options.data).groupby("aim", sort=False).mean()
    show(f"{CLASSIFIERS[options.classifier]}, means over {len(tables)} tables", means, digits=4)


if __name__ == "__main__":
    main()
