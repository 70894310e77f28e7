"""The default filter on whole tables: what it removes, how it ranks, and what its picture keeps.

python -m benchmarks.filter [--data DIR]
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness
from sklearn.metrics import average_precision_score, roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks import data
from benchmarks.peer import peer_filter
from benchmarks.report import Record, resumable, show
from smotecls_core.filtering import evidence, kinship, noise
from smotecls_core.filtering.groups import GROUP_NAMES
from smotecls_core.pipeline.learning import Filtered
from smotecls_core.pipeline.settings import Settings
from smotecls_core.progress import SILENT
from smotecls_core.samples import simulation
from smotecls_core.tables.datasets.dataset import Dataset

SUITES = {"wide": data.WIDE_SUITE, "twelve": data.PAPER_SETS, "unseen": data.UNSEEN}
# Other seeds than those that the defaults were developed with.
PLANTINGS = {"wide": range(10, 16), "twelve": range(10, 12), "unseen": range(10, 12)}
SIMULATIONS = range(1_000, 1_040)
ABLATIONS = {
    "The rule": {},
    "Any separation": {"WELL_SEPARATED": 0},
    "Separation 0.96": {"WELL_SEPARATED": 0.96},
    "Likelier than 0.5": {"LIKELY_ENOUGH": 0.5},
    "Likelier than 0.3": {"LIKELY_ENOUGH": 0.3},
    "No prior on clean labels": {"PRIOR_CLEAN": 1 / 61},
    "Prior 0.9": {"PRIOR_CLEAN": 0.9},
    "Any class size": {"FEWEST_ROWS": 0},
    "One spread": {"SPREADS": (1.0,)},
    "No wide spread": {"SPREADS": noise.SPREADS[:-1]},
}
_SEPARATES_WELL = 0.97  # AUROC on the published labels, but for rows that the rule removes


def _inspect(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each row's doubt, and whether it goes."""
    learned = Filtered.learn(dataset, Settings())
    return learned.inspections[1].noise_score, ~learned.select(Settings()).kept


def _ablated(dataset: Dataset) -> dict[str, np.ndarray]:
    """The rare rows that each variation of the rule removes."""
    kin, rare = kinship.Kinship.of(dataset), np.flatnonzero(dataset.codes == 1)
    found = evidence.gather(dataset, dataset.codes == 1, kin, "auto", SILENT)
    scores, removed = (found.scores[rare], found.scores[found.reference]), {}
    for name, constants in ABLATIONS.items():
        with patch.dict(vars(noise), constants):
            removed[name] = noise.estimate_noise(*scores, kin.weights(rare)).suspect
    return removed


def _clean(dataset: Dataset) -> Record:
    rare, (doubt, removed) = dataset.codes == 1, _inspect(dataset)
    with patch.object(kinship, "_SHUFFLE", 1):
        again = _inspect(dataset)[1]
    record = {
        "removed": removed[rare].mean(),
        "peer removed": 1 - peer_filter(dataset.matrix, dataset.codes, 0)[1][rare].mean(),
        "other folds move": abs(removed[rare].mean() - again[rare].mean()),
        "same rows": (removed & again).sum() / removed.sum() if removed.any() else None,
        "separation": roc_auc_score(rare[~removed], np.where(rare, 1 - doubt, doubt)[~removed]),
    }
    record |= {f"lost: {name}": rows.mean() for name, rows in _ablated(dataset).items()}
    few = dataset.take(np.r_[np.flatnonzero(rare)[:12], np.flatnonzero(~rare)[:800]])
    record |= {f"lost of 12: {name}": rows.mean() for name, rows in _ablated(few).items()}
    inspection = Filtered.learn(dataset, Settings()).inspections[1]
    for group, name in enumerate(GROUP_NAMES):
        if len(rows := np.flatnonzero(inspection.groups == group)[:1_000]) > 25:
            real = dataset.matrix[rows]
            kept_by = partial(trustworthiness, real, n_neighbors=10)
            record[f"VAE: {name}"] = kept_by(inspection.latent[rows])
            record[f"PCA: {name}"] = kept_by(PCA(2).fit_transform(real))
    return record


def _planted(dataset: Dataset, seed: int) -> Record:
    rng, rare = np.random.default_rng(seed), dataset.codes == 1
    missed = rare & (rng.permutation(len(rare)) < len(rare) / 4)
    hidden, common = replace(dataset, codes=(rare & ~missed).astype(int)), ~rare | missed
    noisy, wrong = data.plant_noise(dataset, 0.5, seed)
    rare, (doubt, removed) = noisy.codes == 1, _inspect(noisy)
    doubled = _inspect(noisy.take(np.tile(np.arange(len(noisy)), 2)))[0][: len(noisy)]
    peers = [peer_filter(rows.matrix, rows.codes, seed)[0] for rows in (noisy, hidden)]
    record = {
        "AUROC": roc_auc_score(wrong[rare], doubt[rare]),
        "peer AUROC": roc_auc_score(wrong[rare], peers[0][rare]),
        "doubled AUROC": roc_auc_score(wrong[rare], doubled[rare]),
        "AP": average_precision_score(missed[common], _inspect(hidden)[0][common]),
        "peer AP": average_precision_score(missed[common], peers[1][common]),
        "noise removed": removed[wrong].mean(),
    }
    for name, rows in _ablated(noisy).items():
        record[f"caught: {name}"] = rows[wrong[rare]].mean()
        record[f"lost with noise: {name}"] = rows[~wrong[rare]].mean()
    return record


def _table(folder: Path | None, name: str, suite: str) -> list[Record]:
    dataset = data.dataset(name, folder)
    # With a third of the rows rare, the planted ones would make it the larger class.
    seeds = PLANTINGS[suite] if dataset.sizes[1] < dataset.sizes[0] / 2 else ()
    with threadpool_limits(1):
        return [_clean(dataset), *(_planted(dataset, seed) for seed in seeds)]


def _simulated(seed: int) -> list[Record]:
    table, truth = simulation(seed)
    removed = _ablated(data.as_dataset(table[["x", "y"]], table["label"]))
    truth = truth[truth != "common"]
    return [
        {"rule": name, **pd.Series(rows == (truth == "noise")).groupby(truth).mean()}
        for name, rows in removed.items()
    ]


def main() -> None:
    parser = data.parser_with_data(__doc__)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    tasks = [
        {"name": name, "suite": suite}
        for suite, names in SUITES.items()
        for name in data.available(names, options.data)
    ]
    results = resumable("filter", partial(_table, options.data), tasks, options.jobs)
    results = results.groupby(["suite", "name"], sort=False).mean()
    headline = results.filter(regex="^[^:]*$")
    show("By table", headline)
    show("Means", headline.groupby("suite", sort=False).mean().T)
    show("Trustworthiness", results.filter(regex="^(VAE|PCA)").groupby("suite").mean().T)

    seeds = [{"seed": seed} for seed in SIMULATIONS]
    simulated = resumable("filter_simulation", _simulated, seeds, options.jobs)
    well = results["separation"] >= _SEPARATES_WELL
    print("\nSeparating well:", *results.index[well].get_level_values("name"))

    def by_rule(prefix: str) -> pd.DataFrame:
        return results[[f"{prefix}: {name}" for name in ABLATIONS]].set_axis(ABLATIONS, axis=1)

    ablation = {
        "clean rows lost": by_rule("lost").mean(),
        "worst overlapping table": by_rule("lost")[~well].max(),
        "lost of 12 rare rows": by_rule("lost of 12").mean(),
        "noise removed where well separated": by_rule("caught")[well].mean(),
        "good rows lost with noise": by_rule("lost with noise").mean(),
        **simulated.groupby("rule")[["noise", "large", "small"]].mean(),
    }
    show("The rule's constants, in percent", 100 * pd.DataFrame(ablation).loc[list(ABLATIONS)], 1)


if __name__ == "__main__":
    main()
