"""Finding the faces in a still photo, whatever their size and whichever way up it was scanned."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.faces.detector import MAX_FACES, SAME_PLACE, Detection, Detector
from app.faces.geometry import Rect, resize
from app.media.frame import Box, Pixels

# Pixels along the long side at each look. YuNet knows faces of up to 300 px, so no one size finds them all.
CLOSE_UP, GROUP, CROWD = 160, 640, 1600
FINEST = 4096  # the last resort; larger finds smaller faces, and a photo with none is refused later
TILE, TILE_OVERLAP = 768, 192  # Tiles bound the memory, and a face too large for the overlap is seen by a coarser look.

# YuNet takes an upside-down face for an upright one, with landmarks to match and a score of up to 0.9.
SURE = 0.91  # the score that ends the search; higher costs time, lower enrols faces the wrong way up
LIKELY = 0.85  # the least for which a photo is turned; lower finds faces in patterns, given three more chances
CLEARLY_BETTER = 0.02  # Most photos are upright, so another way up has to win by this much.


@dataclass(frozen=True)
class Found:
    upright: Pixels  # the photo, turned so that its faces are upright
    faces: list[Detection]  # in `upright`, largest first
    quarter_turns: int = 0  # anticlockwise

    def box_in_photo(self, face: Detection) -> Box:
        """In the photo as it was given, and within its edges."""
        height, width = self.upright.shape[:2]
        box = face.box.within(Rect.of(self.upright))
        for _ in range(self.quarter_turns):
            box, width, height = Rect(height - box.y - box.height, box.x, box.height, box.width), height, width
        x, y = round(box.x), round(box.y)
        return x, y, round(box.x + box.width) - x, round(box.y + box.height) - y


def search_photo(detector: Detector, bgr: Pixels) -> Found:
    """An ordinary photo gets one pass. The others are for when that leaves doubt."""
    faces = _search(detector, bgr)
    turns = 0 if _score(faces) >= SURE else _way_up(detector, bgr, _score(faces))
    if turns:
        bgr = _turned(bgr, turns)
        faces = _search(detector, bgr)
    if _score(faces) < LIKELY and _scale(detector, bgr, FINEST) > _scale(detector, bgr, CROWD):
        faces = _merged(faces, _look(detector, bgr, FINEST))
    return Found(bgr, faces, turns)


def _search(detector: Detector, bgr: Pixels) -> list[Detection]:
    faces = _look(detector, bgr, CLOSE_UP, GROUP, CROWD)
    return faces if _score(faces) >= SURE else _merged(faces, _look_with_room(detector, bgr))


def _way_up(detector: Detector, bgr: Pixels, upright_score: float) -> int:
    """Judged on a small copy, since turning a large photo takes longer than searching it."""
    small = resize(bgr, min(1, CROWD / max(bgr.shape[:2])))
    scores = {0: max(LIKELY, upright_score + CLEARLY_BETTER)}
    for turns in 1, 3, 2:
        scores[turns] = _score(_search(detector, _turned(small, turns)))
        if scores[turns] >= SURE + CLEARLY_BETTER:
            break
    return max(scores, key=scores.__getitem__)


def _look(detector: Detector, bgr: Pixels, *sides: int) -> list[Detection]:
    boxes: list[Rect] = []
    for scale in sorted({_scale(detector, bgr, side) for side in sides}):
        resized = resize(bgr, scale)
        boxes += [face.box.scaled(1 / scale) for tile in _tiles(resized) for face in detector.scan(resized, tile, 1)]
    boxes.sort(key=lambda box: -box.area)
    # One face may have a box from each look, and from each of four tiles.
    return detector.look_closer_at_all(bgr, boxes[: 4 * len(sides) * MAX_FACES])[:MAX_FACES]


def _look_with_room(detector: Detector, bgr: Pixels) -> list[Detection]:
    """For a face that fills the picture or is cut by its edge: detectors expect a head around it."""
    scale = min(1, GROUP / max(bgr.shape[:2]))
    small = resize(bgr, scale)
    room = min(small.shape[:2]) // 2
    padded = np.pad(small, ((room, room), (room, room), (0, 0)), constant_values=128)
    return [
        replace(face, box=face.box.moved(-room, -room).scaled(1 / scale), landmarks=(face.landmarks - room) / scale)
        for face in _look(detector, padded, 2 * CLOSE_UP)
    ]


def _scale(detector: Detector, bgr: Pixels, side: int) -> float:
    """A photo is enlarged only as far as it takes to find a face of 32 px, which is about the least of any use."""
    return min(side / max(bgr.shape[:2]), max(1, detector.smallest / 32))


def _tiles(pixels: Pixels) -> list[Rect]:
    rows, columns = (range(0, max(1, side - TILE_OVERLAP), TILE - TILE_OVERLAP) for side in pixels.shape[:2])
    return [Rect(x, y, TILE, TILE) for y in rows for x in columns]


def _turned(bgr: Pixels, quarter_turns: int) -> Pixels:
    code = (cv2.ROTATE_90_COUNTERCLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_CLOCKWISE)[quarter_turns - 1]
    return np.asarray(cv2.rotate(bgr, code), np.uint8)


def _merged(first: list[Detection], second: list[Detection]) -> list[Detection]:
    """The better view of each face, largest first."""
    faces: list[Detection] = []
    for face in sorted(first + second, key=lambda face: -face.score):
        if all(face.box.overlap(known.box) < SAME_PLACE for known in faces):
            faces.append(face)
    return sorted(faces, key=lambda face: -face.box.area)[:MAX_FACES]


def _score(faces: list[Detection]) -> float:
    """That of the best face that is more upright than on its side."""
    return max((face.score for face in faces if abs(face.roll) < np.pi / 4), default=0)
