"""What the two detectors have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from app.faces.geometry import Rect, cut
from app.learn.arrays import Floats
from app.media.frame import Pixels

MAX_FACES = 64  # in one picture; the largest are kept
SAME_PLACE = 0.6  # the overlap from which two boxes are on one face


@dataclass(frozen=True)
class Detection:
    """A face as a detector found it."""

    box: Rect
    score: float  # 0 to 1 on YuNet's scale, where a clean face gets 0.9 and a dim, blurred or half-hidden one less
    landmarks: Floats  # (5, 2) x, y in the picture
    turn: float  # the nose's sideways offset in box widths: 0 faces the camera, 0.2 is near profile
    roll: float  # radians by which the head lies on its side
    detector: str  # its name, which says what the landmarks mark


class Detector(ABC):
    """Finds faces and their landmarks."""

    name: str
    smallest: float  # pixels across of the smallest face that it finds reliably
    ideal: float  # pixels across at which its landmarks are as good as they get
    scan_interval: float  # seconds between scans of a changing picture that it can afford

    @abstractmethod
    def detect(self, bgr: Pixels) -> list[Detection]:
        """The faces in a picture, taken at its own size."""

    def scan(self, bgr: Pixels, area: Rect, scale: float) -> list[Detection]:
        """The faces in a part of the picture, looked at `scale` times its size."""
        part, corner = cut(bgr, area, scale)
        return [
            replace(face, box=face.box.scaled(1 / scale).moved(*corner), landmarks=face.landmarks / scale + corner)
            for face in self.detect(part)
        ]

    def look_closer(self, bgr: Pixels, box: Rect) -> Detection | None:
        """The face at or near `box`, seen at the ideal size, so that its landmarks owe nothing to how it was found."""
        faces = self.scan(bgr, box.square(1.98), self.ideal / box.size)
        near = [face for face in faces if face.box.overlap(box) > 0.25]
        return min(near, key=lambda face: float(np.hypot(*np.subtract(face.box.centre, box.centre))), default=None)

    def look_closer_at_all(self, bgr: Pixels, boxes: Iterable[Rect]) -> list[Detection]:
        """Each face once, largest first."""
        faces: list[Detection] = []
        for box in boxes:
            if all(box.overlap(known.box) < SAME_PLACE for known in faces):
                face = self.look_closer(bgr, box)
                if face and all(face.box.overlap(known.box) < SAME_PLACE for known in faces):
                    faces.append(face)
        return sorted(faces, key=lambda face: -face.box.area)
