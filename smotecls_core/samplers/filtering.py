"""What `SMOTECLS` and `LatentNoiseFilter` share: inspecting, selecting and reporting."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.filtering.selection import inspection_frame
from smotecls_core.filtering.settings import Ablation, Classifier, Share
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.settings import Settings
from smotecls_core.samplers.base import TableSampler, parameters

Shares = Share | Mapping[Any, Share]


@parameters
class FilteringSampler(TableSampler):
    method = "guided"

    variant: str = "guided"
    keep_easy: Shares = "auto"
    keep_hard: Shares = "auto"
    n_neighbors: int = 5
    beta: float | None = None
    latent_size: int | None = None
    classifier: Classifier = "auto"
    prior: Any = "default"
    ablation: Ablation | None = None

    def _record(
        self, learned: Filtered, settings: Settings, kept: np.ndarray, input_rows: int
    ) -> None:
        dataset, inspections = learned.dataset, learned.inspections
        targeted = self._by_code(self.sampling_strategy_, "sampling_strategy")
        selection = learned.select(settings, classes=targeted)
        self.shares_ = self._by_label(learned.shares(settings, targeted))
        frames = {
            code: inspection_frame(dataset, inspection, selection, input_rows)
            for code, inspection in inspections.items()
        }
        self.inspections_ = self._by_label(frames)
        self.loss_curves_ = self._by_label({code: i.losses for code, i in inspections.items()})
        if not frames:
            self.inspection_ = inspection_frame(dataset, None, selection, input_rows)
            return
        rarest, *others = frames
        own = [frames[code].iloc[dataset.positions[dataset.codes == code]] for code in others]
        self.inspection_ = frames[rarest]
        if own:
            shown = pd.concat(own)
            self.inspection_ = pd.concat([frames[rarest].drop(shown.index), shown]).sort_index()
