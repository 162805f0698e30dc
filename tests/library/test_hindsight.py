import numpy as np
import pytest

from app.faces.likeness import unit
from app.library.hindsight import name_tracks
from app.library.neighbours import NONE, find_neighbours
from app.naming.joining import NEIGHBOURS
from tests.library.shelf import ANN, BOB, CY, DI, blend, seen, track


def test_somebody_who_is_enrolled_later_is_found_and_strangers_are_not(shelf):
    shelf.add("a.mp4", seen(ANN), seen(BOB), seen(ANN, 0.8))
    assert shelf.names() == [None, None, None]
    shelf.enrol("Ann", ANN)
    assert shelf.names() == ["Ann", None, "Ann"]


def test_a_turning_head_in_a_later_file_names_an_earlier_profile(shelf):
    shelf.enrol("Ann", ANN)
    shelf.add("old.mp4", seen(ANN, 1.15, towards=1, turn=1))
    assert shelf.names() == [None]
    shelf.add("new.mp4", seen(ANN, 0.7, towards=1, turn=0.5))
    assert shelf.names() == ["Ann", "Ann"]


@pytest.mark.parametrize(("visits", "noticed"), [(1, True), (5, False), (40, False)])
def test_tracks_that_blend_two_people_carry_no_name_across(shelf, visits, noticed):
    """Blends that the tracker did not notice are outweighed only by several sightings of the other person."""
    shelf.enrol("Ann", ANN)
    ann, bob = seen(ANN, 0.2), seen(BOB, 0.2)
    shares = 0, 0.2, 0.4, 0.5, 0.6, 0.8
    shelf.add("dissolve.mp4", *(track(blend(ann, bob, s), 30 * s, doubtful=noticed and s > 0) for s in shares))
    shelf.add("bob.mp4", *(seen(BOB, 0.3) for _ in range(visits)))
    assert shelf.names("dissolve.mp4")[0] == "Ann"
    assert set(shelf.names("bob.mp4")) == {None}


@pytest.mark.parametrize("middle", [{"doubtful": True}, {"quality": 0.2}])
def test_a_doubtful_or_poor_track_takes_a_name_and_passes_none_on(shelf, middle):
    shelf.enrol("Ann", ANN)
    between = track(seen(ANN, 0.5, 1, middle.get("quality", 1)), doubtful="doubtful" in middle)
    shelf.add("a.mp4", between, seen(ANN, 1.3, towards=1, turn=1))
    assert shelf.names() == ["Ann", None]


def test_a_face_between_two_people_gets_neither_name(shelf):
    shelf.enrol("Ann", ANN), shelf.enrol("Bob", BOB)
    shelf.add("a.mp4", blend(seen(ANN, 0), seen(BOB, 0)))
    assert shelf.names() == [None]


@pytest.mark.parametrize("end", [0, 2])
def test_of_two_tracks_seen_together_only_the_better_match_is_named(shelf, end):
    shelf.enrol("Ann", ANN)
    shelf.add("both", track(seen(ANN, 0.9), end=end), track(seen(ANN, 0.5), end=end, x=100))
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
    shelf.add("twins.jpg", track(seen(DI, 0.65), end=0), track(seen(DI, 0.65), end=0, x=100))
    assert [moment.group for moment in shelf.find()[12:]] == [13, 14]


def test_a_blend_does_not_join_two_groups(shelf):
    shelf.add("a.mp4", *(seen(person, 0.3) for person in (BOB, CY) * 3), blend(seen(BOB, 0), seen(CY, 0)))
    assert [moment.group for moment in shelf.find()[:6]] == [1, 2] * 3


def test_a_search_of_nearby_cells_links_nearly_every_track_to_an_earlier_one_of_its_person():
    random = np.random.default_rng(0)
    vectors = unit(np.tile(random.normal(size=(4000, 32)), (3, 1)) + random.normal(0, 0.4, (12000, 32)))
    rows = np.arange(4000, 12000)
    found = find_neighbours(vectors, rows, reach=3000)
    assert (found < rows[:, None]).all()
    assert (np.diff(np.sort(found)) > 0).all()
    assert 0.9 < (found % 4000 == rows[:, None] % 4000).any(axis=1).mean() < 1
    assert (found == find_neighbours(vectors, rows, reach=3000)).all()


def test_neighbours_are_the_nearest_earlier_tracks():
    vectors = np.random.default_rng(0).normal(size=(1200, 16))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for row, found in enumerate(find_neighbours(vectors, np.arange(1200))):
        nearest = np.linalg.norm(vectors[:row] - vectors[row], axis=1).argsort()[:NEIGHBOURS]
        assert set(found) - {NONE} == set(nearest)
