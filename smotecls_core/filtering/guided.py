"""The default variant: one doubt per row decides its group, its fate and its density."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from smotecls_core.filtering.evidence import gather
from smotecls_core.filtering.groups import Group, pooled
from smotecls_core.filtering.inspection import Inspection, Pool
from smotecls_core.filtering.kinship import Kinship
from smotecls_core.filtering.noise import WELL_SEPARATED, NoiseEstimate, doubts, estimate_noise
from smotecls_core.filtering.picture import Drawing, Picture
from smotecls_core.filtering.prior import Prior
from smotecls_core.filtering.settings import ModelSettings
from smotecls_core.progress import Progress
from smotecls_core.tables.datasets.dataset import Dataset

_WHERE = "Look at them among the suspects."


def inspect(
    dataset: Dataset,
    minority: np.ndarray,
    kinship: Kinship,
    settings: ModelSettings,
    seed: int,
    progress: Progress,
) -> Inspection:
    """The seed shapes only the picture: which rows go depends on the table alone."""
    evidence = gather(dataset, minority, kinship, settings.classifier, progress)
    scores, rare = evidence.scores, np.flatnonzero(minority)
    doubt = doubts(scores, minority)
    groups = (2 * minority + (doubt > 0.5)).astype(np.int8)
    noise = estimate_noise(scores[rare], scores[evidence.reference], kinship.weights(rare))
    credence = np.ones(len(dataset), dtype=np.float32)
    credence[rare] = noise.credence

    prior = Prior.of(settings, settings.latent_size or 2)
    matrix = partial(dataset.encoder.expand, dataset.compact)
    picture = Drawing(partial(_draw, matrix, groups, doubt, prior, settings, seed))
    pools = pooled(groups, settings.ablation is not None)
    keys = -picture().density if settings.ablation else doubt

    def pool(group: Group) -> Pool:
        suspect = noise.suspect[pools[rare] == group]
        share = 1 - suspect.mean() if len(suspect) else 1.0
        return Pool.of(pools == group, keys, share, picture)

    return Inspection(
        groups=groups,
        noise_score=doubt,
        credence=credence,
        easy=pool(Group.EASY_MINORITY),
        hard=pool(Group.HARD_MINORITY),
        centres=prior.centres[prior.component_of],
        reason=_reason(noise, doubt[rare] > 0.5),
        log_odds=evidence.log_odds,
        importance=evidence.importance,
        picture=picture,
    )


def _draw(matrix: Callable[[], np.ndarray], *arguments: Any) -> Picture:
    # Imported here, since only the picture needs torch.
    from smotecls_core.filtering.layout import lay_out

    return lay_out(matrix(), *arguments)


def _reason(noise: NoiseEstimate, doubtful: np.ndarray) -> str:
    removed, left = int(noise.suspect.sum()), int((doubtful & ~noise.suspect).sum())
    if removed:
        text = (
            f"{_rows(removed, 'rare row scores', 'rare rows score')} just like common ones, though "
            "the classes separate well, so the automatic thresholds remove them."
        )
        more = f" They keep {_rows(left, 'more that looks', 'more that look')} doubtful."
        return f"{text}{more * bool(left)} {_WHERE}"
    if not left:
        return "No rare row looks doubtful, so the automatic thresholds keep all."
    why = (
        "the evidence is too weak to call a label wrong"
        if noise.separation >= WELL_SEPARATED
        else "the classes overlap too much to tell wrong labels from unusual rows"
    )
    counted = _rows(left, "rare row looks", "rare rows look")
    return f"{counted} doubtful. The automatic thresholds keep all: {why}. {_WHERE}"


def _rows(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
