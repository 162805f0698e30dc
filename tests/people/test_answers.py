from dataclasses import replace

import pytest

from app.errors import FamiliarError
from app.people import actions, answers
from app.people.tally import changes
from tests.cast import PROFILE, Household, face, turning
from tests.people.home import BOB, CY, Home

ANN, LOOK_ALIKE = face(1, 0.3, towards=1), face(1, 0.72, towards=2)


def test_yes_names_the_face_on_the_next_frame_after_a_restart_and_until_undone(tmp_path):
    home = Household(tmp_path)
    assert home.visit(face(3)) == [None]
    assert answers.confirm(home.gallery, home.namer.belief(home.track), "Cy").sentence == "That is Cy."
    assert home.stay(face(3, 0.3)) == ["Cy"]
    assert Household(tmp_path).glance(face(3, 0.3)) == "Cy"
    actions.undo(home.store, None)
    assert home.stay(face(3, 0.3)) == [None]
    assert sorted(home.gallery.names.values()) == ["Ann", "Bob"]


def test_no_bars_the_look_alike_on_the_next_frame_after_a_restart_and_until_undone(tmp_path):
    home = Household(tmp_path)
    home.visit(ANN)
    assert home.visit(LOOK_ALIKE) == ["Ann"]
    assert answers.reject(home.gallery, home.namer.belief(home.track)).sentence == "That is not Ann."
    assert home.stay(LOOK_ALIKE) == [None]
    for each in home, Household(tmp_path):
        assert [each.glance(view) for view in (face(1, 0.6, towards=2), ANN, face(1, 0.5, 3))] == [None, "Ann", "Ann"]
    actions.undo(home.store, None)
    assert home.stay(LOOK_ALIKE) == ["Ann"]


def test_no_cuts_off_all_that_the_track_taught():
    home = Household()
    home.visit(LOOK_ALIKE, *turning(1, towards=2)[2:])
    answers.reject(home.gallery, home.namer.belief(home.track))
    assert (home.glance(face(1, 1.2, towards=2)), home.glance(ANN)) == (None, "Ann")


def test_a_face_that_is_not_ann_may_still_be_bob():
    home = Household()
    home.visit(face(2, 0.3))
    home.store.people.add_example(1, face(2, 0.3), veto=True)
    assert home.stay(face(2, 0.3)) == home.visit(face(2, 0.4)) == ["Bob"]


def test_giving_a_named_face_another_name_leaves_the_real_one_hers():
    home = Household()
    home.visit(LOOK_ALIKE)
    answers.confirm(home.gallery, home.namer.belief(home.track), "Sister")
    assert (home.stay(LOOK_ALIKE), home.visit(ANN)) == (["Sister"], ["Ann"])


def test_a_face_with_no_name_cannot_be_rejected_nor_a_poor_one_pinned():
    home = Household()
    home.visit(face(3, quality=0.1))
    with pytest.raises(FamiliarError, match="no name to reject"):
        answers.reject(home.gallery, home.namer.belief(home.track))
    with pytest.raises(FamiliarError, match="too blurred"):
        answers.confirm(home.gallery, home.namer.belief(home.track), "Cy")
    assert home.store.people.find("Cy") is None


def with_a_mistake(real_ann):
    """Cy was confirmed under a wrong name, and then turned her head, so that her profile was learned."""
    home, name = Home(), "Ann" if real_ann else "Di"
    home.arrive(CY, face(CY), *(replace(view, quality=0.9) for view in turning(CY)))
    home.roster.confirm(home.track, name)
    home.leave()
    assert home.arrive(CY, face(CY, PROFILE + 0.02)) == name
    return home, name


@pytest.mark.parametrize("real_ann", [False, True])
def test_an_answer_about_a_poor_view_reaches_the_reference_that_named_it(real_ann):
    home, wrong = with_a_mistake(real_ann)
    action = home.roster.confirm(home.track, "Cy")
    (offered,) = home.roster.mistaken_references(action.id)
    assert (offered.name, offered.in_use, home.glance(ANN)) == (wrong, False, "Ann")
    assert home.glance(face(CY, 0.2, towards=3)) != wrong
    home.roster.undo(action.id)
    assert home.glance(face(CY, 0.2, towards=3)) == wrong


def test_the_real_person_keeps_her_name_when_her_sister_is_corrected():
    home = Home()
    home.arrive(CY, face(CY)), home.roster.confirm(home.track, "Cy"), home.leave()
    assert home.arrive(None, face(CY, 0.8)) == "Cy"
    (offered,) = home.roster.mistaken_references(home.roster.confirm(home.track, "Sister").id)
    assert (offered.in_use, home.glance(face(CY, 0.3, 1)), home.glance(face(CY, 0.8))) == (True, "Cy", "Sister")


def test_that_really_is_her_brings_her_name_back_and_leaves_her_twin_barred():
    home, twin = Home(), face(CY, 0.5)
    home.arrive(CY, face(CY)), home.roster.confirm(home.track, "Cy"), home.leave()
    home.arrive(None, twin)
    (offered,) = home.roster.mistaken_references(home.roster.reject(home.track).id)
    assert not offered.in_use
    action = home.roster.reaffirm([offered.id])
    assert (home.glance(face(CY, 0.2, towards=1)), home.glance(twin)) == ("Cy", None)
    assert all(reference.in_use for reference in home.roster.references(action.person))
    home.roster.undo(action.id)
    assert home.glance(face(CY, 0.2, towards=1)) is None


@pytest.mark.parametrize("photos", [1, 2])
def test_the_visits_of_removed_photos_follow_the_face(photos):
    home = Home()
    for number in range(photos):
        home.roster.enrol("Bob", face(CY, 0.4 * number, towards=8))
    home.come(BOB), home.come(CY), home.come(CY), home.come(CY)
    before = home.roster.tally()
    for reference in home.roster.references(BOB)[1:]:
        home.roster.remove_reference(reference.id)
    assert (changes(before, home.roster.tally()), home.groups()) == (" Bob lost 3 visits.", [(3, "")])
    home.roster.enrol("Cy", face(CY, 0.2, towards=9))
    assert home.history() == ["Bob", "Cy", "Cy", "Cy"]


@pytest.mark.parametrize("name", [None, "Bob"])
@pytest.mark.parametrize("named_by", ["photo", "group"])
def test_one_visit_is_corrected_with_or_without_a_face_and_undo_and_an_export_keep_to_that(tmp_path, named_by, name):
    home = Home()
    if named_by == "photo":
        home.come(1), home.come(1, face(1, 0.7))
    else:
        (group,) = {home.come(CY, face(CY)), home.come(CY, face(CY, 0.7))}
        home.roster.name_group(group, "Ann")
    action = home.roster.name_visit("v2", name) if name else home.roster.reject_visit("v2", "Ann")
    assert action.sentence == ("That visit is Bob." if name else "That visit is not Ann.")
    corrected = ["Ann", name], [(1, "")] * (named_by == "group" and not name)
    assert (home.history(), home.groups()) == corrected
    home.roster.undo(action.id)
    assert (home.history(), home.groups()) == (["Ann", "Ann"], [])
    home.roster.redo(action.id)
    assert (home.history(), home.groups()) == corrected
    home.roster.export(tmp_path / "export.zip")
    (elsewhere := Home()).roster.import_(tmp_path / "export.zip")
    assert elsewhere.history() == corrected[0]


def test_a_visit_with_no_face_cannot_make_a_new_person_nor_be_rejected_for_a_name_that_it_lacks():
    home = Home()
    home.come(1)
    for visit, attempt, words in [
        ("v1", home.roster.name_visit, "Enrol them first"),
        ("v1", home.roster.reject_visit, "name has changed"),
        ("v9", home.roster.name_visit, "no longer kept"),
    ]:
        with pytest.raises(FamiliarError, match=words):
            attempt(visit, "Cy")
    assert (home.history(), list(home.people()), home.roster.actions()) == (["Ann"], ["Ann", "Bob"], [])


def test_a_face_that_is_left_out_of_a_naming_gets_a_group_of_its_own_until_that_is_undone():
    home, twin = Home(), face(CY, 0.5)
    (group,) = {home.come(CY, face(CY)), home.come(CY, face(CY, 0.2, 1)), home.come(None, twin)}
    faces = home.roster.group(group).faces
    with pytest.raises(FamiliarError, match="No face is chosen"):
        home.roster.name_group(group, "Cy", but=faces)
    action = home.roster.name_group(group, "Cy", but=faces[:1])
    assert (home.history(), home.groups(), home.glance(twin)) == (["Cy", "Cy", None], [(1, "")], None)
    assert home.roster.mistaken_references(action.id) == []
    home.roster.undo(action.id)
    assert (home.history(), home.groups()) == ([None] * 3, [(3, "")])
