import numpy as np
import pytest

from app.blur.survey import survey_video
from app.blur.sweep import FAINT, PLAIN, sweep
from app.faces.model_files import ModelFinder
from app.faces.yunet import YuNet
from app.media.frame import ArrayPicture, Frame
from tests.faces.test_photos import lfw_photos, scaled, tilted


@pytest.mark.parametrize("degrees", [45, 135])
@pytest.mark.usefixtures("default_models")
def test_every_face_between_two_quarter_turns_is_found(degrees):
    tiles = np.array([tilted(scaled(photo, 0.72), degrees) for photo in lfw_photos(48)])  # faces of 80 pixels
    wall = np.vstack([np.hstack(row) for row in tiles.reshape(6, 8, 180, 180, 3)])
    spots = sweep(YuNet(ModelFinder(), min_score=FAINT), wall)
    middles = [(90 + 180 * column, 90 + 180 * row) for row in range(6) for column in range(8)]
    found = [spot.box for spot in spots if spot.score >= PLAIN and spot.box.size > 55]
    assert [middle for middle in middles if not any(box.square(0.5).contains(middle) for box in found)] == []


@pytest.mark.usefixtures("default_models")
def test_small_faces_are_found_in_the_frames_of_a_4k_video_that_are_searched_only_upright():
    bgr = np.full((2160, 3840, 3), 128, np.uint8)
    bgr[1000:1040, 1000:1320] = np.hstack([scaled(photo, 0.16) for photo in lfw_photos(8)])  # faces of 16 pixels
    frames = Frame("", 0, 0, ArrayPicture(bgr[:90, :160].copy())), Frame("", 1, 0.04, ArrayPicture(bgr))
    _, spots = survey_video(YuNet(ModelFinder(), min_score=FAINT), None, frames).spots
    assert all(any(s.box.contains((x, 1020)) and s.score >= PLAIN for s in spots) for x in range(1020, 1320, 40))


@pytest.mark.usefixtures("default_models")
def test_a_small_face_that_runs_past_a_fixed_camera_is_found_in_every_frame_up_to_the_edge():
    face, frames, places = scaled(lfw_photos(1)[0], 0.2), [], range(0, 751, 50)  # It is 20 pixels across.
    for index, x in enumerate(places):
        bgr = np.full((600, 800, 3), 128, np.uint8)
        bgr[300:350, x : x + 50] = face
        frames.append(Frame("", index, index / 30, ArrayPicture(bgr)))
    found = survey_video(YuNet(ModelFinder(), min_score=FAINT), None, frames).spots
    assert all(any(s.box.contains((x + 25, 325)) for s in spots) for x, spots in zip(places, found, strict=True))
