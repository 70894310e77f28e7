from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotecls_app import private, visits
from smotecls_app.footprint import footprint
from smotecls_app.visits import MAX_IDLE_BYTES, MAX_IDLE_SECONDS, Visits


@dataclass
class Work:
    size: int
    closed: bool = False

    def put_away(self):
        return self.size

    def close(self):
        self.closed = True


def kept_after_sweep(monkeypatch, *cases):
    """Each case is the seconds since its tab was seen, its bytes, and that tab."""
    monkeypatch.setattr(private, "is_connected", lambda tab: tab == "open")
    store, made = Visits(), []
    for seconds, size, tab in cases:
        made.append(visit := store.new())
        visit.attend(tab)
        visit.work = Work(size)
        visit._seen -= seconds
    store.sweep()
    assert all(visit.work.closed == (store.find(visit.key) is None) for visit in made)
    return [not visit.work.closed for visit in made]


def test_left_work_goes_by_age_and_open_work_never(monkeypatch):
    old = MAX_IDLE_SECONDS + 1
    cases = (old - 60, 1, "closed"), (old, 1, "closed"), (old, 2 * MAX_IDLE_BYTES, "open")
    assert kept_after_sweep(monkeypatch, *cases) == [True, False, True]


def test_the_longest_left_goes_first_when_there_is_too_much(monkeypatch):
    cases = [(seconds, int(0.4 * MAX_IDLE_BYTES), "closed") for seconds in (300, 100, 200)]
    assert kept_after_sweep(monkeypatch, *cases) == [False, True, True]
    monkeypatch.setattr(visits, "MAX_IDLE_VISITS", 1)
    assert kept_after_sweep(monkeypatch, *cases) == [False, True, False]


def test_empty_visits_push_no_work_out(monkeypatch):
    monkeypatch.setattr(visits, "MAX_IDLE_VISITS", 2)
    cases = [(100, 0, "closed")] * 3 + [(200, 5, "closed")]
    assert kept_after_sweep(monkeypatch, *cases) == [False, False, False, True]


def test_a_footprint_counts_each_array_once():
    array, frame = np.zeros(1000), pd.DataFrame({"a": np.zeros(500)})
    assert 12_100 <= footprint({"a": Work(array), "b": [array, frame, b"x" * 100]}) < 12_500
