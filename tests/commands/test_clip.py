import subprocess
import sys

import cv2
import pytest

from tests.clips import read_clip
from tests.material import ROOT
from tests.media.footage import beep_time, difference, encode
from tests.stage import EILEEN, GRACE, picture


def test_a_persons_moments_become_a_film_and_no_original_is_replaced(familiar, enrolled, tmp_path):
    grace, eileen = (picture((portrait, 120), size=(240, 240)) for portrait in (GRACE, EILEEN))
    (tmp_path / "films").mkdir()
    encode(tmp_path / "films/party.mp4", [grace] * 5 + [eileen] * 5 + [grace] * 5, fps=5, sound="aac", beep_at=1.5)
    other = encode(tmp_path / "films/other.mp4", [cv2.flip(grace, 1)] * 2, fps=5)
    subprocess.run(
        [sys.executable, "-m", "app", "library", "add", tmp_path / "films", "--store", enrolled], cwd=ROOT, check=True
    )
    assert familiar("clip", "Eileen", "--output", other).refused(2, "would destroy")
    assert familiar("clip", "Eileen", "--until", "1999", "--output", "eileen.mp4").refused(1, "Nothing was found")
    assert not list(tmp_path.glob("*.*"))
    assert familiar("clip", "Eileen", "--output", "eileen.mp4").status == 0
    assert [difference(frame, eileen) < 8 for frame in read_clip(tmp_path / "eileen.mp4")] == [True] * 5
    assert beep_time(tmp_path / "eileen.mp4") == pytest.approx(0.5, abs=0.03)
