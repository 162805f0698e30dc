import numpy as np
import pytest
from app.learn.live.edges import falloff
from app.library.evidence import Evidence
from app.library.graph import NEIGHBOURS, NONE, Graph, find_neighbours

from app.library.footage import Footage
from app.library.hindsight import TOLERANCE, Naming, name_tracks
from app.store.people import Example
from tests.library.shelf import ANN, BOB, CY, DI, NETWORK, blend, seen, track


def test_somebody_who_is_enrolled_later_is_found_and_strangers_are_not(shelf):
    shelf.add("a.mp4", seen(ANN), seen(BOB), seen(ANN, 0.8))
    assert shelf.names() == [None, None, None]
    shelf.enrol("Ann", ANN)
    assert shelf.names() == ["Ann", None, "Ann"]


def test_a_turning_head_in_a_later_file_names_an_earlier_profile(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("old.mp4", seen(ANN, 1.3, towards=1, turn=1))
    assert shelf.names() == [None]
    shelf.add("new.mp4", seen(ANN, 0.7, towards=1, turn=0.5))
    assert shelf.names() == ["Ann", "Ann"]


@pytest.mark.parametrize("visits", [1, 5, 40])
def test_tracks_that_blend_two_people_carry_no_name_across(shelf, visits):
    shelf.enrol("Ann", ANN)
    ann, bob = seen(ANN, 0.2), seen(BOB, 0.2)
    shelf.add("dissolve.mp4", *(blend(ann, bob, share) for share in (0, 0.2, 0.4, 0.5, 0.6, 0.8)))
    shelf.add("bob.mp4", *(seen(BOB, 0.3) for _ in range(visits)))
    assert shelf.names("dissolve.mp4")[0] == "Ann"
    assert set(shelf.names("bob.mp4")) == {None}


@pytest.mark.parametrize("middle", [{"doubtful": True}, {"quality": 0.2}])
def test_a_doubtful_or_poor_track_takes_a_name_and_passes_none_on(shelf, middle):
    shelf.enrol("Ann", ANN)
    between = track(seen(ANN, 0.7, 1, middle.get("quality", 1)), doubtful="doubtful" in middle)
    shelf.add("a.mp4", between, seen(ANN, 1.3, towards=1, turn=1))
    assert shelf.names() == ["Ann", None]


def test_a_look_alike_is_refused_where_the_person_comes_much_closer(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("other day.mp4", seen(ANN, 1.0, towards=1))
    assert shelf.names() == ["Ann"]
    shelf.add("same day.mp4", seen(ANN, 0.4, towards=2))
    assert shelf.names("other day.mp4") == [None]


def test_a_face_between_two_people_gets_neither_name(shelf):
    shelf.enrol("Ann", ANN), shelf.enrol("Bob", BOB)
    shelf.add("a.mp4", blend(seen(ANN, 0), seen(BOB, 0)))
    assert shelf.names() == [None]


@pytest.mark.parametrize("end", [0, 2])
def test_of_two_tracks_seen_together_only_the_better_match_is_named(shelf, end):
    shelf.enrol("Ann", ANN)
    shelf.add("both", track(seen(ANN, 0.6), end=end), track(seen(ANN, 0.3), end=end, x=100))
    assert shelf.names() == [None, "Ann"]


def test_whoever_was_seen_beside_the_person_loses_the_name_elsewhere_too(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("alone.mp4", seen(ANN, 0.98, towards=1))
    assert shelf.names() == ["Ann"]
    shelf.add("both.mp4", track(seen(ANN, 0.97, towards=1)), track(seen(ANN, 0.75, towards=2), x=100))
    assert shelf.names() == [None, None, "Ann"]


def test_tracks_that_only_touch_are_not_together(shelf):
    shelf.enrol("Ann", ANN)
    assert name_tracks(shelf.store, [track(seen(ANN), 0, 2), track(seen(ANN), 2, 4)]) == [1, 1]
    assert name_tracks(shelf.store, []) == []


def test_unknown_faces_are_grouped_across_files_but_never_with_somebody_beside_them(shelf):
    for number in range(12):
        shelf.add(f"{number:02}.jpg", track(seen(ANN + number % 3, 0.6), end=0))
    assert [moment.group for moment in shelf.find()] == [1, 2, 3] * 4
    shelf.add("twins.jpg", track(seen(DI, 0.3), end=0), track(seen(DI, 0.3), end=0, x=100))
    assert [moment.group for moment in shelf.find()[12:]] == [13, 14]


def test_a_blend_does_not_join_two_groups(shelf):
    shelf.add("a.mp4", *(seen(person, 0.3) for person in (BOB, CY) * 3), blend(seen(BOB, 0), seen(CY, 0)))
    assert [moment.group for moment in shelf.find()[:6]] == [1, 2] * 3


def test_neighbours_are_the_nearest_earlier_tracks():
    vectors = np.random.default_rng(0).normal(size=(200, 16))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for row, found in enumerate(find_neighbours(vectors, np.arange(200))):
        nearest = np.linalg.norm(vectors[:row] - vectors[row], axis=1).argsort()[:NEIGHBOURS]
        assert set(found) - {NONE} == set(nearest)


def test_the_scores_are_each_persons_harmonic_solution_with_the_implausible_tracks_held_at_zero():
    random, distances = np.random.default_rng(0), NETWORK.distances
    views = [seen(random.integers(1, 4), random.uniform(0.9, 1.4), random.integers(6), turn=0.5) for _ in range(80)]
    footage = Footage.of(NETWORK, [track(view, 5 * n) for n, view in enumerate(views)])
    graph = Graph.of(distances.hindsight, footage, find_neighbours(footage.points.vectors, np.arange(80)))
    evidence = Evidence.of(NETWORK, footage, [Example(p, p, False, seen(p, 0)) for p in (ANN, BOB, CY)], {})
    naming = Naming(distances, graph, evidence)
    weights = np.zeros((80, 80))
    weights[graph.a, graph.b] = falloff(graph.distances, distances.hindsight.neighbour, distances.graph.width)
    weights += weights.T
    laplacian = np.diag(weights.sum(axis=1) + naming.pulls.sum(axis=1) + 1) - weights
    scores = naming.scores(naming.plausible)
    assert np.count_nonzero((scores > 0.1) & (scores < 0.9)) > 2
    for person in ANN, BOB, CY:
        rows, ranks = np.nonzero((evidence.people == person) & naming.plausible)
        expected = np.linalg.solve(laplacian[np.ix_(rows, rows)], naming.pulls[rows, ranks])
        assert scores[rows, ranks] == pytest.approx(expected, abs=TOLERANCE)
