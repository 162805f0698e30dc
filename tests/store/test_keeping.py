"""What a running engine saves while others use the same store."""

import time
from contextlib import ExitStack
from itertools import islice

import pytest

from app.media.frame import ArrayPicture, Frame
from app.people import erasure
from app.people.roster import Roster
from app.runtime.engine import Engine, Options
from app.store.store import DAY, Store
from tests.commands.household import FPS, frames, on_disk
from tests.material import COLLINS, HOPPER
from tests.store.test_database import full_disk


@pytest.fixture
def connect(sample):
    """Each connection stands for a process. Eileen Collins is enrolled, and nothing else is known."""
    with ExitStack() as stack:
        first = stack.enter_context(Store(sample))
        erasure.forget(first, first.people.named("Grace Hopper"))
        erasure.reset_learning(first, None)
        Roster(first).set_retention(0, 0)
        first.database.rows("DELETE FROM settings WHERE key LIKE 'keep_%' OR key LIKE 'clock%'")
        yield lambda: stack.enter_context(Store(sample))


@pytest.fixture
def run(connect, loaded_reader, monkeypatch):
    """Starts an engine that, after its first frame, syncs and saves only when it is told to."""
    for period in "SYNC_EVERY", "SAVE_EVERY":
        monkeypatch.setattr(f"app.runtime.engine.{period}", 1000)
    return lambda **given: Engine(connect(), loaded_reader, Options(save=True, **given))


def watch(engine, *photos, source="door"):
    for index, pixels in enumerate(islice(frames(*photos), 3)):
        result = engine.process(Frame(source, index, index / FPS, ArrayPicture(pixels)))
    return [face.name for face in result.sightings]


def test_what_was_learned_today_is_there_tomorrow(run):
    today = run()
    watch(today, COLLINS, HOPPER)
    today.close()
    learned = [
        sorted((each.id, each.multiplicity, each.owner or 0, each.view.crop) for each in engine.gallery.centroids)
        for engine in (today, run())
    ]
    assert learned[0] == learned[1] != []


def test_what_was_seen_of_somebody_but_not_yet_saved_is_forgotten_too(run, connect, sample):
    running, terminal = run(), connect()
    assert set(watch(running, COLLINS, HOPPER)) == {"Eileen Collins", None}
    hers = [each.view.crop[-40:] for each in running.gallery.centroids if each.owner]
    assert hers
    assert not terminal.graph.ids()
    erasure.forget(terminal, terminal.people.named("Eileen Collins"))
    running.close()
    assert not [scrap for scrap in [b"Eileen", *hers] if scrap in on_disk(sample)]
    assert [visit.name for visit in terminal.history.visits()] == [None]
    assert terminal.graph.ids()


def test_a_running_app_does_not_undo_reset_learning(run, connect):
    running, terminal = run(), connect()
    watch(running, COLLINS)
    running.save()
    watch(running, HOPPER, source="hall")
    erasure.reset_learning(terminal, None)
    running.close()
    assert not terminal.graph.ids()


def test_a_second_run_saves_its_visits_and_says_that_the_graph_is_the_firsts(run, connect, caplog):
    first, second = run(), run()
    assert "Another run is learning" in caplog.text
    watch(first, COLLINS, source="door")
    watch(second, HOPPER, source="hall")
    first.close()
    second.close()
    store = connect()
    assert {each.source for each in store.graph.centroids()} == {"door"}
    assert {visit.source for visit in store.history.visits()} == {"door", "hall"}
    caplog.clear()
    run().close()
    assert not caplog.text


def test_what_a_full_disk_held_back_is_saved_once_there_is_room(run, connect, caplog):
    running, store = run(), connect()
    watch(running, COLLINS, HOPPER)
    with full_disk():
        running.save()
        running.save()
    assert (running.saving, caplog.text.count("Not saving"), store.history.visits()) == (False, 1, [])
    running.close()
    assert "Saving again" in caplog.text
    assert (len(store.history.visits()), [group.visits for group in store.groups.waiting()]) == (2, [1])
    assert store.graph.ids() == {each.id for each in running.gallery.centroids}


@pytest.mark.parametrize("learn", [True, False])
def test_a_running_app_lets_strangers_expire_even_with_a_frozen_graph(run, sample, learn, monkeypatch):
    first = run()
    watch(first, COLLINS, HOPPER)
    first.close()
    vectors = {each.view.embedding.tobytes()[:24]: bool(each.owner) for each in first.gallery.centroids}
    assert set(vectors.values()) == {True, False}
    today = time.time()
    for day in range(1, 33):
        monkeypatch.setattr(time, "time", lambda day=day: today + day * DAY)
        run(learn=learn).close()
    assert {vector: vector in on_disk(sample) for vector in vectors} == vectors
