"""Noticing that a source's faces would be found if its picture were rotated."""

import math
from collections import Counter

from app.faces.detector import Detector
from app.faces.geometry import Rect, resize
from app.media.frame import Frame, Pixels
from app.media.sources.correction import rotated

LONG_SIDE = 480  # pixels of the copy that is searched. Larger notices smaller faces, and costs more.
LIKELY = 0.85  # the detector's score that counts as a face
CLEARLY_BETTER = 0.02  # A face upside down is found too, with nearly the score of an upright one.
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
        scores = {degrees: self._score(rotated(small, degrees)) for degrees in (0, 90, 180, 270)}
        scores[0] += CLEARLY_BETTER
        best = max(scores, key=scores.__getitem__)
        found = scores[best] >= LIKELY
        self._gap = SHORTEST_GAP if found else min(1.5 * self._gap, LONGEST_GAP)
        self._due = frame.time + self._gap
        self._wins[best] += found
        return best if 2 * self._wins[best] - self._wins.total() >= LEAD else None

    def _score(self, bgr: Pixels) -> float:
        """That of the best face that is more upright than on its side."""
        likeliest = sorted(self._detector.scan(bgr, Rect.of(bgr), 1), key=lambda face: -face.score)[:3]
        faces = self._detector.look_closer_at_all(bgr, [face.box for face in likeliest])
        return max((face.score for face in faces if abs(face.roll) < math.pi / 4), default=0)
