"""--demo: a clip of two portraits, of which one is enrolled in a store that lasts for the run."""

import argparse
import math
import tempfile
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import cv2
import numpy as np

from app.commands import options
from app.commands.console import say
from app.commands.sources import shared_options, with_own_options
from app.errors import UsageError
from app.media.files.photos import read_photo
from app.media.frame import ArrayPicture, Frame, Pixels
from app.media.playback import Pacer, Playback
from app.media.sources.opening import Source, SourceOptions, open_sources
from app.people.enrolment import Enroller, choose_face

PORTRAITS = Path(__file__).parents[1] / "portraits"
ENROLLED, STRANGER = PORTRAITS / "eileen-collins.jpg", PORTRAITS / "grace-hopper.jpg"
NAME = "Eileen Collins"
WIDTH, HEIGHT, FPS, SECONDS = 800, 450, 25, 8
ROUND = 18  # seconds from one of the stranger's visits to the next
OUTPUT = Path("familiar-demo.mp4")


@contextmanager
def prepare_demo(given: argparse.Namespace, windowed: bool) -> Iterator[list[Source]]:
    """Gives the clip as a source, and points the options at the store."""
    if given.source or given.store:
        raise UsageError("--demo brings its own clip and store. Leave out --source and --store.")
    playing = shared_options(given)
    with tempfile.TemporaryDirectory() as folder:
        given.store, clip = Path(folder, "store"), Path(folder, "demo.mp4")
        with options.open_store(given) as store:
            reader = options.face_reader(given, store.network)
            Enroller(store).enrol(NAME, choose_face(reader, read_photo(ENROLLED), "largest"))
        say("Eileen Collins is enrolled from one photo. Grace Hopper is not, so she should stay unknown.")
        given.detector = reader.detector.name
        if not (windowed or given.output or given.jsonl or given.web):
            given.output = [OUTPUT.resolve()]
            if given.overwrite or not OUTPUT.exists():  # Otherwise the name that it gets instead is announced.
                say(f"The result goes to {OUTPUT.resolve()}")
        if given.web and playing == SourceOptions():
            say("It repeats until Ctrl-C.")
            yield with_own_options(given, [_Doorway("demo", playing)])
        else:
            write_clip(clip, FPS * SECONDS)
            playing = replace(playing, realtime=True) if windowed or given.web else playing
            yield with_own_options(given, open_sources([f"demo={clip}"], playing))


class _Doorway(Source):
    """The clip as a camera, so that the page has something to show whenever it is opened."""

    honours = frozenset()

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        pacer = Pacer(playback)
        return (replace(frame, received=pacer.wait_for(frame.time)) for frame in self.at_once())

    def at_once(self) -> Iterator[Frame]:
        self.fps = FPS
        return (Frame(self.name, index, index / FPS, ArrayPicture(pixels)) for index, pixels in enumerate(_frames()))


def write_clip(path: Path, frames: int) -> None:
    from app.outputs.encoder import RECORDING, Encoder

    doorway = _Doorway("demo", SourceOptions())
    with closing(Encoder(path, doorway, RECORDING)) as video:
        for frame in islice(doorway.at_once(), frames):
            video.write(frame)


def _frames() -> Iterator[Pixels]:
    """Both portraits sway and tilt, and the stranger's slides in after a second, and later comes and goes."""
    collins, hopper = read_photo(ENROLLED)[:340, 60:400], read_photo(STRANGER)[:512]
    wall = np.linspace((70, 55, 45), (30, 24, 20), HEIGHT).astype(np.uint8)[:, None].repeat(WIDTH, axis=1)
    for index in count():
        frame, time = wall.copy(), index / FPS
        away = max(0, 2 - time % ROUND, time % ROUND - SECONDS)
        _hang(frame, collins, 205 + 20 * math.sin(1.3 * time), 330 + 20 * math.sin(time), 6 * math.sin(1.1 * time))
        _hang(frame, hopper, 600 + 400 * away**2, 320 + 15 * math.cos(time), -5 * math.sin(0.9 * time))
        yield frame


def _hang(frame: Pixels, portrait: Pixels, x: float, side: float, degrees: float) -> None:
    middle = len(portrait) / 2
    matrix = cv2.getRotationMatrix2D((middle, middle), degrees, side / len(portrait))
    matrix[:, 2] += np.array([x, HEIGHT / 2]) - middle
    cv2.warpAffine(portrait, matrix, (WIDTH, HEIGHT), frame, borderMode=cv2.BORDER_TRANSPARENT)
