"""The review sheet, to hand to someone who knows the data."""

import numpy as np
import pandas as pd

from smotecls_core.review.layout import title_of
from smotecls_core.review.ledger import Ledger
from smotecls_core.review.suspects import DOUBTFUL, Suspects

EXPLAINED_ROWS = 10_000
NO_REASON = "No one column stands out: it is the combination."


def sheet_of(suspects: Suspects, rows: np.ndarray, ledger: Ledger) -> pd.DataFrame:
    """These rows, indexed by their input positions, with the columns that matter first."""
    dataset, doubt, labels = suspects.dataset, suspects.doubt[rows], ledger.labels
    explained = np.flatnonzero(doubt > DOUBTFUL)[:EXPLAINED_ROWS]
    reasons = np.full(len(rows), "", dtype=object)
    reasons[explained] = ["; ".join(r) or NO_REASON for r in suspects.reasons(rows[explained])]
    ours = pd.DataFrame(
        {
            "row": ledger.numbers[dataset.positions[rows]],
            "label": labels.cells(dataset.codes[rows]),
            "likelier_label": labels.cells(suspects.likelier(rows)),
            "doubt": doubt,
            "reason": pd.array(reasons, dtype="str"),
            "decision": "",
        }
    )
    cells = dataset.features.take(rows).cells.iloc[:, suspects.columns]
    is_id = np.array([name == ledger.id for name in cells.columns])
    cells = cells.set_axis(pd.Index(map(title_of, cells.columns), tupleize_cols=False), axis=1)
    parts = [ours.iloc[:, :1], cells.loc[:, is_id], ours.iloc[:, 1:], cells.loc[:, ~is_id]]
    return pd.concat(parts, axis=1).set_axis(dataset.positions[rows])
