"""A face's grey pixels in small: enough to follow it between detections, and to see that something has happened."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from app.faces.geometry import Rect
from app.media.frame import Pixels

SIDE = 24  # pixels across a patch
ROAM = 6  # how many of them a face may move in a frame and still be followed
UNCHANGED = 0.12  # Higher searches for a face less often, and lets its box lag.


@dataclass(frozen=True)
class Patch:
    pixels: Pixels  # (24, 24)

    @classmethod
    def of(cls, luma: Pixels, box: Rect) -> Self:
        return cls(_sample(luma, box.square(1), SIDE))

    def find(self, luma: Pixels, near: Rect) -> tuple[Rect, float]:
        """Where it has moved to, and the correlation there: 1 if nothing else about it has changed."""
        side = SIDE + 2 * ROAM
        fits = cv2.matchTemplate(_sample(luma, near.square(side / SIDE), side), self.pixels, cv2.TM_CCOEFF_NORMED)
        _, likeness, _, (x, y) = cv2.minMaxLoc(fits)
        step = near.size / SIDE
        across, down = _peak(fits[y].tolist(), x) - ROAM, _peak(fits[:, x].tolist(), y) - ROAM
        return near.moved(across * step, down * step), likeness


def is_unchanged(before: Pixels, now: Pixels) -> bool:
    """Whether the same place in two frames differs by so little, for its contrast, that nothing has moved."""
    if before.shape != now.shape:
        return False
    change = cv2.norm(before, now, cv2.NORM_L2) / math.sqrt(before.size)
    return change <= UNCHANGED * float(cv2.meanStdDev(before[::4])[1][0, 0])


def upheaval(before: Pixels, was: Rect, now: Pixels, box: Rect) -> float:
    """How much the head and shoulders changed between two frames: near 0 for one person, and more at a cut.

    Each part counts as unchanged if it either stayed where it was or moved with the face.
    """
    shoulders = was.square(2.4).moved(0, 0.4 * was.size)
    carried = shoulders.moved(box.centre[0] - was.centre[0], box.centre[1] - was.centre[1])
    old = _sample(before, shoulders, SIDE)
    stayed, moved = (cv2.absdiff(old, _sample(now, area, SIDE)) for area in (shoulders, carried))
    return cv2.mean(cv2.min(stayed, moved))[0] / max(8, float(cv2.meanStdDev(old)[1][0, 0]))


def _sample(luma: Pixels, square: Rect, side: int) -> Pixels:
    step = square.width / (2 * side)
    to_picture = np.array([[step, 0, square.x + step / 2], [0, step, square.y + step / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    twice = cv2.warpAffine(luma, to_picture, (2 * side, 2 * side), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(twice, (side, side), interpolation=cv2.INTER_AREA), np.uint8)


def _peak(fits: list[float], at: int) -> float:
    """Between pixels, by the parabola through three of them."""
    if not 0 < at < len(fits) - 1:
        return at
    left, top, right = fits[at - 1 : at + 2]
    return at + (right - left) / (2 * (2 * top - left - right) + 1e-9)
