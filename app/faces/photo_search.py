"""Finding the faces in a still photo, whatever their size and whichever way up it was scanned."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.detector import MAX_FACES, Detector, Face
from app.faces.geometry import Rect, resize
from app.media.frame import Box, Pixels

SIDES = (160, 640)  # pixels along the long side of the first looks: one for close-ups, one for groups
FINEST = 4096  # the same, for the search for small faces
TILE = 768  # pixels across the pieces of that search, which bounds its memory
SURE = 0.88  # a score that ends the search; a face on its side, or a pattern that looks like one, gets less


@dataclass(frozen=True)
class Found:
    upright: Pixels  # the photo, turned so that its faces are upright, and padded if one fills it
    faces: list[Face]  # in `upright`, largest first
    quarter_turns: int = 0  # anticlockwise
    padding: int = 0

    @property
    def score(self) -> float:
        return max((face.score for face in self.faces if _is_upright(face)), default=0)

    def box_in_photo(self, face: Face) -> Box:
        height, width = (side - 2 * self.padding for side in self.upright.shape[:2])
        box = face.box.moved(-self.padding, -self.padding).within(Rect(0, 0, width, height))
        for _ in range(self.quarter_turns):
            box, width, height = Rect(height - box.y - box.height, box.x, box.height, box.width), height, width
        return box.rounded()


def search_photo(detector: Detector, bgr: Pixels) -> Found:
    """The cheap looks come first, and the best of them stands if none is sure."""
    best = Found(bgr, _look(detector, bgr, _finer_sides(detector, bgr, 1600)))
    for attempt in _further_looks(detector, bgr) if best.score < SURE else ():
        # A photo is far more often upright than not, so another way up has to be clearly better.
        if attempt.score > best.score + (0.03 if attempt.quarter_turns and not best.quarter_turns else 0):
            best = attempt
        if best.score >= SURE + 0.03:
            break
    return best


def _further_looks(detector: Detector, bgr: Pixels) -> Iterator[Found]:
    if max(bgr.shape) <= FINEST:  # A face that fills the picture needs room around it to be found.
        padding = min(bgr.shape[:2]) // 3
        padded = np.asarray(cv2.copyMakeBorder(bgr, *[padding] * 4, cv2.BORDER_CONSTANT), np.uint8)
        yield Found(padded, _look(detector, padded, ()), padding=padding)
    for turns in 1, 3, 2:
        turned = np.ascontiguousarray(np.rot90(bgr, turns))
        yield Found(turned, _look(detector, turned, ()), turns)
    yield Found(bgr, _look(detector, bgr, _finer_sides(detector, bgr, FINEST)))


def _finer_sides(detector: Detector, bgr: Pixels, limit: int) -> tuple[float, ...]:
    side = min(limit, max(bgr.shape) * detector.smallest / 32)
    return (side,) if side > SIDES[-1] else ()


def _look(detector: Detector, bgr: Pixels, finer: tuple[float, ...]) -> list[Face]:
    boxes: list[Rect] = []
    for scale in sorted({min(side / max(bgr.shape), max(1, detector.smallest / 32)) for side in (*SIDES, *finer)}):
        small = resize(bgr, scale)
        for tile in _tiles(small):
            found = (face.box.scaled(1 / scale) for face in detector.scan(small, tile, 1))
            boxes += [box for box in found if all(box.overlap(known) < 0.5 for known in boxes)]
    boxes.sort(key=lambda box: -box.area)
    return detector.look_closer_at_all(bgr, boxes[:MAX_FACES])


def _tiles(pixels: Pixels) -> list[Rect]:
    """They overlap by more than the faces that a coarser look would have missed."""
    height, width = pixels.shape[:2]
    overlap = 192
    rows, columns = (range(0, max(1, side - overlap), TILE - overlap) for side in (height, width))
    return [Rect(x, y, TILE, TILE) for y in rows for x in columns]


def _is_upright(face: Face) -> bool:
    return abs(np.angle(face.to_chip()[0])) < np.pi / 4
