"""The default variant, in which low density means a doubtful label."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from smotecls_core.filtering import classifiers
from smotecls_core.filtering.confidence import resemblance
from smotecls_core.filtering.difficulty import difficulty_groups
from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.noise import NoiseEstimate, estimate_noise
from smotecls_core.filtering.prior import Prior
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.numerics.density import Density
from smotecls_core.progress import Progress


@dataclass
class Guided:
    learning_rate: ClassVar[float] = 1e-2
    STEPS: ClassVar[int] = 120
    BATCH_ROWS: ClassVar[int] = 128
    CLOUD_SPREAD: ClassVar[float] = 0.65  # in standard deviations of the prior
    CLOUD_RADIUS: ClassVar[float] = 3.0  # in standard deviations of the cloud
    CONFIDENCE_POWER: ClassVar[int] = 12
    BANDWIDTH: ClassVar[float] = 0.15
    ASKED_MAJORITY_ROWS: ClassVar[tuple[int, int]] = (1_500, 5_000)

    groups: np.ndarray
    prior: Prior
    weights: np.ndarray
    noise: NoiseEstimate

    @classmethod
    def weigh(
        cls,
        matrix: np.ndarray,
        minority: np.ndarray,
        settings: ModelSettings,
        rng: np.random.Generator,
        progress: Progress,
    ) -> "Guided":
        if settings.classifier == "auto":
            scores, fitted = resemblance(matrix, minority, rng, progress.part(0, 0.6))
        else:
            seed, fitted = int(rng.integers(2**31)), np.arange(len(matrix))
            scores = classifiers.out_of_fold(
                settings.classifier, matrix, minority, seed, progress.part(0, 0.6)
            )
        noise = estimate_noise(scores, minority, fitted)

        # A majority row's group changes no one's fate, so only the likeliest hard ones are asked.
        rare = int(minority.sum())
        count = min(len(matrix), rare + int(np.clip(rare, *cls.ASKED_MAJORITY_ROWS)))
        asked = np.sort(np.argpartition(np.where(minority, np.inf, scores), -count)[-count:])
        groups = difficulty_groups(
            matrix, minority, settings.n_neighbors, asked, progress.part(0.6, 1)
        )

        prior = Prior.of(settings, settings.latent_size or 2)
        # Majority rows are never removed, and so many would smear the picture if they drifted far.
        doubt = (1 - noise.confidence) / 2
        doubt = np.where(minority, doubt, doubt**2) * (not prior.conditional)
        other = np.where(minority, Group.EASY_MAJORITY, Group.EASY_MINORITY)
        weights = np.zeros((len(matrix), len(prior.centres)), dtype=np.float32)
        weights[np.arange(len(matrix)), prior.component_of[groups]] = 1 - doubt
        weights[np.arange(len(matrix)), prior.component_of[other]] = doubt
        return cls(groups, prior, weights, noise)

    def beta(self, columns: int) -> float:
        return 0.1

    def batches(self, steps: int | None, rng: np.random.Generator) -> np.ndarray:
        """The groups share each batch equally, or the small ones would barely be learned."""
        members = [np.flatnonzero(self.groups == group) for group in Group]
        members = [rows for rows in members if len(rows)]
        shape = (steps or self.STEPS, self.BATCH_ROWS // len(members))
        return np.hstack([rng.choice(rows, shape) for rows in members])

    def positions(self, means: np.ndarray) -> np.ndarray:
        """The mixture's mean, after each component is standardised about its prior centre.

        No one β suits all tables: too high collapses a cloud to a line and too low lets it wander.
        """
        spread = self.CLOUD_SPREAD * self.prior.variance**0.5
        offsets = np.zeros((len(means), means.shape[2]), dtype=np.float32)
        for component, weights in enumerate(self.weights.T):
            rows = np.flatnonzero(weights)
            if len(rows) == 0:
                continue
            own = self.prior.component_of[self.groups[rows]] == component
            points = means[rows, component]
            white = _whitened(points, points[own] if own.sum() > 4 * points.shape[1] else points)
            radius = np.sqrt(np.einsum("ij,ij->i", white, white)) / self.CLOUD_RADIUS + 1e-9
            offsets[rows] += (weights[rows] * np.tanh(radius) / radius)[:, None] * white
        return (self.weights @ self.prior.centres + spread * offsets).astype(np.float32)

    def density(self, points: np.ndarray, rows: np.ndarray) -> Density:
        filtered = self.groups[rows] >= Group.EASY_MINORITY
        weights = self.noise.confidence[rows] ** (self.CONFIDENCE_POWER * filtered)
        return Density.weighted(points, weights, self.BANDWIDTH)

    def noise_scores(self, density: np.ndarray) -> np.ndarray:
        return 1 - self.noise.confidence

    def suggested_share(self, group: Group, rows: np.ndarray) -> float:
        return 1 - float(self.noise.suspect[rows].mean())

    def advice(self) -> str:
        suspects = int(self.noise.suspect.sum())
        if suspects:
            rows = "1 rare row scores" if suspects == 1 else f"About {suspects:,} rare rows score"
            return f"{rows} just like the other rows, beyond what overlap explains."
        if self.noise.classes_overlap:
            return "The classes overlap, and overlap is not noise, so every row is kept."
        return "Nothing points to wrong labels, so every row is kept."


def _whitened(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`points`, shifted and scaled so that `reference` has zero mean and unit covariance."""
    reference = reference[:: 1 + len(reference) // 20_000]
    variances, axes = np.linalg.eigh(np.cov(reference, rowvar=False, bias=True))
    whitener = (axes / np.sqrt(np.maximum(variances, 1e-8))) @ axes.T
    return (points - reference.mean(axis=0)) @ whitener.astype(np.float32)
