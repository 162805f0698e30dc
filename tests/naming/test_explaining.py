from dataclasses import replace

import pytest

from app.naming.explaining import why, why_learned
from app.people import answers, erasure
from tests.cast import PROFILE, Household, face, turning


def explain(home, track=None):
    home.gallery.sync()
    return why(home.gallery, home.namer.belief(track or home.track))


def kinds(explanation):
    return [step.kind for step in explanation.steps]


def test_why_leads_from_the_reference_through_learned_views_to_the_face():
    home = Household()
    home.visit(*(views := turning(1)))
    home.visit(profile := face(1, PROFILE))
    reference, *learned, last = explain(home).steps
    assert (reference.thumbnail, last.thumbnail) == (home.store.people.crop(1), profile.crop)
    places = [[view.crop for view in views].index(step.thumbnail) for step in learned]
    assert places
    assert places == sorted(places)


@pytest.mark.parametrize(
    ("settings", "cites"),
    [({}, True), ({"centroids": 6}, True), ({"learn": False}, False), ({"learner": "nearest"}, False)],
)
def test_every_learned_view_that_is_cited_is_in_the_graph(settings, cites):
    home, cited = Household(**settings), []
    for towards in range(3):
        home.visit(face(1, 0.2, towards))
        for view in turning(1, towards):
            home.stay(replace(view, quality=0.9))
            home.visit(view)
            if towards == 2 and (centroids := home.gallery.centroids):
                erasure.remove_learned_view(home.gallery, centroids[0].id)
            steps = explain(home).steps
            kept = {each.id: each.view.crop for each in home.gallery.centroids}
            cited += [kept.get(step.id) == step.thumbnail != b"" for step in steps if step.kind == "learned"]
    assert set(cited) == ({True} if cites else set())


def test_a_name_that_is_held_from_earlier_says_so():
    home = Household(learn=False)
    assert home.visit(face(1, 0.2), replace(face(1, 0.6), quality=0.8)) == ["Ann", "Ann"]
    assert kinds(explain(home)) == ["reference", "earlier", "face"]


def test_with_nobody_enrolled_that_is_the_reason():
    home = Household()
    for person in 1, 2:
        erasure.forget(home.store, person)
    home.visit(face(9))
    assert explain(home).reasons == ["Nobody is enrolled yet, so there is no name to give."]


def test_a_stranger_is_shown_beside_the_nearest_person():
    home = Household()
    home.visit(face(2, 1.2))
    explanation = explain(home)
    assert (explanation.name, explanation.steps[0].name, kinds(explanation)) == (None, "Bob", ["reference", "face"])
    assert explanation.reasons == ["The nearest is Bob, but the likeness is too weak for a name."]


@pytest.mark.parametrize(("flaw", "words"), [("small", "too small"), ("dark", "too dark"), (None, "too blurred")])
def test_a_poor_face_is_told_its_flaw(flaw, words):
    home = Household()
    assert home.visit(replace(face(1, 0.3), quality=0.1, flaw=flaw)) == [None]
    assert words in explain(home).reasons[0]


@pytest.mark.parametrize("distance", [0.1, 0.7], ids=["the reference's own face", "a look-alike"])
def test_a_veto_is_cited_on_later_visits_and_for_no_other_face(distance):
    home = Household()
    assert home.visit(face(1, distance)) == ["Ann"]
    answers.reject(home.gallery, home.namer.belief(home.track))
    home.visit(face(1, distance + 0.02))
    explanation = explain(home)
    assert (explanation.reasons[0], kinds(explanation)[0]) == ("You said that this is not Ann.", "veto")
    home.visit(face(9))
    assert "veto" not in kinds(explain(home))


def test_a_face_that_loses_a_name_to_its_neighbour_is_not_said_to_have_it():
    home = Household()
    named = home.show({1: face(1, 0.1), 2: face(1, 0.8, towards=1)})
    assert [each.person for each in named] == [1, None]
    assert explain(home, 1).name == "Ann"
    assert explain(home, 2).name is None
    assert "beside a face that is more like Ann" in explain(home, 2).reasons[0]


def test_a_learned_view_does_not_tell_when_it_was_seen_unless_history_is_kept():
    home = Household()
    home.visit(*turning(1))
    node = home.gallery.centroids[-1]
    assert why_learned(home.gallery, node.id).steps[-1].date == node.view.date > 0
    home.store.database.set("keep_history", 0)
    assert {step.date for step in why_learned(home.gallery, node.id).steps if step.kind == "learned"} == {None}
