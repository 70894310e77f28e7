import json
from pathlib import Path

import pytest

from smotecls_core.errors import InputError
from smotecls_core.pipeline.recipe import Recipe

VERSION_1 = Path(__file__).with_name("recipe-v1.json")


def test_a_stored_version_1_recipe_opens_whole():
    recipe = Recipe.from_json(VERSION_1.read_bytes())
    assert json.loads(recipe.to_json()).items() >= json.loads(VERSION_1.read_bytes()).items()
    assert recipe.shares("relapse") == (0.95, 0.5) and recipe.shares("other") == (0.95, "auto")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"colour": "red"}, "Unknown setting 'colour'"),
        ({"model": {"depth": 3}}, "Unknown setting 'model.depth'"),
        ({"keep hard": 1}, "Unknown setting 'keep hard'"),
        ({"keep_hard": 1.5}, "keep_hard: 1.5. Give at most 1 or 'auto'"),
        ({"keep_hard": {"a": "x"}}, "keep_hard.a: 'x'. Give a number or 'auto'"),
        ({"seed": "one"}, "seed: 'one'. Give a whole number"),
        ({"pins": {}}, "pins.file_sha256 is missing"),
        ({"method": "magic"}, "method"),
        ({"model": {"steps": 10**9}}, "model.steps"),
    ],
)
def test_what_is_not_understood_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Recipe.from_json(json.dumps({"version": 1, "target": "y", **change}).encode())


@pytest.mark.parametrize("data", [b"", b"a,b\n1,2", b"[1]", b'{"target": "y"}', b"\x80\x04K"])
def test_other_files_are_not_recipes(data):
    with pytest.raises(InputError, match="not a recipe"):
        Recipe.from_json(data)
