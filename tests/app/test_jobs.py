import threading

import pytest

from smotecls_app import jobs, training
from smotecls_app.jobs import MAX_WAITING, Job, Lane
from smotecls_core.errors import Cancelled, InputError
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.progress import SILENT
from smotecls_core.tables.files.reading import read_table
from tests.data import patients


def endless(started):
    def work(progress):
        while not threading.Event().wait(0.01):
            started.set()
            progress(0.5, "Working")

    return work


def test_the_queue_is_bounded_and_cancelling_frees_it():
    lane, started = Lane(), threading.Event()
    first = lane.submit(Job(0, endless(started)))
    assert started.wait(10)
    waiting = [lane.submit(Job(n, lambda _, n=n: n)) for n in range(MAX_WAITING)]
    with pytest.raises(InputError, match="busy"):
        lane.submit(Job("one more", lambda _: 0))
    assert not any(job.outcome.done() for job in waiting)
    first.cancel()
    assert isinstance(first.outcome.exception(10), Cancelled)
    assert [job.outcome.result(10) for job in waiting] == list(range(MAX_WAITING))


def test_unattended_work_goes_on_for_a_while_and_sooner_makes_way_for_others():
    lane, started, away = Lane(), threading.Event(), jobs.CONTESTED_SECONDS + 1
    left = lane.submit(Job(0, endless(started), lambda: away))
    assert started.wait(10)
    assert lane.submit(Job(1, lambda _: "my turn")).outcome.result(10) == "my turn"
    assert "closed or cut off" in str(left.outcome.exception())
    away = jobs.UNATTENDED_SECONDS + 1
    assert isinstance(
        lane.submit(Job(2, lambda _: 0, lambda: away)).outcome.exception(10), Cancelled
    )


def test_training_is_cached_by_content_and_settings_within_a_bound():
    def train(frame, recipe, name="a.csv"):
        table = read_table(frame.to_csv(index=False).encode(), name)
        return training.train(Prepared.of(table, recipe), recipe, SILENT)

    frame, recipe = patients(200), Recipe.of(target="outcome", model={"steps": 2})
    first = train(frame, recipe)
    assert train(frame, recipe.replace(keep_hard=0.3)) is first
    assert train(frame, recipe, "a.tsv").prepared.table.name == "a.tsv"
    assert train(frame.assign(age=frame["age"] + (frame.index == 7)), recipe) is not first
    for seed in range(1, training.CACHE_ENTRIES):
        train(frame, recipe.replace(seed=seed))
    assert train(frame, recipe) is not first


def test_clearing_a_lane_ends_its_work():
    lane, started = Lane(), threading.Event()
    running, waiting = (lane.submit(Job(n, endless(started))) for n in range(2))
    assert started.wait(10)
    lane.clear()
    assert running.outcome.done()
    assert lane.submit(Job(2, lambda _: "free")).outcome.result(10) == "free"
    assert waiting.step.startswith("Waiting")
