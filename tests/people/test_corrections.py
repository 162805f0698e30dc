import pytest

from app.errors import FamiliarError
from app.people import actions, corrections
from tests.cast import Household, face, turning

ANN, LOOK_ALIKE = face(1, 0.3, towards=1), face(1, 0.72, towards=2)


def test_yes_names_the_face_on_the_next_frame_after_a_restart_and_until_undone(tmp_path):
    home = Household(tmp_path)
    assert home.visit(face(3)) == [None]
    assert corrections.confirm(home.store, home.namer.belief(home.track), "Cy").sentence == "That is Cy."
    assert home.stay(face(3, 0.3)) == ["Cy"]
    assert Household(tmp_path).glance(face(3, 0.3)) == "Cy"
    actions.undo(home.store, None)
    assert home.stay(face(3, 0.3)) == [None]
    assert sorted(home.gallery.names.values()) == ["Ann", "Bob"]


def test_no_bars_the_look_alike_on_the_next_frame_after_a_restart_and_until_undone(tmp_path):
    home = Household(tmp_path)
    home.visit(ANN)
    assert home.visit(LOOK_ALIKE) == ["Ann"]
    assert corrections.reject(home.store, home.namer.belief(home.track)).sentence == "That is not Ann."
    assert home.stay(LOOK_ALIKE) == [None]
    for each in home, Household(tmp_path):
        assert [each.glance(view) for view in (face(1, 0.6, towards=2), ANN, face(1, 0.5, 3))] == [None, "Ann", "Ann"]
    actions.undo(home.store, None)
    assert home.stay(LOOK_ALIKE) == ["Ann"]


def test_no_cuts_off_all_that_the_track_taught():
    home = Household()
    home.visit(LOOK_ALIKE, *turning(1, towards=2)[2:])
    corrections.reject(home.store, home.namer.belief(home.track))
    assert (home.glance(face(1, 1.2, towards=2)), home.glance(ANN)) == (None, "Ann")


def test_a_face_that_is_not_ann_may_still_be_bob():
    home = Household()
    home.visit(face(2, 0.3))
    home.store.people.add_example(1, face(2, 0.3), veto=True)
    assert home.stay(face(2, 0.3)) == home.visit(face(2, 0.4)) == ["Bob"]


def test_giving_a_named_face_another_name_leaves_the_real_one_hers():
    home = Household()
    home.visit(LOOK_ALIKE)
    corrections.confirm(home.store, home.namer.belief(home.track), "Sister")
    assert (home.stay(LOOK_ALIKE), home.visit(ANN)) == (["Sister"], ["Ann"])


def test_a_face_with_no_name_cannot_be_rejected_nor_a_poor_one_pinned():
    home = Household()
    home.visit(face(3, quality=0.1))
    with pytest.raises(FamiliarError, match="no name to reject"):
        corrections.reject(home.store, home.namer.belief(home.track))
    with pytest.raises(FamiliarError, match="too blurred"):
        corrections.confirm(home.store, home.namer.belief(home.track), "Cy")
    assert home.store.people.find("Cy") is None
