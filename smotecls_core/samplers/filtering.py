"""What `SMOTECLS` and `LatentNoiseFilter` share: inspecting, selecting and reporting."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, ClassVar, get_args

import numpy as np
import pandas as pd
from sklearn.utils._param_validation import Interval, StrOptions

from smotecls_core.dataset import Dataset
from smotecls_core.errors import InputError
from smotecls_core.methods import inspect_classes
from smotecls_core.progress import Progress
from smotecls_core.resampling import Resampling
from smotecls_core.samplers.base import TableSampler
from smotecls_core.selection import Selection, inspection_frame, select
from smotecls_core.settings import Ablation, Classifier, Layout, ModelSettings, Share, Variant

Shares = Share | Mapping[Any, Share]

_SHARES = [Interval(Real, 0, 1, closed="both"), StrOptions({"auto"}), Mapping]


class FilteringSampler(TableSampler):
    _parameter_constraints: ClassVar[dict[str, Any]] = {
        **TableSampler._parameter_constraints,
        "variant": [StrOptions(set(get_args(Variant)))],
        "keep_easy": _SHARES,
        "keep_hard": _SHARES,
        "n_neighbors": [Interval(Integral, 1, None, closed="left")],
        "beta": [Interval(Real, 0, None, closed="left"), None],
        "latent_size": [Interval(Integral, 2, None, closed="left"), None],
        "steps": [Interval(Integral, 1, None, closed="left"), None],
        "classifier": [StrOptions(set(get_args(Classifier)))],
        "prior": [StrOptions(set(get_args(Layout))), "array-like"],
        "ablation": [StrOptions(set(get_args(Ablation))), None],
    }

    variant: Variant
    keep_easy: Shares
    keep_hard: Shares

    def _select(
        self,
        dataset: Dataset,
        targets: dict[int, int],
        seed: int,
        progress: Progress,
        keep_filtered: bool = False,
    ) -> Selection:
        settings = ModelSettings.of(
            **{name: getattr(self, name) for name in ModelSettings.model_fields}
        )
        easy, hard = self._shares("keep_easy"), self._shares("keep_hard")
        self._inspections = inspect_classes(dataset, self.variant, settings, seed, progress)
        shares = {code: (easy[code], hard[code]) for code in self._inspections if code in targets}
        self._selection = select(dataset, self._inspections, shares, keep_filtered=keep_filtered)
        self.shares_ = self._by_label(
            {code: self._inspections[code].shares(pair) for code, pair in shares.items()}
        )
        return self._selection

    def _shares(self, parameter: str) -> list[Share]:
        """The parameter's value for each class code."""
        value, codes = getattr(self, parameter), range(len(self.classes_))
        if not isinstance(value, Mapping):
            return [value for _ in codes]
        for label, share in value.items():
            if share != "auto" and not (isinstance(share, Real) and 0 <= float(share) <= 1):
                raise InputError(f"{parameter}[{label!r}] must be from 0 to 1, or 'auto'.")
        by_code = self._by_code(value, parameter)
        return [by_code.get(code, "auto") for code in codes]

    def _record(self, resampling: Resampling, kept: np.ndarray, input_rows: int) -> None:
        dataset, inspections, selection = resampling.dataset, self._inspections, self._selection
        del self._inspections, self._selection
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
