"""The sheet's way out and back."""

import numpy as np
import pytest

from smotecls_core import InputError, apply_decisions, find_suspects
from smotecls_core.review.reasons import what_sets_apart
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.datasets.dataset import Dataset
from tests.data import four_classes
from tests.review.loans import loans


@pytest.fixture(scope="module")
def case():
    table, truth = loans()
    table.index = table.index * 2 + 5
    X, y = table.drop(columns="status"), table["status"]
    return X, y, truth.set_axis(table.index), find_suspects(X, y)


def test_wrong_labels_of_both_classes_come_first_with_the_right_one(case):
    X, y, truth, sheet = case
    assert sorted(sheet.index) == list(X.index) and sheet["noise_score"].is_monotonic_decreasing
    assert list(sheet)[:7] == [
        *("row", "loan_id", "label", "likelier_label", "noise_score", "reason", "decision")
    ]
    assert set(sheet.columns[7:9]) == {"debt", "job"} and (sheet["decision"] == "").all()
    wrong = y.index[y != truth]
    assert set(wrong) <= set(sheet.index[: len(wrong) + 4])
    assert (sheet.loc[wrong, "likelier_label"] == truth[wrong]).all()
    assert sheet.loc[X.index, list(X)].equals(X)


def test_reasons_name_the_driving_columns_with_true_shares(case):
    X, y, truth, sheet = case
    reasons = sheet.loc[y != truth, "reason"]
    assert reasons.str.match("debt|job").all() and not reasons.str.contains("noise").any()
    shares = (X["job"] == "casual").groupby(y).mean()
    line = (
        f"job is casual: {shares['repaid']:.0%} of its class, {shares['default']:.0%} of the others"
    )
    assert reasons.str.contains(line, regex=False).any()


def test_a_region_is_described_by_what_picked_it(case):
    X, y, *_ = case
    container = Container.of(X, y)
    dataset, columns = Dataset.of(container.features, container.labels), np.arange(X.shape[1])
    inside = (X["noise 1"] > 1).to_numpy()
    lines = what_sets_apart(dataset, np.flatnonzero(inside), np.flatnonzero(~inside), columns)
    lowest = X["noise 1"][inside].min()
    assert lines == [f"noise 1 is {lowest} or more: 100% of these, 0% of the rest"]
    chance = [np.split(np.random.default_rng(seed).permutation(600), [80]) for seed in range(30)]
    assert sum(bool(what_sets_apart(dataset, *parts, columns)) for parts in chance) <= 5


def test_the_likelier_label_is_one_of_several_classes_even_equal_ones():
    table = four_classes().query("label != 'tiny'").groupby("label").head(40).reset_index(drop=True)
    table.loc[[0, 40, 80], list("abcd")] = 3.0 * np.eye(4)[[1, 2, 0]]
    sheet = find_suspects(table[list("abcd")], table["label"])
    assert sheet["likelier_label"][[0, 40, 80]].tolist() == ["mid", "small", "big"]


def test_decisions_come_back_as_people_type_them(case):
    X, y, _, sheet = case
    sheet = sheet[sheet["label"] == "repaid"][:5].assign(
        decision=[" Drop ", "DEFAULT", "keep", "repaid", None]
    )
    shuffled = X.sample(frac=1, random_state=0)
    for columns in (list(sheet), ["loan_id", "decision"], sheet.columns.drop("loan_id")):
        answers = sheet[columns].rename(columns={"decision": "Decision "})[::-1]
        X_out, y_out = apply_decisions(shuffled, y[shuffled.index], answers)
        assert X_out.equals(shuffled.drop(sheet.index[0]))
        assert y_out.index[y_out != y[y_out.index]].tolist() == [sheet.index[1]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            lambda s: s.assign(decision=["keep", "dorp"]),
            "Line 2 of the sheet has the decision 'dorp'",
        ),
        (
            lambda s: s.assign(loan_id=["L9999", s["loan_id"].iloc[1]]),
            "loan_id L9999, which is not",
        ),
        (
            lambda s: s.iloc[[0, 0]].assign(decision=["keep", "drop"]),
            "Line 2 .* conflicts with line 1",
        ),
        (lambda s: s.drop(columns="decision"), "column called 'decision'"),
        (lambda s: s[["decision", "reason"]], "which rows"),
        (lambda s: s[["decision", "job"]], "fits several rows"),
    ],
)
def test_what_cannot_be_applied_is_named(case, change, message):
    X, y, _, sheet = case
    with pytest.raises(InputError, match=message):
        apply_decisions(X, y, change(sheet[:2].assign(decision="drop")))


def test_a_class_or_a_column_may_be_named_like_our_own_words(case):
    X, y, *_ = case
    X, y = X.rename(columns={"job": "Decision", "debt": "row"}), y.replace("default", "drop")
    sheet = find_suspects(X, y).query("label == 'repaid'")[:2]
    X_out, y_out = apply_decisions(X, y, sheet.assign(decision=["drop row", "class drop"]))
    assert X.index.difference(X_out.index).tolist() == [sheet.index[0]]
    assert y_out[sheet.index[1]] == "drop"
    with pytest.raises(InputError, match="none of: keep, drop row, class drop, repaid"):
        apply_decisions(X, y, sheet.assign(decision="drop"))


def test_arrays_have_no_names_and_need_none(case):
    X, y, *_ = case
    X, y = X[["debt", "noise 1", "noise 2"]].to_numpy(), (y == "default").to_numpy(int)
    sheet = find_suspects(X, y, top=6)
    assert sheet["label"].value_counts().tolist() == [3, 3]
    _, corrected = apply_decisions(X, y, sheet.assign(decision=sheet["likelier_label"]))
    assert np.flatnonzero(corrected != y).tolist() == sorted(sheet.index)
