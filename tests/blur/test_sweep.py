import numpy as np
import pytest

from app.blur.survey import survey_video
from app.blur.sweep import FAINT, PLAIN, sweep
from app.faces.model_files import ModelFinder
from app.faces.yunet import YuNet
from app.media.frame import ArrayPicture, Frame
from tests.faces.test_photos import lfw_photos, scaled, tilted
from tests.stage import GRACE, picture


@pytest.mark.parametrize("degrees", [45, 135])
@pytest.mark.usefixtures("default_models")
def test_every_face_between_two_quarter_turns_is_found(degrees):
    tiles = np.array([tilted(scaled(photo, 0.72), degrees) for photo in lfw_photos(48)])  # faces of 80 pixels
    wall = np.vstack([np.hstack(row) for row in tiles.reshape(6, 8, 180, 180, 3)])
    spots = sweep(YuNet(ModelFinder(), min_score=FAINT), wall, 10**7, every_way_up=True)
    middles = [(90 + 180 * column, 90 + 180 * row) for row in range(6) for column in range(8)]
    found = [spot.box for spot in spots if spot.score >= PLAIN and spot.box.size > 55]
    assert [middle for middle in middles if not any(box.square(0.5).contains(middle) for box in found)] == []


@pytest.mark.usefixtures("default_models")
def test_a_small_face_in_a_very_large_frame_is_found(monkeypatch):
    monkeypatch.setattr("app.blur.survey.VIDEO_PIXELS", 160 * 90)
    frame = Frame("", 0, 0, ArrayPicture(picture((GRACE, 320, 0.2))))
    (spots,) = survey_video(YuNet(ModelFinder(), min_score=FAINT), None, [frame]).spots
    assert any(spot.box.contains((320, 180)) and spot.score >= PLAIN for spot in spots)
