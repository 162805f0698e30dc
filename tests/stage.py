"""Scenes acted by the two portraits, and played to a real engine."""

import functools
import math

import cv2
import numpy as np

from app.faces.networks import SFACE
from app.faces.reader import FaceReader
from app.media.frame import ArrayPicture, Frame
from app.people.enrolment import Enroller, choose_face
from app.runtime.engine import Engine, Options
from app.store.store import Store
from app.tracking.photo import read_faces
from tests.material import COLLINS, HOPPER

EILEEN = cv2.imread(str(COLLINS))[10:250, 105:345]
GRACE = cv2.resize(cv2.imread(str(HOPPER))[20:452, 50:482], (240, 240), interpolation=cv2.INTER_AREA)


@functools.cache
def _loaded(detector, network):
    return FaceReader.load(network, detector)


def reader(detector, network=SFACE):
    return _loaded(detector, network)


@functools.cache
def reference(photo, detector="yunet", network=SFACE):
    return choose_face(reader(detector, network), cv2.imread(str(photo)), "largest")


def views_of(reader, photo):
    return [face.view for face in read_faces(reader, photo)]


def picture(*actors, size=(640, 360)):
    """Each actor is (portrait, x of its middle) and perhaps a scale. Later ones stand in front."""
    pixels = np.full((size[1], size[0], 3), 90, np.uint8)
    for portrait, x, *scale in actors:
        matrix = cv2.getRotationMatrix2D((120, 120), 0, *scale or [1])
        matrix[:, 2] += x - 120, size[1] / 2 - 120
        cv2.warpAffine(portrait, matrix, size, pixels, borderMode=cv2.BORDER_TRANSPARENT)
    return pixels


def swaying(portrait, count, x=320):
    return [picture((portrait, x + 12 * math.sin(index / 3))) for index in range(count)]


def at_night(pixels, seed=0):
    grey = 0.6 * pixels.mean(axis=2) + np.random.default_rng(seed).normal(0, 8, pixels.shape[:2])
    return cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR)


class Stage:
    """Eileen is enrolled, and Grace is not."""

    def __init__(self, fps=10, detector="yunet", enrolled_with=None, network=SFACE, **options):
        self.store = Store(None, lambda: network)
        Enroller(self.store).enrol("Eileen", reference(COLLINS, enrolled_with or detector, network))
        self.engine = Engine(self.store, reader(detector, network), Options(**options))
        self.events = []
        self._fps, self._index = fps, 0

    def play(self, pictures, source="door"):
        """The sightings of each picture, from left to right."""
        seen = []
        for pixels in pictures:
            result = self.engine.process(Frame(source, self._index, self._index / self._fps, ArrayPicture(pixels)))
            self._index += 1
            self.events += result.events
            seen.append(sorted(result.sightings, key=lambda sighting: sighting.box))
        return seen

    def names(self, pictures):
        return [[sighting.name for sighting in frame] for frame in self.play(pictures)]
