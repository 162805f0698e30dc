"""--demo: a clip of two portraits, of which one is enrolled in a store that lasts for the run."""

import argparse
import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from app.commands import options
from app.commands.console import say
from app.errors import UsageError
from app.media.frame import Pixels
from app.media.photos import read_photo
from app.recognition.enrolment import Enroller, choose_face
from app.store.store import Store

PORTRAITS = Path(__file__).parents[1] / "portraits"
ENROLLED, STRANGER = PORTRAITS / "eileen-collins.jpg", PORTRAITS / "grace-hopper.jpg"
WIDTH, HEIGHT, FPS, SECONDS = 800, 450, 25, 8
OUTPUT = Path("familiar-demo.mp4")


@contextmanager
def prepare_demo(given: argparse.Namespace, windowed: bool) -> Iterator[None]:
    """Points the options at the clip and the store."""
    if given.source or given.store:
        raise UsageError("--demo brings its own clip and store. Leave out --source and --store.")
    with tempfile.TemporaryDirectory() as folder:
        given.store, clip = Path(folder, "store"), Path(folder, "demo.mp4")
        reader = options.face_reader(given)
        with Store(given.store) as store:
            Enroller(store).enrol("Eileen Collins", choose_face(reader, read_photo(ENROLLED), "largest"))
        _write_clip(clip)
        say("Eileen Collins is enrolled from one photo. Grace Hopper is not, so she should stay unknown.")
        given.source, given.detector = [f"demo={clip}"], reader.detector.name
        given.realtime |= windowed or bool(given.web)
        if not (windowed or given.output or given.jsonl or given.web):
            given.output = [OUTPUT]
            say(f"The result goes to {OUTPUT.resolve()}")
        yield


def _write_clip(path: Path) -> None:
    import av

    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=FPS, options={"crf": "18", "preset": "ultrafast"})
        stream.width, stream.height = WIDTH, HEIGHT
        for pixels in _frames():
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="bgr24")))
        container.mux(stream.encode())


def _frames() -> Iterator[Pixels]:
    """Both portraits sway and tilt, and the stranger's slides in after a second."""
    collins, hopper = read_photo(ENROLLED)[:340, 60:400], read_photo(STRANGER)[:512]
    wall = np.linspace((70, 55, 45), (30, 24, 20), HEIGHT).astype(np.uint8)[:, None].repeat(WIDTH, axis=1)
    for time in np.arange(FPS * SECONDS) / FPS:
        frame = wall.copy()
        _hang(frame, collins, 205 + 20 * math.sin(1.3 * time), 330 + 20 * math.sin(time), 6 * math.sin(1.1 * time))
        _hang(frame, hopper, 600 + 400 * max(0, 2 - time) ** 2, 320 + 15 * math.cos(time), -5 * math.sin(0.9 * time))
        yield frame


def _hang(frame: Pixels, portrait: Pixels, x: float, side: float, degrees: float) -> None:
    middle = len(portrait) / 2
    matrix = cv2.getRotationMatrix2D((middle, middle), degrees, side / len(portrait))
    matrix[:, 2] += np.array([x, HEIGHT / 2]) - middle
    cv2.warpAffine(portrait, matrix, (WIDTH, HEIGHT), frame, borderMode=cv2.BORDER_TRANSPARENT)
