from dataclasses import replace

import numpy as np
import pytest

from app.faces.photo_search import find_faces
from tests.faces.test_photos import tilted
from tests.stage import EILEEN, GRACE, Stage, picture, reader, swaying

pytestmark = pytest.mark.usefixtures("default_models")


def test_a_head_that_rolls_right_round_keeps_its_name_and_its_track():
    seen = Stage().play(picture((tilted(EILEEN, degrees), 320)) for degrees in range(0, 360, 6))
    assert {(face.name, face.track) for (face,) in seen} == {("Eileen", 1)}


@pytest.mark.parametrize("degrees", [45, 90, 180, -120])
def test_a_tilted_face_that_comes_into_an_empty_room_is_named(degrees):
    assert Stage().names([picture()] * 5 + swaying(tilted(EILEEN, degrees), 10))[-1] == ["Eileen"]


def test_somebody_who_lies_down_beside_an_upright_face_is_found():
    lying = np.ascontiguousarray(np.rot90(EILEEN))
    frames = [picture((GRACE, 480))] * 2 + [picture((lying, 150), (GRACE, 480))] * 14
    assert Stage(fps=2).names(frames)[-1] == ["Eileen", None]


def test_a_followed_face_that_was_taken_to_lie_on_its_side_stands_up_again():
    bgr, detector = picture((EILEEN, 320)), reader("yunet").detector
    (upright,) = find_faces(detector, bgr)
    for roll in np.radians([60, 90, 120, 240, 270, 300]):
        mistaken = replace(upright, roll=roll, score=0.7, lean=0)
        assert detector.set_upright(bgr, mistaken, followed=True).roll == 0
