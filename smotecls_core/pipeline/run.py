"""The instant step: a recipe's thresholds and decisions, applied to what was learned."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from smotecls_core.filtering.selection import Pins, Selection, check_parents
from smotecls_core.pipeline.learning import Learned, Targets, learn
from smotecls_core.pipeline.output import Output
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import SILENT, Progress
from smotecls_core.review.decided import Decided
from smotecls_core.synthesis.sizes import rows_to_add, size_at_ratio, smaller_classes, target_sizes
from smotecls_core.tables.datasets.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Run:
    """The page, the command and `resample_file` all get their rows from here."""

    prepared: Prepared
    learned: Learned
    recipe: Recipe

    @classmethod
    def train(cls, prepared: Prepared, recipe: Recipe, progress: Progress = SILENT) -> "Run":
        targets = _targets(prepared, prepared.decided(recipe), recipe)
        settings = _applicable(recipe, prepared, prepared.dataset)
        return cls(prepared, learn(prepared.dataset, settings, progress, targets), recipe)

    @cached_property
    def decided(self) -> Decided:
        return self.prepared.decided(self.recipe)

    @property
    def dataset(self) -> Dataset:
        """The training rows, with their labels as decided."""
        return self.decided.dataset

    @property
    def pins(self) -> Pins:
        return self.decided.pins

    @property
    def unlearned(self) -> np.ndarray:
        """The rows that have been relabelled since training."""
        return np.flatnonzero(self.dataset.codes != self.prepared.dataset.codes)

    def joined(self, code: int) -> int:
        """How many of those came into this class."""
        return int((self.dataset.codes[self.unlearned] == code).sum())

    @cached_property
    def selection(self) -> Selection:
        return self.learned.select(self._settings, self.pins)

    @property
    def largest(self) -> int:
        """The size that the ratio is a share of."""
        return int(self.decided.sizes.max()) + self.prepared.table.omitted

    @cached_property
    def targets(self) -> Targets:
        return _targets(self.prepared, self.decided, self.recipe)

    @cached_property
    def _settings(self) -> Recipe:
        return _applicable(self.recipe, self.prepared, self.prepared.dataset)

    def check(self) -> int:
        """Raise now what `output` would raise. Returns how many rows it would add."""
        check_parents(self.dataset, self.selection)
        return sum(rows_to_add(self.dataset, self.targets, self.selection.kept).values())

    def output(self, targets: Targets | None = None) -> Output:
        learned = replace(self.learned, dataset=self.dataset)
        settings = _applicable(self.recipe, self.prepared, self.dataset)
        return Output(self.prepared, learned.resample(settings, self.pins, targets or self.targets))

    def notes(self) -> list[str]:
        """The summary, a sentence each."""
        prepared, recipe = self.prepared, self.recipe
        filtered = self.learned.notes(self._settings)
        return [*filtered, *prepared.notes(recipe)]

    def saved_recipe(self) -> Recipe:
        """The recipe, with what it should remember of this table."""
        return self.recipe.replace(
            target=self.prepared.target,
            columns=tuple(self.prepared.table.cells.columns),
            decisions=self.prepared.ledger.renewed(self.recipe.decisions),
        )


def _targets(prepared: Prepared, decided: Decided, recipe: Recipe) -> Targets:
    """A class that decisions have emptied stays empty."""
    sizes, dataset = decided.sizes, prepared.dataset
    # A folder's sample is filled no further than its own largest class.
    size = min(size_at_ratio(recipe.ratio, sizes.max() + prepared.table.omitted), int(sizes.max()))
    wanted = {code: size for code in smaller_classes(dataset.sizes) if sizes[code]}
    return target_sizes(wanted, sizes, len(dataset.features.roles))


def _applicable(recipe: Recipe, prepared: Prepared, dataset: Dataset) -> Recipe:
    """Without the thresholds of classes that decisions have emptied, or made the largest."""
    codes = prepared.labels.codes
    if not recipe.decisions:
        return recipe
    ended = set(smaller_classes(np.bincount(codes[codes >= 0]))) - set(
        smaller_classes(dataset.sizes)
    )
    names = {dataset.classes[code] for code in ended}
    changes = {
        field: {label: share for label, share in shares.items() if label not in names}
        for field in ("keep_easy", "keep_hard")
        if isinstance(shares := getattr(recipe, field), dict)
    }
    return recipe.model_copy(update=changes)
