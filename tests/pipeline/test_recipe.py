import json
from pathlib import Path

import pandas as pd
import pytest

from smotecls_core.errors import InputError
from smotecls_core.pipeline.files import open_table
from smotecls_core.pipeline.recipe import Recipe
from tests.data import patients

VERSION_1 = Path(__file__).with_name("recipe-v1.json")


def test_a_stored_version_1_recipe_opens_whole():
    recipe = Recipe.from_json(VERSION_1.read_bytes())
    old, new = json.loads(VERSION_1.read_bytes()), json.loads(recipe.to_json())
    pins = old.pop("pins")
    assert new.items() >= (old | {"version": 2}).items()
    (review,) = recipe.decisions
    assert review.file_sha256 == pins["file_sha256"]
    assert {one.row: one.action for one in review.rows} == {4: "keep", 17: "keep", 9: "drop"}
    assert Recipe.from_json(recipe.to_json().encode()) == recipe
    assert recipe.shares("relapse") == (0.95, 0.5) and recipe.shares("other") == (0.95, "auto")


def test_a_stored_version_2_recipe_opens_whole():
    stored = VERSION_1.with_name("recipe-v2.json").read_bytes()
    assert json.loads(Recipe.from_json(stored).to_json()) == json.loads(stored)


def test_version_1_keeps_its_oversampler_and_its_sheet(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        patients(100).to_excel(book, sheet_name="first", index=False)
        patients(200).to_excel(book, sheet_name="largest", index=False)
    found = []
    for version in (1, 2):
        recipe = Recipe.from_json(b'{"version": %d, "target": "outcome"}' % version)
        table, _ = open_table(tmp_path / "book.xlsx", recipe)
        found.append((recipe.mixing.oversampler, len(table.cells)))
    assert found == [("smote", 200), ("crossover", 100)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "version 3"),
        ({"pins": {"file_sha256": "", "keep": [4], "drop": [4]}}, "Row 4 has two"),
        ({"version": 2, "pins": None}, "Unknown setting 'pins'"),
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
