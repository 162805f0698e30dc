import numpy as np
import pytest

from tests.faces.test_photos import tilted
from tests.stage import EILEEN, GRACE, Stage, picture, swaying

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
