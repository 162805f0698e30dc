"""Which events a sequence of faces raises."""

from dataclasses import replace

import pytest

from app.naming.namer import NamedFace
from app.tracking.scene import Scene, TrackedFace
from app.visits.visits import Visits
from tests.cast import NETWORK, face

ANN, STRANGER, OTHER = face(1), face(8), face(9)


def dim(person):
    return replace(face(person), quality=0.35, flaw="dark")


def watch(*spells, apart=300):
    """Each spell is (from, to, track, view, person). Returns each (time, kind, visit) of 30 seconds at 5 fps."""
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
    """Of the events."""
    return [kind for _, kind, _ in happened if kind != "unknown"]


def times(happened, wanted):
    return [time for time, kind, _ in happened if kind == wanted]


def finished(happened):
    return [(visit.person, visit.start, visit.end) for _, kind, visit in happened if kind == "left" and not visit.void]


def test_a_stranger_arrives_at_once_and_is_announced_once_after_the_wait():
    happened = watch((1, 20, 1, STRANGER, None))
    assert [each[:2] for each in happened] == [(1, "arrived"), (6, "stranger"), (6, "unknown"), (25, "left")]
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


def test_a_stranger_who_hurries_past_is_announced_a_second_after_going():
    happened = watch((1, 2.1, 1, STRANGER, None))
    assert [each[:2] for each in happened] == [(1, "arrived"), (3, "stranger"), (3, "unknown"), (7.2, "left")]


def test_a_poor_look_gets_the_whole_gap_to_turn_into_a_name():
    assert kinds(watch((1, 2, 1, dim(1), None), (5, 8, 1, ANN, 1))) == ["arrived", "recognized", "left"]


@pytest.mark.parametrize(
    ("view", "reason"),
    [
        (dim(8), "dark"),
        (replace(STRANGER, quality=0.3, flaw="small"), "small"),
        (replace(STRANGER, turn=1, flaw="turned"), "turned"),
        (replace(STRANGER, quality=0.3), "unsure"),
    ],
)
def test_a_face_that_could_not_be_told_is_a_stranger_with_a_reason_and_is_found_unknown_only_on_leaving(view, reason):
    happened = watch((1, 10, 1, view, None))
    assert (times(happened, "stranger"), times(happened, "unknown"), happened[-1][2].reason) == ([6], [15], reason)


def test_a_poorly_seen_passer_by_is_not_found_unknown():
    assert times(watch((1, 3, 1, dim(8), None)), "unknown") == []


@pytest.mark.parametrize(("view", "strangers"), [(face(1, 0.6), 0), (face(1, 0.8), 1)])
def test_a_brief_face_that_is_surely_a_named_visitors_is_their_reflection(view, strangers):
    happened = watch((1, 8, 1, ANN, 1), (2, 3, 2, view, None))
    assert len(times(happened, "stranger")) == len(times(happened, "unknown")) == strangers
    assert len(finished(happened)) == 1 + strangers


def test_the_first_piece_of_a_walk_is_no_stranger_once_the_rest_is_named():
    happened = watch((1, 3, 1, face(1, 0.6), None), (3.4, 8, 2, ANN, 1))
    assert ("stranger" in kinds(happened), finished(happened)) == (False, [(1, 3.4, 7.8)])


def test_a_good_look_that_comes_late_still_counts_and_is_the_visits_face():
    happened = watch((1, 10, 1, dim(8), None), (10, 15, 1, STRANGER, None), (15, 20, 1, dim(8), None))
    assert (times(happened, "stranger"), times(happened, "unknown")) == ([6], [11])
    assert (happened[-1][2].reason, happened[-1][2].best_view) == ("no match", STRANGER)


@pytest.mark.parametrize("other", [dim(8), replace(STRANGER, turn=1, flaw="turned"), face(1, 0.4), STRANGER])
def test_after_a_cut_a_named_visit_ends_when_its_person_was_last_seen(other):
    crowd = [(4, 6, track, other, None) for track in (2, 3, 4)]
    happened = watch((1, 4, 1, ANN, 1), *crowd, apart=20)
    assert (1, 1, 3.8) in finished(happened)
    assert {view for *_, visit in happened if visit.person for view in visit.views} == {ANN}


def test_after_a_cut_a_named_visit_does_not_begin_on_the_face_before():
    happened = watch((1, 3, 1, replace(dim(8), track=1), None), (3, 6, 2, replace(ANN, track=2), 1), apart=10)
    assert finished(happened) == [(1, 3, 5.8)]
    assert {view.crop for view in happened[-1][2].views} == {ANN.crop}


def test_a_name_that_is_taken_back_leaves_an_unknown_visit_of_the_whole_time_and_the_wait_begins_anew():
    happened = watch((1, 10, 1, STRANGER, 1), (10, 20, 1, STRANGER, None))
    assert (finished(happened), times(happened, "stranger")) == ([(None, 1, 19.8)], [15])


def test_a_name_that_lapses_for_a_moment_costs_the_visit_no_time():
    assert finished(watch((1, 5, 1, ANN, 1), (5, 6, 1, ANN, None), (6, 9, 1, ANN, 1))) == [(1, 1, 8.8)]


def test_a_turned_head_keeps_a_visit_open_until_the_name_comes_back():
    turned = replace(face(1, 1.2), turn=1, flaw="turned")
    happened = watch((1, 4, 1, ANN, 1), (4, 16, 2, turned, None), (16, 20, 2, ANN, 1), apart=10)
    assert (kinds(happened), finished(happened)) == (["arrived", "recognized", "left"], [(1, 1, 19.8)])


def test_a_moment_in_which_a_named_face_looks_like_nobody_is_no_visit():
    happened = watch((1, 4, 1, ANN, 1), (4, 4.5, 2, face(1, 1.2), None), (4.5, 9, 1, ANN, 1), apart=10)
    assert [kind for _, kind, _ in happened] == ["arrived", "recognized", "left"]


@pytest.mark.parametrize("view", [STRANGER, face(1, 0.74)])
def test_a_stranger_who_hid_somebody_known_for_a_moment_and_then_stands_beside_them_is_found(view):
    ann = (1, 4, 1, ANN, 1), (4.5, 15, 1, ANN, 1)
    assert times(watch(*ann, (4, 4.5, 2, view, None), (5, 15, 2, view, None), apart=10), "unknown") == [9]


def test_a_face_that_takes_a_named_ones_place_needs_less_likeness_than_one_elsewhere():
    spells = (1, 4, 1, ANN, 1), (4, 12, 2, face(1, 0.74), None)
    assert (times(watch(*spells, apart=10), "unknown"), times(watch(*spells), "unknown")) == ([], [9])


def test_an_unclear_face_does_not_keep_somebody_in_view_for_ever(monkeypatch):
    monkeypatch.setattr("app.visits.visits.STAND_IN", 8)
    happened = watch((1, 4, 1, ANN, 1), (4, 22, 2, dim(8), None), apart=10)
    assert finished(happened) == [(1, 1, 3.8), (None, 4, 21.8)]
    assert times(happened, "left")[0] < 18


def test_a_face_taken_for_somebodys_return_and_then_named_otherwise_leaves_their_visit_alone():
    happened = watch((1, 4, 1, ANN, 1), (5, 12, 2, face(1, 0.4), None), (12, 15, 2, face(2), 2))
    assert finished(happened) == [(1, 1, 3.8), (2, 5, 14.8)]
