"""The groups of unknown faces, and the history."""

import pytest

from app.errors import FamiliarError
from app.people.grouping import SeenVisit
from tests.cast import face
from tests.people.home import ANN, CY, DI, Home


def test_a_returning_stranger_is_one_group_and_another_stranger_a_second():
    home = Home()
    assert [home.come(who) for who in (CY, DI, CY)] == [1, 2, 1]
    assert [[group.id for group in home.roster.groups(order)] for order in ("useful", "newest")] == [[1, 2], [1, 2]]
    home.come(DI)
    assert home.roster.groups("newest")[0].id == 2


@pytest.mark.parametrize("by_photo", [False, True])
def test_after_a_naming_the_other_groups_of_that_face_are_named_or_ask_about_it(by_photo):
    home = Home(learn=False)
    groups = [home.come(CY, face(CY, apart, towards=way)) for way, apart in enumerate([0.68, 0.68, 0.88])]
    assert len({*groups, home.come(DI)}) == 4
    home.roster.enrol("Cy", face(CY)) if by_photo else home.roster.confirm_views([face(CY)], "Cy")
    assert (home.history(), home.groups()) == (["Cy", "Cy", None, None], [(1, ""), (1, "Cy")])


def test_a_visit_that_resembles_two_groups_joins_them_and_either_id_still_works():
    home = Home()
    first, second = home.come(CY, face(CY, 0.61, towards=1)), home.come(CY, face(CY, 0.61, towards=2))
    assert (first, second, home.come(CY, face(CY)), home.groups()) == (1, 2, 1, [(3, "")])
    home.roster.name_group(second, "Cy")
    assert home.history() == ["Cy"] * 3


@pytest.mark.parametrize("keep_history", [0, 90])
def test_two_faces_in_view_together_are_never_one_group(keep_history):
    home = Home()
    home.roster.set_retention(keep_history=keep_history)
    twins = [home.roster.admit(twin, [face(CY, 0.2, way)], "door", 10, 20) for way, twin in enumerate("ab")]
    for way, twin in enumerate("ab"):
        home.filing.file(SeenVisit(twin, [face(CY, 0.2, way)], "door", 10, 30), finished=True)
    assert [visitor.group for visitor in twins] == sorted(group.id for group in home.roster.groups()) == [1, 2]


def test_an_admitted_visit_that_proves_to_be_somebody_leaves_no_group():
    home = Home()
    assert home.roster.admit("a", [face(ANN, 0.9)], "door", 10, 15).group == home.store.groups.of_visit("a") == 1
    home.filing.file(SeenVisit("a", [face(ANN, 0.3)], "door", 10, 30, person=ANN), finished=True)
    assert (home.history(), home.groups()) == (["Ann"], [])


def test_ignoring_a_group_does_not_hide_an_enrolled_persons_visits():
    home = Home(learn=False)
    at_night = face(ANN, 0.9)
    home.roster.ignore_group(home.come(ANN, at_night)), home.roster.ignore_group(home.come(CY))
    home.come(CY)
    assert (home.groups(), home.roster.visitor([face(CY, 0.2)]).ignored) == ([], True)
    home.come(ANN, at_night)
    assert home.groups() == [(2, "Ann")]
    home.roster.reject_group(1)
    home.roster.enrol("Cy", face(CY))
    assert (home.groups(), home.history()) == ([], [None, "Cy", "Cy", None])


def test_history_is_searched_by_any_spelling_and_unknown_rows_lead_to_their_group():
    home = Home()
    home.roster.rename(ANN, "Zoë Łuk")
    home.come(ANN), home.come(CY), home.come(ANN)
    assert [[visit.id for visit in home.roster.visits(search=text)] for text in ("ZOE luk", "%", "unkn")] == [
        ["v3", "v1"],
        [],
        ["v2"],
    ]
    (unknown,) = home.roster.visits(search="unknown")
    assert (unknown.waiting_group, home.roster.group_crop(unknown.face)) == (1, home.store.groups.views(1)[0].crop)
    assert [profile.last_seen for profile in home.roster.profiles()] == [None, home.now + 1]


def test_with_no_history_nothing_says_when_where_or_how_often(tmp_path):
    home = Home(tmp_path)
    home.come(ANN), home.come(CY), home.save_graph()
    home.roster.set_retention(keep_history=0)
    home.come(CY)
    assert [(group.visits, group.first_seen, group.last_seen) for group in home.roster.groups()] == [(0, None, None)]
    assert {(view.date, view.source) for view in home.roster.learned_views(ANN)} == {(None, None)}
    assert b"door" not in (tmp_path / "familiar.db").read_bytes()


def test_a_face_unlike_the_persons_others_is_added_only_when_insisted_on():
    home = Home()
    assert not home.roster.enrol(ANN, face(ANN, 0.8), insist=False).unlike
    with pytest.raises(FamiliarError, match="nothing like Ann's others"):
        home.roster.enrol(ANN, face(CY), insist=False)
    assert home.people()["Ann"] == 2
    assert home.roster.enrol(ANN, face(CY)).unlike
