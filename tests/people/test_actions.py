"""Each action can be undone and redone alone, and nothing is lost on the way."""

import time

import pytest

from app.errors import FamiliarError, NotFoundError
from app.people import erasure
from app.people.grouping import SeenVisit
from app.store.store import DAY
from tests.cast import face
from tests.people.home import ANN, BOB, CY, DI, Home


def pass_days(home, days):
    for day in range(1, days + 1):
        erasure.expire(home.store, time.time() + day * DAY)


def test_undo_takes_back_its_own_action_says_so_beforehand_and_can_be_redone():
    home = Home()
    first, second = home.roster.name_group(home.come(CY), "Cy"), home.roster.name_group(home.come(DI), "Di")
    assert first.undoing == "Take the name Cy from group 1. Cy will no longer be listed. 1 visit may become unknown."
    home.roster.undo(first.id)
    assert (list(home.people()), home.history()) == (["Ann", "Bob", "Di"], [None, "Di"])
    assert [(action.id, action.undone) for action in home.roster.actions()] == [(second.id, False), (first.id, True)]
    with pytest.raises(FamiliarError, match="undone already"):
        home.roster.undo(first.id)
    assert home.roster.redo(first.id) == "Redone: Group 1 is Cy."
    assert (home.history(), home.glance(face(CY, 0.3))) == (["Cy", "Di"], "Cy")


def test_undo_with_no_id_goes_back_through_the_answers_and_passes_over_a_merge():
    home = Home()
    home.roster.ignore_group(home.come(CY))
    home.roster.name_group(home.come(DI), "Di")
    home.roster.merge(BOB, ANN)
    assert home.roster.undo().startswith("Undone: group 2 is no longer confirmed as Di.")
    assert home.roster.undo() == "Undone: group 1 is no longer ignored."
    with pytest.raises(NotFoundError, match="no answer"):
        home.roster.undo()
    assert home.people() == {"Ann": 2}


def test_a_redo_never_overrides_a_later_answer():
    home = Home()
    home.roster.undo((first := home.roster.name_group(home.come(CY), "Cy")).id)
    home.roster.name_group(1, "Di")
    with pytest.raises(FamiliarError, match="named since"):
        home.roster.redo(first.id)
    assert (home.history(), "Cy" in home.people()) == (["Di"], False)


def test_a_name_that_was_taken_back_and_given_again_is_another_person():
    home = Home()
    home.roster.undo((first := home.roster.name_group(home.come(CY), "Cy")).id)
    assert home.roster.enrol("Cy", face(DI)).person != first.person
    with pytest.raises(NotFoundError):
        home.roster.enrol(first.person, face(CY))
    with pytest.raises(FamiliarError, match="Somebody else is now called Cy"):
        home.roster.redo(first.id)


def test_visits_after_a_named_group_go_back_on_that_group():
    home = Home()
    (group,) = {home.come(CY) for _ in range(3)}
    home.roster.name_group(group, "Cy")
    for _ in range(2):
        home.come(CY)
    assert (home.history(), home.groups()) == (["Cy"] * 5, [])
    home.roster.undo()
    assert (home.history(), home.groups()) == ([None] * 5, [(5, "")])
    home.roster.name_group(group, "Di")
    assert home.history() == ["Di"] * 5


def test_after_an_undone_yes_later_visits_lose_the_name_and_the_real_persons_keep_it():
    home = Home()
    home.come(ANN)
    home.arrive(CY)
    home.roster.confirm(home.track, "Ann")
    for _ in range(2):
        home.leave(), home.come(ANN), home.arrive(CY)
    assert home.history() == ["Ann"] * 5
    home.roster.undo()
    assert (home.history(), home.groups()) == (["Ann", None, "Ann", None, "Ann"], [(2, "")])


def test_undoing_a_yes_after_the_photo_was_removed_keeps_the_person_and_their_visits():
    home = Home()
    home.come(ANN), home.come(ANN)
    yes = home.roster.name_group(home.come(ANN, face(ANN, 0.92, towards=9)), "Ann")
    home.roster.remove_reference(home.roster.references(ANN)[0].id)
    assert "Ann will have no reference." in home.roster.action(yes.id).undoing
    assert "Ann has no reference now" in home.roster.undo()
    assert (home.people(), home.history()) == ({"Ann": 0, "Bob": 1}, ["Ann", "Ann", None])


def test_undo_says_when_what_it_would_restore_has_expired():
    home = Home()
    home.roster.name_group(home.come(CY), "Cy")
    ignoring = home.roster.ignore_group(home.come(DI))
    pass_days(home, 31)
    assert not home.roster.action(ignoring.id).reversible
    for action in ignoring.id, None:
        with pytest.raises(NotFoundError, match="expired"):
            home.roster.undo(action)
    assert home.history() == ["Cy", None]
    home.roster.undo()
    assert (home.history(), home.groups()) == ([None, None], [(1, "")])  # made of the faces that had named it


def test_undo_says_when_no_group_can_be_left():
    home = Home()
    naming = home.roster.name_group(home.come(CY), "Cy")
    home.roster.set_retention(keep_strangers=0)
    assert "no group is left" in home.roster.action(naming.id).undoing
    assert "No face is kept of 1 visit, which cannot be named again." in home.roster.undo()


def test_a_visit_that_ended_just_before_an_undo_is_filed_without_the_name():
    home = Home()
    home.roster.name_group(home.come(CY), "Ann")
    home.roster.undo()
    home.filing.file(SeenVisit("late", [face(CY, 0.2)], "hall", 10, 11, person=ANN), finished=True)
    assert (home.history(), home.groups()) == ([None, None], [(2, "")])


def test_what_was_undone_is_erased_after_a_day(tmp_path):
    home = Home(tmp_path)
    home.arrive(CY, view := face(CY))
    home.roster.undo((naming := home.roster.confirm(home.track, "Cyril")).id)
    pass_days(home, 2)
    assert not [scrap for scrap in (b"Cyril", view.crop) if scrap in (tmp_path / "familiar.db").read_bytes()]
    with pytest.raises(NotFoundError, match="no longer kept"):
        home.roster.redo(naming.id)


def test_mending_a_typo_leaves_nobody_behind():
    home = Home()
    home.arrive(CY)
    home.roster.confirm(home.track, "Cu")
    assert "Cu was known from no other face" in home.roster.confirm(home.track, "Cy").sentence
    home.leave()
    assert (home.people(), home.history()) == ({"Ann": 1, "Bob": 1, "Cy": 1}, ["Cy"])


def test_rejecting_the_only_face_of_a_person_says_so_and_can_be_undone():
    home = Home()
    home.arrive(CY)
    home.roster.confirm(home.track, "Cy")
    assert home.roster.reject(home.track).sentence.endswith("Cy was known from no other face, and is no longer listed.")
    assert list(home.people()) == ["Ann", "Bob"]
    home.roster.undo()
    assert (home.people()["Cy"], home.stay(face(CY, 0.3))) == (1, ["Cy"])


@pytest.mark.parametrize("name", ["Cy", None])
def test_a_mistaken_reference_is_shown_and_takes_its_visits_with_it(name):
    home = Home()
    home.roster.name_group(home.come(CY), "Ann")
    home.come(ANN), home.come(CY)
    assert home.arrive(CY) == "Ann"
    (mistaken,) = home.roster.mistaken_references(home.roster.reject(home.track).id)
    assert (mistaken.name, mistaken.in_use) == ("Ann", False)
    move = home.roster.move_references([mistaken.id], name)
    assert (home.history(), home.people()["Ann"]) == ([name, "Ann", name], 1)
    assert (home.glance(face(CY, 0.3)), home.glance(face(ANN, 0.3))) == (name, "Ann")
    home.roster.undo(move.id)
    assert (home.history(), home.people()) == (["Ann"] * 3, {"Ann": 2, "Bob": 1})


def test_rejecting_a_look_alike_offers_no_reference():
    home = Home()
    assert home.arrive(None, face(ANN, 0.8)) == "Ann"
    assert home.roster.mistaken_references(home.roster.reject(home.track).id) == []


def test_a_moved_reference_outlives_the_person_whom_it_was_taken_from():
    home = Home()
    home.roster.name_group(home.come(CY), "Ann")
    home.roster.move_references([home.roster.references(ANN)[1].id], "Cy")
    home.roster.forget(ANN)
    assert (home.people(), home.history()) == ({"Bob": 1, "Cy": 1}, ["Cy"])


def test_a_merge_keeps_a_photo_once_and_can_be_undone_with_the_visits_since():
    home = Home()
    home.roster.enrol("Bob", photo := face(CY))
    home.roster.enrol("Robert", photo), home.roster.enrol("Robert", face(DI))
    merge = home.roster.merge(home.roster.named("Robert"), BOB)
    home.come(DI), home.come(BOB)
    assert (home.people(), home.history()) == ({"Ann": 1, "Bob": 3}, ["Bob", "Bob"])
    home.roster.undo(merge.id)
    assert (home.people(), home.history()) == ({"Ann": 1, "Bob": 2, "Robert": 2}, ["Robert", "Bob"])


def test_forgetting_takes_the_names_that_were_merged_or_mistyped(tmp_path):
    home = Home(tmp_path)
    home.arrive(CY)
    home.roster.confirm(home.track, "Cyrul"), home.roster.confirm(home.track, "Cyril")
    home.roster.merge(home.roster.named("Cyril"), BOB)
    home.roster.forget(BOB)
    assert b"Cyr" not in (tmp_path / "familiar.db").read_bytes()


@pytest.mark.parametrize(("apart", "in_use"), [(0.74, False), (0.8, True)])
def test_the_one_answer_behind_a_name_is_offered_and_put_out_of_use_if_very_likely_that_face(apart, in_use):
    home = Home()
    home.roster.name_group(home.come(CY, face(CY)), "Di")
    home.arrive(CY, face(CY, apart))
    (offered,) = home.roster.mistaken_references(home.roster.reject(home.track).id)
    assert (offered.in_use, home.glance(face(CY, 0.1, towards=4))) == (in_use, "Di" if in_use else None)
