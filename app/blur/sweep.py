"""Finding everything in a picture that may be a face: at any size and tilt, and cut by the edge."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.faces.detector import Detection, Detector
from app.faces.geometry import Rect, cut, resize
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
_CELL, _CHANGED = 8, 5  # pixels; grey levels. A face that changes less moves so slowly that its trail covers it.


@dataclass(frozen=True, slots=True)
class Spot:
    """A place where there may be a face."""

    box: Rect  # within the picture
    score: float
    roll: float = 0  # at which it was seen


def sweep(detector: Detector, bgr: Pixels, changed: Sequence[Rect] | None = None) -> list[Spot]:
    """`detector` must report scores down to FAINT.

    Given the `changed` areas of a frame, it seeks only upright faces, and the smallest of those only in these areas.
    """
    side = max(bgr.shape[:2])
    scales = [max(1, min(2, _ENLARGED_TO / side))]
    while scales[-1] * side > _COARSEST:
        scales.append(scales[-1] / 3)
    rolls = (0, *SIDEWAYS) if changed is None else (0,)
    spots, faint = list[Spot](), list[Spot]()
    for spot in (s for scale in scales for s in _look(detector, bgr, scale, rolls, changed if scale >= 1 else None)):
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


def changed_areas(before: Pixels, luma: Pixels) -> list[Rect]:
    """Where a small face may have moved, come or gone between two frames. They may reach beyond the picture."""
    everywhere = [Rect.of(luma).grown(_MIRRORED)]
    if before.shape != luma.shape:
        return everywhere
    margin, changed = _MIRRORED // _CELL, resize(np.asarray(cv2.absdiff(before, luma), np.uint8), 1 / _CELL) > _CHANGED
    around = cv2.dilate(np.pad(changed, margin).view(np.uint8), np.ones((2 * margin + 1,) * 2, np.uint8))
    boxes = cv2.connectedComponentsWithStats(around)[2][1:, :4].tolist()
    areas = [Rect(*box).moved(-margin, -margin).scaled(_CELL) for box in boxes]
    return areas if sum(area.area for area in areas) < luma.size else everywhere


def _look(
    detector: Detector, bgr: Pixels, scale: float, rolls: Sequence[float], areas: Sequence[Rect] | None
) -> Iterator[Spot]:
    padded = np.asarray(cv2.copyMakeBorder(resize(bgr, scale), *(_MIRRORED,) * 4, cv2.BORDER_REFLECT), np.uint8)
    for glimpse in glance(detector, padded, rolls, _TILE) if areas is None else _within(detector, padded, areas, scale):
        box = glimpse.box.moved(-_MIRRORED, -_MIRRORED).scaled(1 / scale)
        # A box that lies mostly outside is the mirror image of a face that is found anyway.
        if (inside := box.within(Rect.of(bgr))).area > 0.3 * box.area:
            yield Spot(inside, glimpse.score, glimpse.roll)


def _within(detector: Detector, padded: Pixels, areas: Sequence[Rect], scale: float) -> Iterator[Detection]:
    """A face that an area's edge cuts is left out: it has kept still, or is large enough for a coarser look."""
    for area in (area.scaled(scale).moved(_MIRRORED, _MIRRORED) for area in areas):
        part, corner = cut(padded, area)
        for face in glance(detector, part, (0,), _TILE):
            if (box := face.box.moved(*corner)).within(Rect.of(padded)).overlap(area) > 0.99:
                yield replace(face, box=box)


def _confirmed(detector: Detector, bgr: Pixels, spot: Spot) -> Spot | None:
    """A face between two quarter turns is faint at both, and plain at its own roll. A pattern is faint at any."""
    if (face := detector.look_closer(bgr, spot.box, spot.roll)) is None:
        return None
    face = detector.set_upright(bgr, face)
    return Spot(face.box.within(Rect.of(bgr)), face.score) if face.score >= PLAIN_IF_TURNED else None
