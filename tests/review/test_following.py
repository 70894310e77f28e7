"""Decisions find their rows in a later file, and never another row."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.review.fingerprints import as_hex, fingerprints
from smotecls_core.tables.files.reading import read_table
from tests.data import patients

RECIPE = Recipe(target="outcome")
DROP = ("drop", None)


def prepare(table, form="csv"):
    data = io.BytesIO()
    {
        "csv": lambda: table.to_csv(data, index=False),
        "german": lambda: table.to_csv(data, index=False, sep=";", decimal=",", na_rep="NA"),
        "padded": lambda: table.to_csv(data, index=False, float_format="%.5f"),
        "xlsx": lambda: table.to_excel(data, index=False),
        "parquet": lambda: table.to_parquet(data, index=False),
    }[form]()
    return Prepared.of(read_table(data.getvalue(), "table"), RECIPE)


def follow(before, rows, after, form="csv"):
    """The index values in `after` on which decisions about these rows of `before` land."""
    decisions = prepare(before).ledger.decide((), dict.fromkeys(rows, DROP))
    stored = Recipe.from_json(RECIPE.replace(decisions=decisions).to_json().encode())
    return sorted(after.index[list(prepare(after, form).ledger.standing(stored.decisions))])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 1000),
    with_id=st.booleans(),
    form=st.sampled_from(["csv", "german", "padded", "xlsx", "parquet"]),
)
def test_through_sorting_saving_corrections_and_added_rows(seed, with_id, form):
    everyone = patients(200, seed).iloc[:, 0 if with_id else 1 :]
    rng = np.random.default_rng(seed)
    corrected, relabelled, deleted, *others = rows = rng.choice(150, 12, replace=False).tolist()
    later = everyone.copy()
    later.loc[corrected, "marker 2"] += 1
    later.loc[relabelled, "outcome"] = {"well": "relapse"}.get(later["outcome"][relabelled], "well")
    later = later.drop(deleted).sample(frac=1, random_state=seed).iloc[:, ::-1]
    assert follow(everyone[:150], rows, later, form) == sorted([corrected, relabelled, *others])


def test_an_id_is_followed_even_when_every_cell_has_changed():
    later = patients(200, seed=1)
    later.index = pd.Index(patients(200)["patient_id"]).get_indexer(later["patient_id"])
    assert follow(patients(200), [3, 50], later) == [3, 50]


def test_row_numbers_that_are_dealt_anew_are_not_taken_for_ids():
    def numbered(table):
        return table.drop(columns="patient_id").assign(id=np.arange(1, len(table) + 1))

    table = patients(200)
    shuffled = table.sample(frac=1, random_state=0)
    assert follow(numbered(table), [3, 50], numbered(shuffled)) == [3, 50]
    assert follow(numbered(table), [3, 50], numbered(patients(200, seed=1))) == []


def test_a_repeated_id_is_told_apart_by_the_cells():
    visits = patients(200).assign(patient_id=[f"P{row // 4:04}" for row in range(200)])
    assert follow(visits, [5, 6, 9], visits.drop(9)[::-1]) == [5, 6]


def test_the_decision_on_a_deleted_row_does_not_pass_to_its_near_twin():
    table = patients(200).drop(columns="patient_id")
    table.loc[1], table.loc[3] = table.loc[0], table.loc[2]
    table.loc[1, "age"] += 1
    table.loc[[2, 3], "outcome"] = ["well", "relapse"]
    assert follow(table, [1, 3], table.drop([1, 3])) == []
    assert follow(table, [1, 3], table[::-1]) == [1, 3]


def test_twins_take_one_decision_each():
    table = patients(200).drop(columns="patient_id")
    table.loc[1] = table.loc[2] = table.loc[0]
    found = follow(table, [0, 2], table[::-1])
    assert len(found) == 2 and set(found) < {0, 1, 2}


def test_changed_columns_and_lost_rows_are_told_and_their_decisions_kept():
    table = patients(200)
    decisions = prepare(table).ledger.decide((), {3: DROP, 4: DROP})
    recipe = RECIPE.replace(decisions=decisions, columns=tuple(table))
    later = prepare(table.drop(index=4, columns="ward").assign(bed=7))
    lacking, new, matched, lost = later.fit_notes(recipe)
    assert "'ward'" in lacking and "'bed'" in new and matched.startswith("1 of 2")
    assert table["patient_id"][4] in lost
    assert sorted(prepare(table).ledger.standing(later.ledger.renewed(decisions))) == [3, 4]


@pytest.mark.parametrize(
    "cells",
    [
        ["north", "007", "1.50", "TRUE", "", "2020-02-03"],
        [" north", 7.0, 1.5, True, None, "2020-02-03"],
    ],
)
def test_stored_fingerprints_stay_valid(cells):
    columns = [*(pd.Series([cell]) for cell in cells[:-1]), pd.to_datetime(pd.Series(cells[-1:]))]
    assert as_hex(fingerprints(columns, 1)[0]) == "2c267f4a936d1178ba9bf03e4f80511e7b1dcdaf200de796"
