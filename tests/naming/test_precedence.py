"""The user's latest word about a face wins."""

from dataclasses import replace

import pytest

from tests.cast import Household, face

ANN = 1


def say(home, view, veto, track=None):
    home.store.people.add_example(ANN, replace(view, track=track), veto=veto)


def test_a_veto_holds_for_its_whole_track_however_like_the_photo_that_becomes():
    home = Household()
    assert home.visit(face(ANN, 0.75)) == ["Ann"]
    say(home, face(ANN, 0.75), veto=True, track=home.track)
    assert home.stay(face(ANN, 0.5), face(ANN, 0.2)) == [None, None]
    assert home.visit(face(ANN, 0.2, towards=1)) == ["Ann"]


@pytest.mark.parametrize("apart", [0.2, 0.45, 0.6])
def test_a_wrong_reference_names_nobody_after_a_veto_of_the_same_face(tmp_path, apart):
    home = Household(tmp_path)
    say(home, face(7), veto=False, track=1001)
    assert home.visit(face(7, 0.1, towards=5), face(7, apart)) == ["Ann", "Ann"]
    say(home, face(7, apart), veto=True, track=1002)
    for each in home, Household(tmp_path):
        assert each.visit(face(7), face(7, 0.4, towards=3)) == [None, None]
        assert each.visit(face(ANN, 0.5)) == ["Ann"]
        assert [example.view.track for example in each.gallery.labels.overruled] == [1001]


def test_a_later_reference_lifts_a_mistaken_veto():
    home = Household()
    say(home, face(ANN, 0.6), veto=True)
    assert home.glance(face(ANN, 0.65)) is None
    say(home, face(ANN, 0.5), veto=False)
    assert home.glance(face(ANN, 0.65)) == "Ann"
    assert not home.gallery.labels.overruled


def answer(home, *views, dates=None):
    """That each is Ann, on a track of its own."""
    action = home.store.ledger.add("confirm", ANN, 0.0)
    for number, view in enumerate(views):
        view = replace(view, track=1000 * action + number, date=number if dates is None else dates)
        home.store.people.add_example(ANN, view, action=action)


def test_a_veto_of_one_pose_overrules_every_reference_from_that_group():
    home = Household()
    answer(home, *(poses := [face(7), face(7, 1.2)]))
    say(home, face(7, 0.3, towards=1), veto=True)
    assert [home.glance(view) for view in (*poses, face(ANN, 0.3))] == [None, None, "Ann"]


@pytest.mark.parametrize("has_photo", [False, True])
def test_one_no_leaves_the_faces_that_one_answer_vouched_for_separately(has_photo):
    home = Household()
    answer(home, *(face(ANN, 0.3, way) for way in range(3)), face(7), dates=5)
    if not has_photo:
        home.store.people.remove_reference(ANN, 1)
    say(home, face(ANN, 0.55, towards=8), veto=True)  # her twin
    say(home, face(7, 0.3), veto=True)
    assert (home.glance(face(ANN, 0.3, towards=9)), home.glance(face(7))) == ("Ann", None)
    assert [each.view.track for each in home.gallery.labels.overruled] == [1003]


def test_a_veto_leaves_a_photo_in_use_unless_it_is_from_before_format_3():
    home = Household()
    say(home, face(ANN, 0.4), veto=True)
    assert home.glance(face(ANN, 0.2, towards=1)) == "Ann"
    with home.store.database.change():
        home.store.database.rows("UPDATE examples SET denies_photos = veto")
    assert home.glance(face(ANN, 0.2, towards=1)) is None
