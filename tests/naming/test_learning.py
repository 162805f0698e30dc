"""What the graph learns, and what it must never learn."""

from dataclasses import replace

import numpy as np
import pytest

from app.naming.summary import graph_summary
from app.people.enrolment import Enroller
from tests.cast import Household, face, turning

PROFILE = turning(1)[-1]


def test_a_track_carries_a_name_to_a_view_that_is_then_known_alone():
    home = Household()
    assert home.glance(PROFILE) is None
    assert home.visit(*turning(1)) == ["Ann"] * 5
    assert home.visit(PROFILE) == ["Ann"]


@pytest.mark.parametrize("options", [{"learner": "nearest"}, {"learn": False}])
def test_without_learning_the_view_stays_unknown(options):
    home = Household(**options)
    assert home.visit(*turning(1))[0] == "Ann"
    assert home.visit(PROFILE) == [None]


def test_a_track_that_proves_false_is_taken_back():
    home = Household()
    home.visit(*turning(1))
    home.show({}, false_tracks={home.track: 0})
    assert (home.glance(PROFILE), home.glance(face(1, 0.3))) == (None, "Ann")


def test_what_a_false_track_taught_while_it_was_surely_one_person_stays():
    home = Household()
    home.visit(*turning(1))
    date = home.namer.belief(home.track).latest.date
    stranger = face(7)
    assert (home.stay(stranger), len(home.gallery.centroids)) == (["Ann"], 6)
    home.show({}, false_tracks={home.track: date})
    assert (home.glance(PROFILE), home.glance(stranger), len(home.gallery.centroids)) == ("Ann", None, 5)


def test_more_visits_in_a_learned_pose_never_take_the_name_away():
    home = Household()
    home.visit(*turning(1))
    assert [home.visit(PROFILE) for _ in range(12)] == [["Ann"]] * 12
    assert home.glance(face(1, 0.7)) == "Ann"


def test_a_pose_that_was_seen_once_is_known_after_hours_of_another():
    home = Household()
    home.visit(*turning(1))
    for visit in range(20):
        home.visit(*(face(1, 0.4, 10 * visit + towards) for towards in range(1, 6)))
    assert home.glance(PROFILE) == "Ann"


def test_a_long_profile_takes_neither_the_name_nor_the_lesson_from_the_frontal_view_before_it():
    home, profile = Household(), replace(PROFILE, turn=1.0)
    assert set(home.visit(face(1, 0.2), *[profile] * 30)) == {"Ann"}
    assert home.visit(profile) == ["Ann"]


def test_a_lucky_first_view_loses_its_name_to_views_that_are_as_clear():
    assert Household().visit(face(1, 0.82), *(face(1, 1.1, 5) for _ in range(3)))[::3] == ["Ann", None]


def test_a_poor_face_is_neither_named_nor_learned():
    home = Household()
    assert home.visit(face(1, 0.5, quality=0.1)) == [None]
    assert len(home.gallery.learner.centroids) == 0


def test_a_far_match_is_only_suggested_however_often_it_comes():
    home = Household()
    for track in range(1, 30):
        (named,) = home.show({track: face(1, 0.89)})
        assert (named.person, home.gallery.names[named.suggestion]) == (None, "Ann")
    assert {each.owner for each in home.gallery.centroids} == {None}


def test_of_two_look_alikes_seen_together_only_the_better_match_is_named_then_and_later():
    home, ann, sister = Household(), face(1, 0.3, towards=1), face(1, 0.75, towards=2)
    assert home.glance(sister) == "Ann"
    assert [named.person for named in home.show({101: ann, 102: sister})] == [1, None]
    assert (home.visit(sister), home.visit(ann)) == ([None], ["Ann"])


def test_passers_by_do_not_push_out_the_household():
    home = Household(centroids=30)
    home.visit(*turning(1))
    for stranger in range(100, 250):
        assert home.visit(face(stranger), face(stranger, 0.7)) == [None, None]
    assert len(home.gallery.learner.centroids) == 30
    assert home.glance(PROFILE) == "Ann"


def test_one_person_who_stays_for_hours_does_not_push_out_the_others():
    home = Household(centroids=30)
    home.visit(*turning(1))
    assert set(home.visit(*(face(2, 0.6, towards) for towards in range(300)))) == {"Bob"}
    assert home.glance(PROFILE) == "Ann"


def reach(home):
    """The farthest from Ann's photo that a newcomer gets her name."""
    return max(distance for distance in np.arange(0.3, 1.3, 0.01) if home.glance(face(1, distance, towards=9999)))


def test_the_reach_does_not_grow_with_the_hours_and_a_stranger_stays_unknown():
    home, rng = Household(centroids=60), np.random.default_rng(0)
    at_first = reach(home)
    for step in range(700):
        visit = step // 5
        views = {2 * visit + 1: face(1, rng.uniform(0, 0.4), step), 2 * visit + 2: face(7, rng.uniform(0, 0.4), step)}
        assert [named.person for named in home.show(views)] == [1, None]
    assert 0.6 < reach(home) <= at_first


def test_the_reach_hardly_grows_with_the_references():
    home = Household()
    at_first, enroller = reach(home), Enroller(home.store)
    for towards in range(20):
        enroller.enrol("Ann", face(1, 0.2, towards))
    assert 0.6 < reach(home) <= at_first + 0.03  # Their mean is a slightly surer likeness than one photo.


def test_higher_strictness_names_from_less_far():
    loose, usual, strict = (reach(Household(strictness=strictness)) for strictness in (0.1, 0.5, 0.9))
    assert loose > usual + 0.05 > strict + 0.1


def test_the_plain_learner_names_the_near_and_keeps_k_centroids_beside_the_references():
    home = Household(learner="plain", centroids=5)
    for step in range(20):
        assert [home.visit(face(person, 0.3, step)) for person in (1, 2, 9)] == [["Ann"], ["Bob"], [None]]
    graph = graph_summary(home.gallery, home.namer, None)
    assert [node.taboo for node in graph.nodes] == [True] * 2 + [False] * 5
    assert sum(node.multiplicity for node in graph.nodes) == 2 + 60


def test_the_hard_solution_cannot_reject_a_stranger():
    assert Household(learner="plain").visit(face(1, 0.95)) == [None]
    assert Household(learner="plain", gamma=0).visit(face(1, 0.95)) == ["Ann"]


@pytest.mark.parametrize(("learner", "option"), [("graph", "sigma"), ("nearest", "gamma"), ("nearest", "centroids")])
def test_a_learner_refuses_what_it_would_ignore(learner, option):
    with pytest.raises(ValueError, match=f"no use for {option}"):
        Household(learner=learner, **{option: 5})
