import numpy as np
import pandas as pd
import pytest

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.labels import guess_target, read_labels
from tests.tables.pipeline import rng


@pytest.mark.parametrize(
    ("cells", "names", "codes"),
    [
        (["yes", "No", " Yes", "Yes", "Yes", ""], ("No", "Yes"), [1, 0, 1, 1, 1, -1]),
        (["10", "2", "2.0", "2", "N/A"], ("2", "10"), [1, 0, 0, 0, -1]),
        (["None", "Mild", "NA", "unknown"], ("Mild", "NA", "None", "unknown"), [2, 0, 1, 3]),
        (["1.1", "1.10", "none"], ("1.1", "1.10", "none"), [0, 1, 2]),
        (["1", "500", "1,000"] * 5, ("1", "1,000", "500"), [0, 2, 1] * 5),
        (["A", "a"] * 5, ("A", "a"), [0, 1] * 5),
        ([1.0, np.nan, 0.0], ("0", "1"), [1, -1, 0]),
        ([True, False], ("False", "True"), [1, 0]),
        (pd.Categorical(["b", None, "a"], categories=list("cba")), ("a", "b"), [1, -1, 0]),
        ([2**60, 2**60 + 1], (str(2**60), str(2**60 + 1)), [0, 1]),
    ],
)
def test_classes(cells, names, codes):
    column = pd.Series(cells)
    labels = read_labels(column)
    assert labels.names == names
    assert labels.codes.tolist() == codes
    assert labels.cells(np.array([1, 0])).dtype == column.dtype


def test_new_rows_get_the_most_common_spelling():
    labels = read_labels(pd.Series(["yes ", "Yes", "Yes", "no"], name="y"))
    assert labels.cells(labels.codes).tolist() == ["Yes", "Yes", "Yes", "no"]
    assert labels.notes == ("Merged in 'y': 'yes ' (1×) as 'Yes'.",)


def test_labels_from_python_are_taken_as_given():
    labels = read_labels(pd.Series(["1", "1.0", "NA", "a", "A", "a ", None]), exact=True)
    assert labels.codes.tolist() == [0, 1, 3, 4, 2, 5, -1]


def test_a_column_named_as_the_target_is_chosen_even_with_one_class():
    assert guess_target(pd.DataFrame({"label": [0] * 9, "kind": [0, 0, 1] * 3})) == "label"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["a", "A", ""], "only one class, 'a'"),
        (["", ""], "no class"),
        (np.linspace(0, 1, 20), "continuous"),
        (np.arange(100) * 7, "continuous"),
        ([f"c{i % 2000}" for i in range(8000)], "2,000 classes"),
    ],
)
def test_unusable_targets_are_named(cells, message):
    with pytest.raises(InputError, match=f"'goal'.*{message}"):
        read_labels(pd.Series(cells, name="goal"))


@pytest.mark.parametrize(
    ("order", "target"),
    [
        (["size", "member", "grade"], "grade"),
        (["Class", "size", "member"], "Class"),
        (["size", "is_fraud", "member", "grade"], "is_fraud"),
        (["rare", "size", "grade", "price"], "rare"),
        (["size", "Class", "split"], "Class"),
    ],
)
def test_guessed_target(order, target):
    draws = rng().random((4, 300))
    rare = draws[0] < 0.1
    cells = {"size": draws[1], "price": draws[2], "member": draws[3] < 0.5, "split": draws[3] < 0.2}
    cells |= {"grade": (draws[2] * 5).astype(int), "Class": rare, "is_fraud": rare, "rare": rare}
    assert guess_target(pd.DataFrame(cells)[order]) == target
