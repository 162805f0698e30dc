"""Scanning a source for new faces, whichever way up they are."""

import math

from app.faces.detector import QUARTER, SURE, Detection, Detector
from app.faces.geometry import Rect
from app.media.frame import Frame

# Seconds between scans of the picture turned another way. Shorter finds somebody who lies down sooner, and costs more.
GAP, GAP_WITH_FACES = 0.2, 2.0


class Lookout:
    """Each scan is upright, and also the way up of the last plain face. The other ways up follow one at a time."""

    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._usual = 0  # quarter turns clockwise
        self._waiting: list[int] = []  # the ways up that have not been tried since the picture changed
        self._turned_at = -math.inf

    def scan(self, frame: Frame, changed: Rect | None, scale: float, *, faces_in_view: bool) -> list[Detection]:
        """Glimpses for `look_closer`, each with its roll, plainest first. Call it for each frame."""
        areas = dict.fromkeys({0, self._usual}, changed) if changed else {}
        if changed and not self._waiting:
            self._waiting = [turns for turns in (1, 3, 2) if turns != self._usual]
        if self._waiting and abs(frame.time - self._turned_at) >= (GAP_WITH_FACES if faces_in_view else GAP):
            count = len(self._waiting) if math.isinf(self._turned_at) else 1  # The camera itself may lie on its side.
            areas |= {self._waiting.pop(0): Rect.of(frame.picture.luma) for _ in range(count)}
            self._turned_at = frame.time
        scans = (self._detector.scan(frame.picture.bgr, area, scale, turns * QUARTER) for turns, area in areas.items())
        return sorted((face for faces in scans for face in faces), key=lambda face: -face.merit)

    def saw(self, face: Detection) -> None:
        """Call it with each face that has been set upright."""
        if face.score >= SURE:
            self._usual = round(face.roll / QUARTER) % 4
