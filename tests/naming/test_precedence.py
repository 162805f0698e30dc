"""The user's latest word about a face wins."""

from dataclasses import replace

import pytest

from tests.cast import PROFILE, Household, face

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


def test_a_veto_of_one_pose_overrules_every_reference_of_that_answer():
    home = Household()
    poses = [face(7), face(7, PROFILE)]
    answer = home.store.ledger.add("confirm", ANN, 0.0)
    for track, pose in enumerate(poses, start=1001):
        home.store.people.add_example(ANN, replace(pose, track=track), correction=answer)
    say(home, face(7, 0.3, towards=1), veto=True)
    assert [home.glance(view) for view in (*poses, face(ANN, 0.3))] == [None, None, "Ann"]
