"""Pictures that are far longer than they are wide are refused at once, or take no more work than a square one."""

import numpy as np
import pytest
from PIL import Image

from app.faces.yunet import YuNet
from tests.media.footage import encode


@pytest.mark.parametrize("size", [(2_000_000, 2), (2, 2_000_000)])
def test_an_absurd_side_is_refused_from_the_header(familiar, enrolled, size):
    Image.new("L", size).save("thin.png")
    for command in ("identify",), ("enroll", "Ann"), ("blur", "--output", "a.png"), ("--headless", "--source"):
        ran = familiar(*command, "thin.png")
        assert (ran.status, "65535 at most" in ran.err) == (1, True)


def test_a_video_with_an_absurd_side_is_refused(familiar, tmp_path):
    video = encode(tmp_path / "thin.mkv", [np.zeros((2, 200_000, 3), np.uint8)], "rawvideo", layout="gray")
    assert familiar("--headless", "--source", video).refused(1, "65535")


@pytest.mark.usefixtures("default_models")
@pytest.mark.parametrize("size", [(65535, 1), (2, 65535), (65535, 40), (1, 1)])
@pytest.mark.parametrize(
    "command", [("identify",), ("blur", "--output", "a.png"), ("--headless", "--output", "a.mp4", "--source")]
)
def test_a_sliver_is_searched_in_few_looks(familiar, enrolled, monkeypatch, size, command):
    Image.new("L", size).save("thin.png")
    looks, detect = [], YuNet.detect
    monkeypatch.setattr(YuNet, "detect", lambda *arguments: looks.append(1) or detect(*arguments))
    ran = familiar(*command, "thin.png")
    assert (ran.status, len(looks) < 250) == (0, True), ran.err
