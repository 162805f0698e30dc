"""Cameras that are mounted on their side, or send a squeezed picture."""

from itertools import islice

import cv2
import numpy as np
import pytest

from tests.clips import write_clip
from tests.commands.household import FPS, frames, json_lines, names_in
from tests.material import COLLINS


def clip_as(path, change, count=5):
    return write_clip(path, (np.ascontiguousarray(change(frame)) for frame in islice(frames(COLLINS), count)), FPS)


def last_names(ran):
    return {line["source"]: names_in(line) for line in json_lines(ran.out)}


@pytest.fixture
def replay(familiar, enrolled):
    return lambda *arguments: familiar("--headless", "--jsonl", "-", *arguments)


@pytest.mark.parametrize(("quarter_turns", "more"), [(1, []), (2, []), (3, []), (1, ["--mirror"])], ids=str)
def test_the_faces_of_a_turned_camera_are_named_with_or_without_rotate(replay, tmp_path, quarter_turns, more):
    clip_as(tmp_path / "a.mp4", lambda frame: np.rot90(frame, quarter_turns), count=8)
    for rotate in 0, 90 * quarter_turns:
        assert last_names(replay("--source", "a.mp4", "--rotate", rotate, *more)) == {"a.mp4": ["Eileen"]}


def test_the_library_finds_people_in_an_untagged_video_on_its_side(familiar, enrolled, tmp_path):
    clip_as(tmp_path / "a.mp4", np.rot90, count=10)
    assert familiar("library", "add", "a.mp4").status == 0
    (moment,) = familiar("find", "--json").json
    assert (moment["name"], moment["start"]) == ("Eileen", 0)


def test_each_source_has_its_own_rotation_and_aspect(replay, tmp_path):
    clip_as(tmp_path / "side.mp4", lambda frame: np.rot90(frame, -1))
    clip_as(tmp_path / "half.mp4", lambda frame: cv2.resize(frame, (120, 240), interpolation=cv2.INTER_AREA))
    sources = "--source", "door=side.mp4", "--source", "half.mp4"
    (tmp_path / "a.toml").write_text('rotate = ["door=-90"]\naspect = "half.mp4=1:1"\n')
    for options in ["--config", "a.toml"], ["--rotate", "270", "--rotate", "0", "--aspect", "1"]:
        ran = replay(*sources, *options)
        assert last_names(ran) == {"door": ["Eileen"], "half.mp4": ["Eileen"]}
        assert json_lines(ran.out)[-1]["faces"][0]["box"][2] > 60


def test_a_turned_camera_can_enrol(familiar, tmp_path):
    clip_as(tmp_path / "a.mp4", np.rot90)
    assert familiar("enroll", "Eileen", "--source", "a.mp4", "--rotate", "90").status == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--rotate", "45"], "90, 180 or 270"),
        (["--rotate", "hall=90"], "The sources are: door"),
        (["--rotate", "90", "--rotate", "180"], "--rotate NAME="),
        (["--aspect", "wide"], "4:3"),
        (["--aspect", "4:0"], "4:3"),
        (["--aspect", "169"], "--aspect must be from"),
        (["--aspect", "nan"], "--aspect must be from"),
        (["--source-ca", "a.pem"], "--source-ca applies only to streams"),
        (["--sample-fps", "0"], "--sample-fps must be"),
    ],
    ids=str,
)
def test_a_mistake_names_the_option(familiar, clip, options, words):
    assert familiar("--headless", "--source", f"door={clip}", *options).refused(2, words)
