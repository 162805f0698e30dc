"""Whose face is whose in a snapshot, against the stand-in's own crop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.faces.geometry import Rect
from app.home.frigate.crop import own_face
from app.tracking.scene import TrackedFace
from tests.cast import face
from tests.home.frigate.stand_in import HEIGHT, WIDTH, crop

FRAME = Rect(0, 0, WIDTH, HEIGHT)
PLACES = np.indices((HEIGHT, WIDTH)).transpose(1, 2, 0)  # each pixel holds its own row and column


def standing(x, top=60, height=400):
    return Rect(x, top, 120, height)


def chosen(person, facing, others=(), frame=FRAME, **options):
    """Which of the people who face the camera gives the face for the event of `person`."""
    places = crop(PLACES, (person.x, person.y, person.x + person.width, person.y + person.height))
    (top, left), picture = places[0, 0], Rect.of(places)
    heads = [Rect(each.x + 35 - left, each.y + 15 - top, 50, 60) for each in facing]
    faces = [
        TrackedFace(index, head.rounded(), face(1)) for index, head in enumerate(heads) if picture.contains(head.centre)
    ]
    own = own_face(faces, picture, person, others, frame, **options)
    return own and facing[own.track]


@given(st.integers(0, WIDTH - 120), st.integers(-300, 300), st.booleans(), st.booleans(), st.integers(150, 420))
def test_nobody_ever_gets_their_neighbours_face(x, aside, faces_camera, knows_frame, height):
    person, neighbour = standing(x, height=height), standing(min(max(0, x + aside), WIDTH - 120))
    apart, facing = abs(person.x - neighbour.x), [neighbour, person][: 1 + faces_camera]
    got = chosen(person, facing, [neighbour], FRAME if knows_frame else None)
    if apart > 24 or faces_camera:  # Closer boxes are one person's.
        assert got in (None, person)
    if faces_camera and knows_frame and apart > 60:
        assert got == person


@pytest.mark.parametrize("x", [0, 400, WIDTH - 120])
def test_a_neighbour_of_whom_frigate_has_said_nothing_is_told_apart_also_at_the_edges(x):
    person, neighbour = standing(x), standing(x + 150 if x < 500 else x - 150)
    assert (chosen(person, [neighbour, person]), chosen(person, [neighbour])) == (person, None)


def test_a_child_in_front_does_not_name_a_grown_up_who_looks_away():
    grown_up, child = standing(400), standing(400, top=220, height=240)
    assert (chosen(grown_up, [child]), chosen(child, [child, grown_up], [grown_up])) == (None, child)


def test_a_second_event_for_the_same_person_is_no_rival():
    assert chosen(standing(400), [standing(400)], [standing(405)]) == standing(400)


def test_in_a_snapshot_that_is_newer_than_the_box_only_somebody_alone_is_taken():
    person, neighbour = standing(400), standing(550)
    assert chosen(person, [person], box_is_current=False) == person
    assert chosen(person, [person, neighbour], box_is_current=False) is None
    assert chosen(person, [neighbour], [neighbour], box_is_current=False) is None
