"""Finding everything in a picture that may be a face: at any size and tilt, and cut by the edge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.detector import Detector
from app.faces.geometry import Rect, resize
from app.faces.photo_search import SIDEWAYS, glance
from app.media.frame import Pixels

# The detector's scores, where a clean face gets 0.9. Lower ones cover more hands and patterns.
FAINT = 0.3  # is believed only of a face that is plainer at another time
PLAIN = 0.6
PLAIN_IF_TURNED = 0.8  # for a picture that was turned to look, which gives a pattern three more chances

SAME_FACE = 0.35  # the intersection over union from which two boxes are one face
_ENLARGED_TO = 640  # pixels along a small picture's long side
_COARSEST = 240  # The same for the last look, in which a face may fill the picture. Each is a third of the one before.
_TILE = 2048  # pixels; a frame of video fits in one
_MIRRORED = 32  # pixels added at each edge. Half a face beside its mirror image is found as well as a whole one.


@dataclass(frozen=True, slots=True)
class Spot:
    """A place where there may be a face."""

    box: Rect  # within the picture
    score: float
    roll: float = 0  # at which it was seen


def sweep(detector: Detector, bgr: Pixels, every_way_up: bool) -> list[Spot]:
    """`detector` must report scores down to FAINT."""
    side = max(bgr.shape[:2])
    scales = [max(1, min(2, _ENLARGED_TO / side))]
    while scales[-1] * side > _COARSEST:
        scales.append(scales[-1] / 3)
    rolls = (0, *SIDEWAYS) if every_way_up else (0,)
    spots, faint = list[Spot](), list[Spot]()
    for spot in (spot for scale in scales for spot in _look(detector, bgr, scale, rolls)):
        (faint if spot.roll and spot.score < PLAIN_IF_TURNED else spots).append(spot)
    for spot in sorted(faint, key=lambda spot: -spot.score):
        if all(known.score < PLAIN or likeness(known.box, spot.box) < SAME_FACE for known in spots):
            spots += filter(None, [_confirmed(detector, bgr, spot)])
    return list(_each_once(sorted(spots, key=lambda spot: -spot.score)))


def _each_once(spots: list[Spot]) -> Iterator[Spot]:
    """They come best first. Where the looks disagree on a face's extent, its box holds all the plain ones."""
    while spots:
        best, *rest = spots
        same = [best.box, *(s.box for s in rest if s.score >= PLAIN and likeness(s.box, best.box) >= SAME_FACE)]
        left, top = min(box.x for box in same), min(box.y for box in same)
        right, bottom = max(box.x + box.width for box in same), max(box.y + box.height for box in same)
        yield Spot(Rect(left, top, right - left, bottom - top), best.score)
        spots = [spot for spot in rest if likeness(spot.box, best.box) < SAME_FACE]


def likeness(one: Rect, other: Rect) -> float:
    """Intersection over union. Unlike `Rect.overlap` it is low for a small face in front of a large one."""
    common = one.within(other).area
    return common / max(1, one.area + other.area - common)


def _look(detector: Detector, bgr: Pixels, scale: float, rolls: Sequence[float]) -> Iterator[Spot]:
    padded = np.asarray(cv2.copyMakeBorder(resize(bgr, scale), *(_MIRRORED,) * 4, cv2.BORDER_REFLECT), np.uint8)
    for glimpse in glance(detector, padded, rolls, _TILE):
        box = glimpse.box.moved(-_MIRRORED, -_MIRRORED).scaled(1 / scale)
        # A box that lies mostly outside is the mirror image of a face that is found anyway.
        if (inside := box.within(Rect.of(bgr))).area > 0.3 * box.area:
            yield Spot(inside, glimpse.score, glimpse.roll)


def _confirmed(detector: Detector, bgr: Pixels, spot: Spot) -> Spot | None:
    """A face between two quarter turns is faint at both, and plain at its own roll. A pattern is faint at any."""
    if (face := detector.look_closer(bgr, spot.box, spot.roll)) is None:
        return None
    face = detector.set_upright(bgr, face)
    return Spot(face.box.within(Rect.of(bgr)), face.score) if face.score >= PLAIN_IF_TURNED else None
