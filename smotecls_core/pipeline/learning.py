"""Each method in two steps: `learn`, which is slow, and `resample`, which is quick."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from smotecls_core.errors import InputError
from smotecls_core.filtering.inspection import Inspection, inspect_classes
from smotecls_core.filtering.selection import NO_PINS, Pins, Selection, select
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT, Progress
from smotecls_core.synthesis.links import Links
from smotecls_core.synthesis.oversampling import synthesise
from smotecls_core.synthesis.resampling import Resampling
from smotecls_core.synthesis.sizes import rows_to_add, smaller_classes, target_sizes
from smotecls_core.tables.datasets.dataset import Dataset

if TYPE_CHECKING:
    from smotecls_core.generative.model import GenerativeModel

Targets = dict[int, int]  # rows wanted, by class code


def learn(
    dataset: Dataset,
    settings: Settings,
    progress: Progress = SILENT,
    targets: Targets | None = None,
) -> "Filtered | Generated":
    """`targets` overrule the ratio. What could never be resampled is refused before the wait."""
    rows_to_add(dataset, targets_of(dataset, settings, targets))
    Links.of(dataset.features, settings.links, settings.unlinks, search=False)
    return (Filtered if settings.filters else Generated).learn(dataset, settings, progress)


def targets_of(dataset: Dataset, settings: Settings, targets: Targets | None = None) -> Targets:
    strategy = settings.ratio if targets is None else targets
    return target_sizes(strategy, dataset.sizes, len(dataset.features.roles))


@dataclass(frozen=True, eq=False)
class Learned(ABC):
    dataset: Dataset

    @property
    @abstractmethod
    def nbytes(self) -> int: ...

    @abstractmethod
    def losses(self, code: int | None = None) -> np.ndarray:
        """The loss at each training step, for that class or else the rarest."""

    @abstractmethod
    def resample(
        self, settings: Settings, pins: Pins = NO_PINS, targets: Targets | None = None
    ) -> Resampling: ...

    def select(self, settings: Settings, pins: Pins = NO_PINS) -> Selection:
        return select(self.dataset, {}, {}, pins)

    def notes(self, settings: Settings) -> list[str]:
        return []


@dataclass(frozen=True, eq=False)
class Filtered(Learned):
    """A variant of SMOTE-CLS: each smaller class against the rest, rarest first."""

    inspections: Mapping[int, Inspection]

    @classmethod
    def learn(cls, dataset: Dataset, settings: Settings, progress: Progress = SILENT) -> "Filtered":
        codes, variant = smaller_classes(dataset.sizes), METHODS[settings.method].load()
        found = inspect_classes(dataset, codes, variant, settings.model, settings.seed, progress)
        return cls(dataset, found)

    @property
    def nbytes(self) -> int:
        return self.dataset.compact.nbytes + sum(part.nbytes for part in self.inspections.values())

    def losses(self, code: int | None = None) -> np.ndarray:
        return self.inspections[next(iter(self.inspections)) if code is None else code].losses

    def shares(
        self, settings: Settings, classes: Collection[int] | None = None
    ) -> dict[int, tuple[float, float]]:
        """The (τ1, τ2) that take effect in each of these classes, by default all smaller ones."""
        check_thresholds(self.dataset, settings)
        return {
            code: inspection.shares(settings.shares(self.dataset.classes[code]))
            for code, inspection in self.inspections.items()
            if classes is None or code in classes
        }

    def select(
        self, settings: Settings, pins: Pins = NO_PINS, classes: Collection[int] | None = None
    ) -> Selection:
        shares = self.shares(settings, classes)
        return select(self.dataset, self.inspections, shares, pins, settings.keep_filtered)

    def notes(self, settings: Settings) -> list[str]:
        """For each filtered class, the shares kept and, where they are automatic, why."""
        notes = []
        for code, (easy, hard) in self.shares(settings).items():
            label, inspection = self.dataset.classes[code], self.inspections[code]
            automatic = settings.shares(label) == ("auto", "auto") or not inspection.judged
            why = f" {inspection.advice}" if automatic else ""
            notes.append(f"Class {label!r}: keep-easy {easy:g}, keep-hard {hard:g}.{why}")
        return notes

    def resample(
        self, settings: Settings, pins: Pins = NO_PINS, targets: Targets | None = None
    ) -> Resampling:
        dataset, targets = self.dataset, targets_of(self.dataset, settings, targets)
        selection = self.select(settings, pins, targets)
        adds_rows = bool(rows_to_add(dataset, targets, selection.kept))
        links = Links.of(dataset.features, settings.links, settings.unlinks, search=adds_rows)
        return synthesise(
            dataset, selection, targets, self.inspections, settings.mixing, links, settings.seed
        )


@dataclass(frozen=True, eq=False)
class Generated(Learned):
    """A network that decodes new rows."""

    model: "GenerativeModel"

    @classmethod
    def learn(
        cls, dataset: Dataset, settings: Settings, progress: Progress = SILENT
    ) -> "Generated":
        # Imported here so that holding a result does not mean loading torch.
        from smotecls_core.generative.model import GenerativeModel
        from smotecls_core.generative.spaces import Space
        from smotecls_core.numerics.devices import generator_on

        method, generator = METHODS[settings.method], generator_on(settings.device, settings.seed)
        space = Space.of(dataset, settings.image_shape if method.reads_images else None)
        network = method.load()(space.data_shape, generator, settings.latent_oversampler)
        steps = settings.model.steps
        return cls(
            dataset, GenerativeModel.fit(dataset, space, network, steps, generator, progress)
        )

    @property
    def nbytes(self) -> int:
        return self.dataset.matrix.nbytes + self.model.nbytes

    def losses(self, code: int | None = None) -> np.ndarray:
        return self.model.losses

    def resample(
        self, settings: Settings, pins: Pins = NO_PINS, targets: Targets | None = None
    ) -> Resampling:
        targets = targets_of(self.dataset, settings, targets)
        return self.model.resample(targets, settings.seed, settings.links, settings.unlinks)


def check_thresholds(dataset: Dataset, settings: Settings) -> None:
    labels = [dataset.classes[code] for code in smaller_classes(dataset.sizes)]
    for by_label in (settings.keep_easy, settings.keep_hard):
        for label in by_label if settings.filters and isinstance(by_label, dict) else ():
            if label not in labels:
                raise InputError(
                    f"There is a threshold for {label!r}, which is not a smaller class here. "
                    f"Name one of: {', '.join(map(repr, labels))}."
                )
