import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from app.errors import FamiliarError
from app.outputs.jsonl import JsonLines
from app.visits.results import Result, Sighting
from tests.material import ROOT
from tests.outputs.examples import grey_frame

ENDLESS = """
from app.outputs.jsonl import JsonLines
from app.visits.results import Result
from tests.outputs.examples import grey_frame
lines, result = JsonLines(None), Result(grey_frame(source="\\u5c71"))
try:
    while True:
        lines.write(result)
except BrokenPipeError:
    lines.close()
"""


def test_each_frame_is_a_line_that_can_be_read_at_once(tmp_path):
    lines = JsonLines(tmp_path / "out")
    face = Sighting(3, tuple(np.array([270, 64, 52, 68])), 'Zoë "Z"', np.float32(0.93))
    for result in Result(grey_frame(index=12), (face,)), Result(None), Result(grey_frame(source="caf\udce9")):
        lines.write(result)
    first, second = map(json.loads, (tmp_path / "out").read_text("utf-8").splitlines())
    lines.close()
    named = {"track": 3, "box": [270, 64, 52, 68], "name": 'Zoë "Z"', "confidence": 0.93}
    faces = [{**named, "suggestion": None, "reason": None}]
    assert first == {"source": "door", "frame": 12, "time": 0.4, "faces": faces}
    assert second == {"source": "caf\udce9", "frame": 0, "time": 0, "faces": []}


def test_a_pipe_gets_utf8_in_any_locale_and_may_be_closed():
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "env": {**os.environ, "PYTHONIOENCODING": "ascii"}}
    with subprocess.Popen([sys.executable, "-c", ENDLESS], cwd=ROOT, **options) as process:
        assert '"山"'.encode() in process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_full_disk_gives_one_message():
    lines = JsonLines(Path("/dev/full"))
    with pytest.raises(FamiliarError, match="No space"):
        lines.write(Result(grey_frame()))
    lines.close()
