"""The two portraits as moving pictures, and ways to run the commands on them."""

import json
import math
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count, islice

import cv2
import numpy as np

from tests.clips import write_clip
from tests.material import COLLINS, HOPPER, ROOT
from tests.outputs.waiting import wait_for

FPS = 5
SIDE = 200  # pixels across each portrait


@cache
def portrait(photo):
    pixels = cv2.imread(str(photo))
    return cv2.resize(pixels[:260, 95:355] if photo == COLLINS else pixels[:512], (SIDE, SIDE), None, 0, 0, 3)


def frames(*photos):
    """The portraits side by side, swaying for ever."""
    for index in count():
        wall = np.full((SIDE + 40, (SIDE + 40) * len(photos), 3), 60, np.uint8)
        for place, photo in enumerate(photos):
            left, top = (SIDE + 40) * place + 20 + round(12 * math.sin(index / 2)), 20 + round(8 * math.cos(index / 3))
            wall[top : top + SIDE, left : left + SIDE] = portrait(photo)
        yield wall


def clip_of(path, *photos, seconds=1):
    return write_clip(path, islice(frames(*photos), round(seconds * FPS)), FPS)


def json_lines(text):
    """A line that is still being written is left out."""
    return [json.loads(line) for line in text.split("\n")[:-1]]


def names_in(line):
    """From left to right."""
    return [face["name"] for face in sorted(line["faces"], key=lambda face: face["box"])]


def on_disk(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.iterdir()) if path.is_file())


def start(*arguments, module="app", env=os.environ, **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.Popen(command, env={**env, "PYTHONPATH": str(ROOT)}, **{"stderr": subprocess.PIPE, **options})


class Camera:
    """`python -m app.webcam` in a process of its own, with both portraits coming through a pipe."""

    def __init__(self, process):
        self.process, self.lines = process, []
        threading.Thread(target=self._send, daemon=True).start()
        threading.Thread(target=lambda: self.lines.extend(map(json.loads, process.stdout)), daemon=True).start()

    def wait_for_names(self, *names):
        seen = len(self.lines)
        wait_for(lambda: list(names) in map(names_in, self.lines[seen:]), f"the names {names}", seconds=60)

    def messages(self):
        self.process.wait(60)
        return self.process.stderr.read().decode()

    def _send(self):
        with suppress(OSError, ValueError):
            for pixels in frames(COLLINS, HOPPER):
                self.process.stdin.write(cv2.imencode(".jpg", pixels)[1].tobytes())
                threading.Event().wait(1 / FPS)


@contextmanager
def watching(store, *arguments, **options):
    arguments = "--source", "door=-", "--no-liveness", "--jsonl", "-", "--store", store, *arguments
    process = start(
        *arguments, module="app.webcam", stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, **options
    )
    try:
        yield Camera(process)
    finally:
        process.kill()
        process.wait()
