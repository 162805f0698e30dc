"""Whose face is whose in a snapshot, against the stand-in's own crop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.errors import NotFoundError
from app.faces.geometry import Rect
from app.home.frigate.client import Camera
from app.home.frigate.snapshot import of_ended_event, of_open_event
from app.tracking.scene import TrackedFace
from tests.cast import face
from tests.home.frigate.stand_in import HEIGHT, WIDTH, crop, rendered

CAMERA = Camera(Rect(0, 0, WIDTH, HEIGHT), keeps_crops=False)
PLACES = np.indices((HEIGHT, WIDTH)).transpose(1, 2, 0)  # each pixel holds its own row and column
FRAME = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)


def standing(x, top=60, height=400):
    return Rect(x, top, 120, height)


def corners(box):
    return box.x, box.y, box.x + box.width, box.y + box.height


def chosen(person, facing, others=(), cropped=False, height=None):
    """Which of the people who face the camera gives the face for the event of `person`."""
    cutout = of_ended_event(rendered(FRAME, corners(person), cropped, height), person, Camera(CAMERA.frame, cropped))
    places = crop(PLACES, corners(person))
    (top, left), scale = places[0, 0], len(cutout.pixels) / len(places)
    heads = [Rect(each.x + 35 - left, each.y + 15 - top, 50, 60).scaled(scale) for each in facing]
    shown = [(index, head) for index, head in enumerate(heads) if Rect.of(cutout.pixels).contains(head.centre)]
    own = cutout.own_face([TrackedFace(index, head.rounded(), face(1)) for index, head in shown], others)
    return own and facing[own.track]


@given(
    st.integers(0, WIDTH - 120),
    st.integers(-300, 300),
    st.booleans(),
    st.integers(150, 420),
    st.booleans(),
    st.sampled_from([None, 270, 700]),
)
def test_nobody_ever_gets_their_neighbours_face(x, aside, faces_camera, height, cropped, scaled_to):
    person, neighbour = standing(x, height=height), standing(min(max(0, x + aside), WIDTH - 120))
    apart, facing = abs(person.x - neighbour.x), [neighbour, person][: 1 + faces_camera]
    got = chosen(person, facing, [neighbour], cropped, scaled_to)
    if apart > 24 or faces_camera:  # Closer boxes are one person's.
        assert got in (None, person)
    if faces_camera and apart > 62:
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


@pytest.mark.parametrize("person", [standing(0), standing(400), standing(840, 200, 150), standing(9, 0, 480)])
def test_an_open_events_box_is_taken_only_while_frigate_crops_around_it(person):
    now = crop(FRAME, corners(person))
    assert np.array_equal(of_open_event(FRAME, now, person, CAMERA).pixels, now)
    moved_on = crop(FRAME, corners(Rect(450, person.y, person.width, person.height)))
    ended_meanwhile = [(FRAME, FRAME), (now, now)]
    for whole, cropped in (FRAME, moved_on), *ended_meanwhile:
        with pytest.raises(NotFoundError):
            of_open_event(whole, cropped, person, CAMERA)


def test_a_small_box_in_a_corner_waits_for_the_events_end():
    person, since = Rect(0, 0, 60, 150), Rect(90, 0, 60, 150)
    with pytest.raises(NotFoundError):
        of_open_event(FRAME, crop(FRAME, corners(since)), person, CAMERA)


def test_a_kept_picture_that_could_be_the_crop_or_the_frame_is_not_used():
    with pytest.raises(NotFoundError):
        of_ended_event(FRAME[:, :HEIGHT], standing(100), Camera(Rect(0, 0, HEIGHT, HEIGHT), keeps_crops=True))
