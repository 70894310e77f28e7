"""What the page lets go of."""

import gc
import sys
import weakref

import pandas as pd
from sklearn.datasets import make_blobs
from streamlit.testing.v1 import AppTest

from smotecls_app.page.common.state import Source, State
from smotecls_app.page.setup.opening import open_source
from smotecls_app.training import Trained, training_key
from smotecls_app.visits import VISITS
from smotecls_core.pipeline.learning import learn


def results_page():
    from smotecls_app.page.common.state import State
    from smotecls_app.page.results import show_results

    state = State.current()
    show_results(state, state.trained)


def open_trained(state, seed):
    X, y = make_blobs([200, 30, 30], random_state=seed)
    data = pd.DataFrame(X, columns=["a", "b"]).assign(label=y).to_csv(index=False).encode()
    open_source(state, Source(data, "table.csv"))
    prepared = state.prepared()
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
    for seed in range(3):
        datasets.append(open_trained(state, seed))
        for tab in ("Suspects", "Data space", "Compare", "Export"):
            state.choices["tab"] = tab
            assert not page.run().exception
    gc.collect()
    assert [dataset() is not None for dataset in datasets] == [
        False,
        True,
        True,
    ]  # one is to go back to
