"""Each method in two steps: `learn`, which is slow, and `resample`, which is quick."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

import smotecls_core
from smotecls_core.dataset import Dataset
from smotecls_core.errors import InputError
from smotecls_core.latent.inspection import Inspection, inspect
from smotecls_core.progress import SILENT, Progress
from smotecls_core.recipe import Method, Recipe
from smotecls_core.resampling import Resampling
from smotecls_core.selection import NO_PINS, Pins, Selection, select
from smotecls_core.settings import ModelSettings, Variant
from smotecls_core.strategy import rows_to_add, smaller_classes, target_sizes
from smotecls_core.synthesis import Smote, synthesise

SAMPLER_NAMES: dict[Method, str] = {
    "guided": "SMOTECLS",
    "paper": "SMOTECLS",
    "spvl": "SPVL",
    "cvae": "CVAE",
    "deepsmote": "DeepSMOTE",
    "dfbs": "DFBS",
    "ddhs": "DDHS",
}


@dataclass(frozen=True, eq=False)
class Learned:
    """Inspections by class code for a variant of SMOTE-CLS; a generator for the other methods."""

    dataset: Dataset
    inspections: Mapping[int, Inspection]
    generator: Any = None

    @property
    def nbytes(self) -> int:
        parts = [self.generator] if self.generator else self.inspections.values()
        return self.dataset.matrix.nbytes + sum(part.nbytes for part in parts)

    def losses(self, code: int | None) -> np.ndarray:
        """The loss at each training step, for that class or else the rarest."""
        if self.generator:
            return self.generator.losses
        return self.inspections[next(iter(self.inspections)) if code is None else code].losses

    def targets(self, recipe: Recipe) -> dict[int, int]:
        return _targets(self.dataset, recipe)

    def select(self, recipe: Recipe, pins: Pins = NO_PINS) -> Selection:
        check_thresholds(self.dataset, recipe)
        shares = {code: recipe.shares(self.dataset.classes[code]) for code in self.inspections}
        return select(self.dataset, self.inspections, shares, pins, recipe.keep_filtered)

    def notes(self, recipe: Recipe) -> list[str]:
        """For each filtered class, the shares kept and, where they are automatic, why."""
        notes = []
        for code, inspection in self.inspections.items():
            label = self.dataset.classes[code]
            easy, hard = inspection.shares(recipe.shares(label))
            automatic = recipe.shares(label) == ("auto", "auto") or not inspection.judged
            why = f" {inspection.advice}" if automatic else ""
            notes.append(f"Class {label!r}: keep-easy {easy:g}, keep-hard {hard:g}.{why}")
        return notes

    def resample(self, recipe: Recipe, pins: Pins = NO_PINS) -> Resampling:
        if self.generator:
            return self.generator.resample(self.targets(recipe), recipe.seed)
        return synthesise(
            self.dataset,
            self.select(recipe, pins),
            self.targets(recipe),
            self.inspections,
            Smote.of(
                cast(Variant, recipe.method), recipe.oversampler, recipe.k_neighbors, recipe.focus
            ),
            recipe.seed,
        )


def learn(dataset: Dataset, recipe: Recipe, progress: Progress = SILENT) -> Learned:
    rows_to_add(dataset, _targets(dataset, recipe))  # refuses a one-row class before the wait
    if recipe.filters:
        variant = cast(Variant, recipe.method)
        return Learned(
            dataset, inspect_classes(dataset, variant, recipe.model, recipe.seed, progress)
        )
    sampler = getattr(smotecls_core, SAMPLER_NAMES[recipe.method])(steps=recipe.model.steps)
    if recipe.method == "spvl":
        sampler.set_params(image_shape=recipe.image_shape)
    return Learned(dataset, {}, sampler.learn(dataset, recipe.seed, progress))


def check_thresholds(dataset: Dataset, recipe: Recipe) -> None:
    labels = [dataset.classes[code] for code in smaller_classes(dataset.sizes)]
    for by_label in (recipe.keep_easy, recipe.keep_hard):
        for label in by_label if recipe.filters and isinstance(by_label, dict) else ():
            if label not in labels:
                raise InputError(
                    f"There is a threshold for {label!r}, which is not a smaller class here. "
                    f"Name one of: {', '.join(map(repr, labels))}."
                )


def inspect_classes(
    dataset: Dataset,
    variant: Variant,
    settings: ModelSettings,
    seed: int,
    progress: Progress = SILENT,
) -> dict[int, Inspection]:
    """Each smaller class against the rest, by class code, rarest first."""
    codes = smaller_classes(dataset.sizes)
    return {
        code: inspect(
            dataset.matrix,
            dataset.codes == code,
            variant,
            settings,
            seed,
            progress.part(done / len(codes), (done + 1) / len(codes)),
        )
        for done, code in enumerate(codes)
    }


def _targets(dataset: Dataset, recipe: Recipe) -> dict[int, int]:
    return target_sizes(recipe.ratio, dataset.sizes, len(dataset.features.roles))
