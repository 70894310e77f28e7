import numpy as np
import pandas as pd
import pytest

from smotecls_core import InputError, find_suspects


def test_find_suspects_takes_groups_as_compare_does():
    rng = np.random.default_rng(0)
    person = np.arange(40).repeat(5)
    cells = rng.normal(size=(40, 3))[person] + rng.normal(0, 0.01, (200, 3))
    X, y = pd.DataFrame(cells, columns=list("abc")).assign(patient_id=person), person % 4 == 0

    def doubts(groups):
        return find_suspects(X, y, groups=groups)["noise_score"].sort_index()

    named = doubts("patient_id")
    assert named.equals(doubts(None))
    # The labels are chance, so only a person's other rows can vouch for one.
    assert doubts(False).mean() < 0.2 < named.mean()
    with pytest.raises(InputError, match="not in X"):
        doubts("ward")
