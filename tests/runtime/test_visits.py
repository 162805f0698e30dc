"""Which events a sequence of faces raises, and how unknown visitors are grouped."""

from app.naming.namer import NamedFace
from app.people.grouping import file_stranger
from app.runtime.visits import Visits
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace
from tests.cast import NETWORK, face

ANN, STRANGER, OTHER = face(1), face(8), face(9)


def watch(*spells, apart=300):
    """Each spell is (from, to, track, view, person). Returns (time, kind, stay) for 30 seconds at 5 frames a second."""
    visits, happened = Visits(NETWORK, stranger_wait=5), []
    for time in (step / 5 for step in range(150)):
        faces = [
            NamedFace(TrackedFace(track, (apart * track, 0, 80, 80), view), person, 1, None)
            for start, end, track, view, person in spells
            if start <= time < end
        ]
        happened += [
            (time, *each) for each in visits.update(Scene("door", time, time, tuple(f.tracked for f in faces)), faces)
        ]
    return happened


def kinds(happened):
    return [kind for _, kind, _ in happened]


def test_a_stranger_arrives_at_once_and_is_announced_once_after_the_wait():
    happened = watch((1, 20, 1, STRANGER, None))
    assert [(time, kind) for time, kind, _ in happened] == [(1, "arrived"), (6, "stranger"), (25, "left")]
    assert len({visit.id for *_, visit in happened}) == 1


def test_somebody_named_after_three_seconds_raises_no_alert_and_is_named_from_the_start():
    happened = watch((1, 4, 1, ANN, None), (4, 12, 1, ANN, 1))
    assert kinds(happened) == ["arrived", "recognized", "left"]
    assert (happened[-1][2].start, happened[-1][2].person) == (1, 1)


def test_a_moment_out_of_view_fires_nothing():
    assert kinds(watch((1, 4, 1, ANN, 1), (7, 12, 2, ANN, 1))) == ["arrived", "recognized", "left"]
    assert kinds(watch((1, 8, 1, STRANGER, None), (10, 15, 2, STRANGER, None))) == ["arrived", "stranger", "left"]


def test_a_stranger_who_follows_somebody_known_is_not_hidden_by_their_visit():
    happened = watch((1, 4, 1, ANN, 1), (4, 15, 2, STRANGER, None))
    assert kinds(happened) == ["arrived", "recognized", "arrived", "left", "stranger", "left"]
    assert happened[2][0] <= 5


def test_half_a_face_at_the_edge_and_the_whole_face_after_it_are_one_visit():
    happened = watch((1, 1.3, 1, OTHER, None), (1.3, 9, 2, STRANGER, None), apart=10)
    assert kinds(happened) == ["arrived", "stranger", "left"]


def test_a_stranger_who_hurries_past_is_still_announced():
    assert kinds(watch((1, 2, 1, STRANGER, None))) == ["arrived", "stranger", "left"]


def test_a_returning_stranger_is_one_group_and_another_stranger_a_second():
    store = Store(None, lambda: NETWORK)
    happened = watch((0, 2, 1, STRANGER, None), (8, 10, 2, OTHER, None), (16, 18, 3, face(8, 0.5), None))
    left = [visit for _, kind, visit in happened if kind == "left"]
    groups = [file_stranger(store, visit.views, "door", visit.start, visit.end, None) for visit in left]
    assert groups == [1, 2, 1]
    assert [(group.id, group.visits) for group in store.groups.waiting()] == [(1, 2), (2, 1)]
