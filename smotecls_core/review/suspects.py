"""Every row's doubt and likelier label, from each smaller class's inspection against the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from smotecls_core.filtering.inspection import Inspection
from smotecls_core.review.reasons import Reasons
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.dataset import Dataset

DOUBTFUL = 0.5
LISTED_PER_CLASS = 500


@dataclass(frozen=True, eq=False)
class Suspects:
    """Arrays have a row per row of the data set."""

    dataset: Dataset
    inspections: Mapping[int, Inspection]
    doubt: np.ndarray
    rival: np.ndarray  # the likeliest class other than the row's own
    _reasons: dict[tuple[int, int], Reasons] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, dataset: Dataset, inspections: Mapping[int, Inspection]) -> "Suspects":
        rows = len(dataset)
        own, best, claimed = np.full(rows, np.nan), np.full(rows, -1.0), np.zeros(rows)
        rival = np.zeros(rows, dtype=np.intp)
        for code, inspection in inspections.items():
            member, score = dataset.codes == code, inspection.noise_score
            own[member] = score[member]
            # For a row outside the class, the score says how much it looks like one inside.
            closer = ~member & (score > best)
            best[closer], rival[closer] = score[closer], code
            claimed += np.where(member, 0, score)
        # What no smaller class accounts for is likeness to the largest.
        rival[own - claimed > best] = dataset.sizes.argmax()
        return cls(dataset, inspections, np.where(np.isnan(own), best, own), rival)

    def likelier(self, rows: np.ndarray) -> np.ndarray:
        return np.where(self.doubt[rows] > DOUBTFUL, self.rival[rows], self.dataset.codes[rows])

    @cached_property
    def ranked(self) -> np.ndarray:
        """All rows, most doubtful first."""
        return np.argsort(-self.doubt, kind="stable")

    def listed(self, top: int | None = None, without: np.ndarray | None = None) -> np.ndarray:
        """Each class's doubtful rows, or `top` rows in all, most doubtful first.

        The classes take places in turns, or the largest would crowd the others out.
        """
        rows = self.ranked if without is None else self.ranked[~np.isin(self.ranked, without)]
        codes = pd.Series(self.dataset.codes[rows])
        turns = np.where(self.doubt[rows] > DOUBTFUL, codes.groupby(codes).cumcount(), np.inf)
        if top is None:
            return rows[turns < LISTED_PER_CLASS]
        return rows[np.sort(np.argsort(turns, kind="stable")[:top])]

    @cached_property
    def columns(self) -> np.ndarray:
        """The positions of the feature columns, those that matter first and carried ones last."""
        weight = np.sum([part.importance for part in self.inspections.values()], axis=0)
        weight[self.dataset.features.schema.positions(Role.CARRIED)] = -1
        return np.argsort(-weight, kind="stable")

    def reasons(self, rows: np.ndarray) -> list[list[str]]:
        """For each row, what makes it look like its rival class."""
        found: dict[int, list[str]] = {}
        pairs = pd.DataFrame({"own": self.dataset.codes[rows], "rival": self.rival[rows]})
        for pair, members in pairs.groupby(["own", "rival"]).indices.items():
            if pair not in self._reasons:
                self._reasons[pair] = self._between(*pair)
            found |= zip(members.tolist(), self._reasons[pair].of_rows(rows[members]), strict=True)
        return [found[at] for at in range(len(rows))]

    def _between(self, own: int, rival: int) -> Reasons:
        sides = [(1, rival), (-1, own)]
        models = [(sign, self.inspections[c]) for sign, c in sides if c in self.inspections]

        def odds(values: np.ndarray) -> np.ndarray:
            return np.sum([sign * model.log_odds(values) for sign, model in models], axis=0)

        importance = np.mean([model.importance for _, model in models], axis=0)
        return Reasons.of(self.dataset, own, rival, odds, importance)
