import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator

from smotecls_core.errors import Cancelled
from smotecls_core.filtering.groups import Group
from smotecls_core.filtering.selection import Pins, tally_by_cutoff
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import Progress
from smotecls_core.review.reasons import neighbours
from smotecls_core.tables.files.reading import read_table
from smotecls_core.views.surface import Surface, contour_levels
from tests.data import patients

RECIPE = Recipe(target="outcome")


def dataset_of(table):
    return Prepared.of(read_table(table.to_csv(index=False).encode(), "t.csv"), RECIPE).dataset


@pytest.fixture(scope="module")
def learned():
    return learn(dataset_of(patients()), RECIPE)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.floats(0, 1), st.floats(0, 1), st.booleans(), st.integers(0, 99))
def test_the_sliders_tables_agree_with_the_selection(learned, easy, hard, keep_filtered, seed):
    (inspection,) = learned.inspections.values()
    pins = Pins(*np.random.default_rng(seed).permutation(inspection.minority)[:10].reshape(2, 5))
    recipe = RECIPE.replace(keep_easy=easy, keep_hard=hard, keep_filtered=keep_filtered)
    selection = learned.select(recipe, pins)
    assert selection.trusted[pins.keep].all() and not selection.kept[pins.drop].any()
    for pool, share in zip(inspection.pools, (easy, hard), strict=True):
        kept = tally_by_cutoff(pool, len(learned.dataset), pins, keep_filtered, lambda s: s.kept)
        assert kept[pool.kept_count(share)] == selection.kept[pool.rows].sum()


def test_the_drawn_contour_runs_between_kept_and_removed_rows(learned):
    (inspection,) = learned.inspections.values()
    pool, estimate = inspection.hard, inspection.estimates[Group.HARD_MINORITY]
    surface = Surface.of(estimate, 200)
    drawn = RegularGridInterpolator((surface.x, surface.y), np.log(surface.density).T)
    heights, levels = drawn(inspection.latent[pool.rows]), contour_levels(pool, estimate, False)
    for kept in range(1, len(pool.rows)):
        assert heights[:kept].min() > levels[kept] - 0.02
        assert heights[kept:].max() < levels[kept] + 0.02


@pytest.mark.parametrize("method", ["guided", "paper"])
@pytest.mark.parametrize("stop_at", [0.2, 0.6])
def test_training_can_be_cancelled_on_the_way(learned, method, stop_at):
    seen = []

    def listen(done, step):
        seen.append(done)
        if done > stop_at:
            raise Cancelled

    with pytest.raises(Cancelled):
        learn(learned.dataset, RECIPE.replace(method=method), Progress(listen))
    assert seen == sorted(seen) and seen[-1] < stop_at + 0.2


def test_a_copied_common_row_has_its_twin_as_nearest_neighbour():
    table = patients()
    twin = table.index[table["outcome"] == "well"][0]
    table.loc[len(table)] = {**table.loc[twin], "outcome": "relapse", "patient_id": "P99999"}
    dataset = dataset_of(table)
    assert neighbours(dataset, len(table) - 1)[0] == twin
