import cv2
import numpy as np
import pytest

from app.learn.live.learner import Settings
from app.media.frame import ArrayPicture, Frame
from app.naming.gallery import Gallery
from app.naming.namer import Namer
from app.tracking.scene import Scene
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers
from tests.stage import EILEEN, GRACE, Stage, picture, reader


@pytest.mark.usefixtures("default_models")
def test_scenes_from_a_file_are_named_as_those_from_the_tracker(tmp_path):
    tracker = Tracker(reader("yunet"), TrackNumbers(), FaceFilter())
    blends = (cv2.addWeighted(EILEEN, 1 - mix, GRACE, mix, 0) for mix in np.linspace(0, 1, 30))
    live = [
        tracker.update(Frame("door", index, index / 15, ArrayPicture(picture((blend, 320)))))
        for index, blend in enumerate(blends)
    ]
    (tmp_path / "scenes.jsonl").write_text("\n".join(scene.to_json() for scene in live))
    stored = [Scene.from_json(line) for line in (tmp_path / "scenes.jsonl").read_text().splitlines()]

    def named(scenes):
        namer = Namer(Gallery(Stage().store, Settings()), learn=True)
        return [(face.tracked.box, face.person, face.confidence) for scene in scenes for face in namer.name(scene)]

    assert named(stored) == named(live)
    assert {person for _, person, _ in named(stored)} == {1, None}
    assert [scene.to_json() for scene in stored] == [scene.to_json() for scene in live]
