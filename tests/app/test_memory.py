"""What the page lets go of."""

import gc
import sys
import weakref

import pandas as pd
from sklearn.datasets import make_blobs
from streamlit.testing.v1 import AppTest

from smotecls_app.page.common.state import State
from smotecls_app.training import Trained, training_key
from smotecls_app.visits import VISITS
from smotecls_core.pipeline.learning import learn
from smotecls_core.pipeline.workflow import Prepared
from smotecls_core.tables.files.reading import read_table


def results_page():
    from smotecls_app.page.common.state import State
    from smotecls_app.page.results import show_results

    state = State.current()
    show_results(state, state.trained)


def open_trained(state, seed):
    X, y = make_blobs([200, 30, 30], random_state=seed)
    data = pd.DataFrame(X, columns=["a", "b"]).assign(label=y).to_csv(index=False).encode()
    state.close()
    state.open(read_table(data, "table.csv"))
    prepared = Prepared.of(state.table, state.recipe)
    learned = learn(prepared.dataset, state.recipe)
    state.trained = Trained(training_key(state.table, state.recipe), prepared, learned)
    return weakref.ref(prepared.dataset)


def test_widgets_do_not_hold_on_to_earlier_tables(monkeypatch):
    # Streamlit puts its script in this place, and processes spawned later would run it.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    page, visit = AppTest.from_function(results_page, default_timeout=90), VISITS.new()
    state = visit.work = State(visit)
    page.session_state["key"] = visit.key
    datasets = []
    for seed in range(2):
        datasets.append(open_trained(state, seed))
        for tab in ("Suspects", "Data space", "Compare", "Export"):
            state.choices["tab"] = tab
            assert not page.run().exception
    gc.collect()
    assert [dataset() is not None for dataset in datasets] == [False, True]
