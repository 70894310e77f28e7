"""A file's folds, as the page and the command score them, and the words that name them."""

from dataclasses import dataclass

from smotecls_core.evaluation.gains import Choosers, choosers_of
from smotecls_core.pipeline.methods import METHODS
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.pipeline.settings import Settings
from smotecls_core.tables.datasets.dataset import Dataset
from smotecls_core.tables.datasets.splits import Split, split_folds


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    splits: list[Split]
    choosers: Choosers
    description: str

    @classmethod
    def of(
        cls, prepared: Prepared, recipe: Recipe, folds: int | None = None, repeats: int = 1
    ) -> "Study":
        """Decisions on single rows are left out: they were made with every label in view."""
        if any(recipe.learns_from(one) for review in recipe.decisions for one in review.rows):
            prepared = Prepared.of(prepared.table, recipe.replace(decisions=()))
        dataset = prepared.dataset
        splits = split_folds(dataset, folds, prepared.ties, recipe.seed, repeats)
        parts = [f"{len(splits) // repeats} folds of {len(dataset):,} rows"]
        if repeats > 1:
            parts.append(f"repeated {repeats} times")
        if prepared.time:
            parts.append(f"each trained on earlier rows by {prepared.time!r}")
        parts.append(f"grouped by {prepared.group!r}" if prepared.group else "no group column")
        description = f"Target {prepared.target!r}, {', '.join(parts)}, seed {recipe.seed}."
        if recipe.decisions:
            description += " Labels are the file's own, without your decisions."
        return cls(dataset, splits, choosers_of(splits), description)


def describe_settings(settings: Settings) -> str:
    parts = [METHODS[settings.method].title, f"ratio {settings.ratio:g}"]
    if settings.filters:
        mixing = settings.mixing
        parts += [f"τ1 {_share(settings.keep_easy)}", f"τ2 {_share(settings.keep_hard)}"]
        parts += [mixing.oversampler, f"focus {mixing.focus:g}"] * bool(settings.ratio)
        parts += ["filtered rows kept"] * settings.keep_filtered
    return f"Your settings: {', '.join(parts)}."


def _share(share: object) -> str:
    if isinstance(share, dict):
        return f"({', '.join(f'{label}: {_share(one)}' for label, one in share.items())})"
    return f"{100 * share:g}%" if isinstance(share, float) else str(share)
