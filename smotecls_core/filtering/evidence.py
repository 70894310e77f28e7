"""How much each row looks like the minority, by models that saw neither it nor its kin."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from smotecls_core.filtering import classifiers
from smotecls_core.filtering.kernel import kernel_scores
from smotecls_core.filtering.kinship import Kinship
from smotecls_core.filtering.settings import Classifier
from smotecls_core.numerics.boosting import Booster
from smotecls_core.numerics.threads import each, in_batches
from smotecls_core.progress import Progress
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.datasets.dataset import Dataset

_MOST_RARE_ROWS = 2_500
_FEWEST_COMMON_ROWS = 2_000
_COMMON_PER_RARE = 3
_SHORTLIST = 10  # per rare row: other common rows that get all three models, not only the booster
_FOLDS = (8, 4)  # for a class of up to `_FEW_RARE_ROWS`, and for a larger one
_FEW_RARE_ROWS = 60
_MOST_SLOTS = 64  # of all categories, for the trees and the kernel
_TREES = (32, 128)  # the more for small tables, where they cost little
_ROWS_TIMES_TREES = 120_000
_LEAF_ROWS = 8
_BAG_SHARE = 0.55
_BATCH_ROWS = 16_384
_STEP = "Scoring the labels"


@dataclass(frozen=True, eq=False)
class Scorer:
    """A boosted model of one class, for rows that are laid out like `Features.matrix`."""

    booster: Booster
    columns: np.ndarray

    def __call__(self, values: np.ndarray) -> np.ndarray:
        """Log odds, at the class sizes of the sample that it learned from."""
        return in_batches(
            lambda rows: self.booster.log_odds(_plain(rows, self.columns)), values, _BATCH_ROWS
        )


@dataclass(frozen=True, eq=False)
class Evidence:
    scores: np.ndarray  # by row, higher for those that look like the minority
    reference: np.ndarray  # a random sample of the majority's rows
    log_odds: Scorer
    importance: np.ndarray  # by feature column; it sums to 1


def gather(
    dataset: Dataset,
    minority: np.ndarray,
    kinship: Kinship,
    classifier: Classifier,
    progress: Progress,
) -> Evidence:
    """Three models' scores combined, or those of the `classifier` asked for.

    Boosting finds sharp rules, gaps and levels, extra trees are steady on few rows, and a kernel,
    stretched along the columns that both use, draws smooth boundaries.
    """
    order, units, values = kinship.order, kinship.units, dataset.features.matrix
    is_rare = minority[order]
    rare, common = order[is_rare], order[~is_rare]
    wanted = max(_FEWEST_COMMON_ROWS, _COMMON_PER_RARE * min(len(rare), _MOST_RARE_ROWS))
    reference, unseen = common[:wanted], common[wanted:]
    taught = order[np.isin(order, np.r_[rare[:_MOST_RARE_ROWS], reference], kind="table")]
    target = minority[taught].astype(float)

    # Units with a rare row are dealt out first, so that every fold gets its share of them.
    dealt = np.lexsort([np.arange(units.max() + 1), np.bincount(units, minority) == 0])
    count = _FOLDS[len(rare) > _FEW_RARE_ROWS]
    folds = (np.argsort(dealt) % count)[units]
    roles = np.array([column.role for column in dataset.features.schema.columns])
    columns = np.flatnonzero(roles != Role.CARRIED)
    plain, categorical = _plain(values[taught], columns), roles[columns] == Role.CATEGORY

    def boost(fold: int) -> tuple[Booster, np.ndarray]:
        seen, held = folds[taught] != fold, np.flatnonzero(folds == fold)
        booster = Booster.fit(plain[seen], target[seen], categorical)
        batches = np.array_split(held, 1 + len(held) // _BATCH_ROWS) if len(held) else []
        odds = [booster.log_odds(_plain(values[batch], columns)) for batch in batches]
        return booster, np.concatenate([[], *odds])

    boosted, gains = np.empty(len(dataset)), np.zeros(len(roles))
    for fold, (booster, odds) in enumerate(each(boost, range(count), progress.part(0, 0.4), _STEP)):
        boosted[folds == fold] = expit(odds)
        gains[columns] += booster.gains

    if len(unseen) > (most := _SHORTLIST * min(len(rare), _MOST_RARE_ROWS // 5)):
        unseen = unseen[np.argpartition(boosted[unseen], -most)[-most:]]
    asked = np.concatenate([taught, rare[_MOST_RARE_ROWS:], unseen])
    rows, sources = _telling(dataset, asked, gains, roles == Role.CATEGORY)
    by_trees, splits = _out_of_bag(rows, target, units[asked], progress.part(0.4, 0.7))
    stretch = _relative(np.sqrt(gains[sources])) + _relative(splits)
    if classifier == "auto":
        progress(0.7, _STEP)
        rows *= _relative(stretch).astype(np.float32)
        parts = [boosted[asked], by_trees, kernel_scores(rows, target, units[asked])]
        combined = _by_merit(np.array(parts), target)
    else:
        part = progress.part(0.7, 1)
        combined = classifiers.out_of_fold(classifier, rows, target, folds[asked], part)

    # The rest look clearly common, and take the score that the booster's rank stands for.
    of_reference = combined[np.flatnonzero(target == 0)]
    scores = np.interp(boosted, np.sort(boosted[reference]), np.sort(of_reference))
    scores[asked] = combined
    importance = _relative(np.bincount(sources, splits, len(roles))) + _relative(gains)
    importance *= roles != Role.CARRIED
    return Evidence(
        kinship.shared(scores), reference, Scorer(booster, columns), importance / importance.sum()
    )


def _by_merit(scores: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The models' standardised scores, weighted by how much of the labels each one explains."""
    known = scores[:, : len(target)]
    spreads = known.std(axis=1) + 1e-12
    agreement = known @ (target - target.mean()) / spreads / len(target)
    return _relative(np.maximum(agreement, 0) ** 2) / spreads @ scores


def _telling(
    dataset: Dataset, asked: np.ndarray, gains: np.ndarray, categorical: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """These rows with only the commoner levels of the categories that boosting used.

    The second result is the feature column behind each of their columns.
    """
    sources, sample = dataset.encoder.positions, dataset.encoded(asked[:2_000])
    slots = np.flatnonzero(categorical[sources])
    worth = (gains[sources[slots]] + 1e-6) * sample[:, slots].var(axis=0)
    kept = np.delete(np.arange(len(sources)), slots[np.argsort(-worth)[_MOST_SLOTS:]])
    rows = in_batches(lambda part: dataset.encoded(part).take(kept, axis=1), asked, 4_096)
    return rows, sources[kept]


def _plain(values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    chosen = values if len(columns) == values.shape[1] else values[:, columns]
    return chosen.clip(-1e37, 1e37).astype(np.float32, copy=False)


def _relative(weights: np.ndarray) -> np.ndarray:
    return weights / weights.mean() if weights.any() else np.ones(len(weights))


def _out_of_bag(
    rows: np.ndarray,
    target: np.ndarray,
    units: np.ndarray,
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    """Extra trees' scores and column importances. The first rows have a `target`.

    ExtraTreesRegressor cannot bag by unit, and takes longer to set up a tree than these to grow.
    """
    tried_columns = min(rows.shape[1], 2 * int(rows.shape[1] ** 0.5))
    leaf_rows = int(np.clip(target.sum() // 3, 1, _LEAF_ROWS))
    units = np.unique(units, return_inverse=True)[1]

    def grow(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        bagged = np.random.default_rng(seed).random(units.max() + 1) < _BAG_SHARE
        bagged[units[seed % len(target)]] = True
        bag, unseen = np.flatnonzero(bagged[units[: len(target)]]), np.flatnonzero(~bagged[units])
        tree = ExtraTreeRegressor(
            min_samples_leaf=leaf_rows, max_features=tried_columns, random_state=seed
        )
        with config_context(skip_parameter_validation=True):
            grown = tree.fit(rows[bag], target[bag], check_input=False).tree_
        return unseen, grown.predict(rows[unseen]).ravel(), grown.compute_feature_importances()

    total, votes, importance = np.zeros(len(rows)), np.zeros(len(rows)), np.zeros(rows.shape[1])
    seeds = range(np.clip(_ROWS_TIMES_TREES // len(target), *_TREES))
    for unseen, predicted, gains in each(grow, seeds, progress, _STEP):
        total[unseen] += predicted
        votes[unseen] += 1
        importance += gains
    return total / np.maximum(votes, 1), importance
