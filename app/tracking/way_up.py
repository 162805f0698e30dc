"""Noticing that a source's faces would be found if its picture were rotated."""

import math
from collections import Counter

from app.faces.detector import LIKELY, Detector
from app.faces.geometry import resize
from app.faces.photo_search import find_faces, way_up
from app.media.frame import Frame

LONG_SIDE = 480  # pixels of the copy that is searched. Larger notices smaller faces, and costs more.
LEAD = 3  # looks by which one rotation must lead. Fewer answers sooner, and is fooled by a tilted head.
SHORTEST_GAP, LONGEST_GAP = 0.2, 5.0  # seconds between looks, which grow rarer while nobody is there


class WayUp:
    """Looks at a frame now and then, all four ways up, until it knows which is right."""

    def __init__(self, detector: Detector) -> None:
        self._detector = detector
        self._wins: Counter[int] = Counter()
        self._due: float | None = None  # not at the first frame, since most sources have named somebody a moment later
        self._gap = SHORTEST_GAP

    def look(self, frame: Frame) -> int | None:
        """The degrees clockwise that would put the faces upright, once that is sure."""
        self._due = self._due or frame.time + SHORTEST_GAP
        if frame.time < self._due:
            return None
        small = resize(frame.picture.bgr, min(1, LONG_SIDE / max(frame.picture.luma.shape)))
        faces = find_faces(self._detector, small, every_face=False)
        best, found = round(-math.degrees(way_up(faces))) % 360, any(face.score >= LIKELY for face in faces)
        self._gap = SHORTEST_GAP if found else min(1.5 * self._gap, LONGEST_GAP)
        self._due = frame.time + self._gap
        self._wins[best] += found
        return best if 2 * self._wins[best] - self._wins.total() >= LEAD else None
