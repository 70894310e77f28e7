"""The page's logic, without a browser."""

import shlex

import numpy as np
import pandas as pd
import pytest

from smotecls_app.page.common.state import TRAIN, Source, State
from smotecls_app.page.export.snippets import command_line
from smotecls_app.page.setup import opening
from smotecls_app.page.setup.images import likely_shape, read_shape
from smotecls_core.errors import InputError
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.views.axes import GAP, Axis, Distribution, telling_columns
from tests.data import dataset_of, patients


def opened(frame):
    state = State()
    opening.open_source(state, Source(frame.to_csv(index=False).encode(), "table.csv"))
    return state


def test_a_recipe_on_a_balanced_table_is_refused_in_words():
    state = opened(patients(40).assign(outcome=["a", "b"] * 20))
    opening.open_recipe(state, Recipe(target="outcome"))
    with pytest.raises(InputError, match="equal in size"):
        state.jobs[TRAIN].outcome.result(60)


def test_a_recipe_that_does_not_fit_changes_nothing():
    state = opened(patients(100))
    state.change(keep_hard=0.3)
    with pytest.raises(InputError, match="no column 'churn'"):
        opening.open_recipe(state, Recipe(target="churn"))
    assert (state.recipe.target, state.recipe.keep_hard) == ("outcome", 0.3)


def test_each_target_and_method_keeps_its_thresholds():
    state = opened(patients(100))
    steps = [("method", "paper"), ("target", "ward"), ("target", "outcome"), ("method", "guided")]
    found = []
    for share, (name, value) in enumerate(steps, 1):
        state.change(keep_hard=share / 10)
        state.change(**{name: value})
        found.append(state.recipe.keep_hard)
    assert found == ["auto", "auto", 0.2, 0.1]


@pytest.mark.parametrize("name", ["a b.csv", "Tom's (1) & co.csv", "-x.csv", "é;#.csv"])
def test_commands_quote_as_every_shell_does(name):
    line = command_line(name, "r.json", "out.csv", None)
    assert shlex.split(line)[2].removeprefix("./") == name
    # To cmd, a single quote is a letter.
    assert line.split('"')[1].removeprefix("./") == name


def test_commands_hold_nothing_that_a_shell_would_expand():
    assert not set("$%`!\\“") & set(command_line('$(a)%b%`c`!\\“".csv', "r.json", "o.csv", None))


def test_image_shapes_are_read_as_typed_and_offered_only_for_pixels():
    for text in ("28x28", "28×28", " 28 X 28 ", "(28, 28)", "28 by 28", "28*28"):
        assert read_shape(text) == (28, 28)
    with pytest.raises(InputError, match="height and width"):
        read_shape("28")
    pixels, y = np.random.default_rng(0).integers(0, 256, (50, 192)), np.arange(50) < 10
    tables = pixels[:, :64], pixels, pixels[:, :65], 100 * pixels[:, :64]
    shapes = [likely_shape(dataset_of(X, y).features) for X in tables]
    assert shapes == [(8, 8), (8, 8, 3), None, None]


def test_levels_get_a_bar_each_in_their_natural_order_and_gaps_are_counted():
    everything = {"kept": np.ones(5, dtype=bool)}
    bars = Distribution.of(pd.Series(["305", "7", "12", "4+", None], dtype="str"), everything)
    assert bars.levels == ("4+", "7", "12", "305", GAP)
    assert bars.shares["kept"].tolist() == [0.2] * 5
    assert Distribution.of(pd.Series([305.0, 7, 12, 7, 7]), everything).levels == ("7", "12", "305")

    ages = pd.Series(np.arange(100.0)).mask(lambda age: age < 10)
    for values in (ages, pd.to_datetime(ages, unit="D")):
        bars = Distribution.of(values, {"kept": np.ones(100, dtype=bool)})
        assert bars.gaps == {"kept": 0.1} and bars.shares["kept"].sum() == pytest.approx(0.9)
        assert Axis.of(values, 0).gaps == 10


def test_rows_of_one_level_are_drawn_apart_but_at_their_level():
    axis = Axis.of(pd.Series(["no", "yes"] * 50), 0)
    assert len(set(axis.places)) == 100
    assert [axis.levels[at] for at in axis.places.round().astype(int)] == ["no", "yes"] * 50


def test_the_columns_that_tell_the_class_apart_come_first():
    rng = np.random.default_rng(0)
    y = rng.random(600) < 0.2
    X = pd.DataFrame({"sex": rng.choice(["f", "m"], 600), "noise": rng.normal(size=600)})
    X = X.assign(plan=np.where(y & (rng.random(600) < 0.6), "a", "b"), age=rng.normal(2.0 * y))
    assert telling_columns(dataset_of(X, y), 1)[:2] == ["age", "plan"]
