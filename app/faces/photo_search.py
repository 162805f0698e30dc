"""Finding the faces in a still photo, whatever their size and whichever way up it was scanned."""

import cmath
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.faces.detector import MAX_FACES, SAME_PLACE, Detection, Detector
from app.faces.geometry import Rect, resize
from app.media.frame import Box, Pixels

# Pixels along the long side at each look. YuNet knows faces of up to 300 px, so no one size finds them all.
CLOSE_UP, GROUP, CROWD = 160, 640, 1600
FINEST = 4096  # Larger finds smaller faces in a very large photo, and takes longer.
USEFUL = 32  # pixels across of about the smallest face that is worth finding
TILE, TILE_OVERLAP = 768, 192  # Tiles bound the memory, and a face too large for the overlap is seen by a coarser look.

# YuNet takes an upside-down face for an upright one, with landmarks to match and a score of up to 0.9.
SURE = 0.91  # the score that ends the search; higher costs time, lower enrols faces the wrong way up
LIKELY = 0.85  # the least for which a photo is turned; lower finds faces in patterns, given three more chances
PROMISING = 0.75  # the least, at a glance, for which a face that lies another way up is looked at closely
CLEARLY_BETTER = 0.02  # Most photos are upright, so another way up has to win by this much.


@dataclass(frozen=True)
class Found:
    """The faces of one photo."""

    upright: Pixels  # the photo, turned so that its best face is upright
    faces: list[Detection]  # in `upright`, largest first
    quarter_turns: int = 0  # anticlockwise

    def box_in_photo(self, face: Detection) -> Box:
        """In the photo as it was given, and within its edges."""
        inside = replace(face, box=face.box.within(Rect.of(self.upright)))
        box = _turned_back(inside, self.upright, self.quarter_turns).box
        x, y = round(box.x), round(box.y)
        return x, y, round(box.x + box.width) - x, round(box.y + box.height) - y


def search_photo(detector: Detector, bgr: Pixels, *, every_face: bool = True) -> Found:
    """Without `every_face` it is content with one pass, unless that leaves doubt about the best face."""
    faces = _search(detector, bgr)
    turns = 0 if _score(faces) >= SURE else _way_up(detector, bgr, _score(faces))
    if turns:
        bgr = _turned(bgr, turns)
        faces = _search(detector, bgr)
    # A photo with no good face is searched at full size. Otherwise it is enough that no face of any use is too small.
    finest = FINEST if _score(faces) < LIKELY else min(FINEST, max(bgr.shape[:2]) * detector.smallest / USEFUL)
    if (every_face or _score(faces) < LIKELY) and _scale(detector, bgr, finest) > _scale(detector, bgr, CROWD):
        faces = _merged(faces, _look(detector, bgr, finest))
    return Found(bgr, _with_those_lying_down(detector, bgr, faces) if every_face else faces, turns)


def _with_those_lying_down(detector: Detector, bgr: Pixels, faces: list[Detection]) -> list[Detection]:
    """Adds the faces that are another way up than the rest, and corrects those that were taken for upright."""
    shrink = min(1, CROWD / max(bgr.shape[:2]))
    small = resize(bgr, shrink)
    for turns in 1, 3, 2:
        turned = np.rot90(bgr, turns)  # no copy
        for seen in _glance(detector, _turned(small, turns), GROUP, CROWD):
            seen = replace(seen, box=seen.box.scaled(1 / shrink))
            if seen.score < PROMISING or _score(_at(_turned_back(seen, turned, turns), faces)) >= SURE:
                continue
            if (closer := detector.look_closer(turned, seen.box)) and _score([closer]) >= LIKELY:
                rivals = _at(face := _turned_back(closer, turned, turns), faces)
                if all(face.score >= rival.score + CLEARLY_BETTER for rival in rivals):
                    faces = _merged(faces, [face])
    return faces


def _at(face: Detection, faces: list[Detection]) -> list[Detection]:
    return [other for other in faces if face.box.overlap(other.box) >= SAME_PLACE]


def _turned_back(face: Detection, turned: Pixels, quarter_turns: int) -> Detection:
    """A face of a picture that was turned anticlockwise, in the picture as it was before."""
    (height, width), box, points = turned.shape[:2], face.box, face.landmarks
    for _ in range(quarter_turns):
        box = Rect(height - box.y - box.height, box.x, box.height, box.width)
        points, width, height = np.column_stack([height - 1 - points[:, 1], points[:, 0]]), height, width
    return replace(face, box=box, landmarks=points, roll=cmath.phase(cmath.rect(1, face.roll) * 1j**quarter_turns))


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


def _glance(detector: Detector, bgr: Pixels, *sides: float) -> list[Detection]:
    """Largest first. Only the boxes and scores are of use."""
    faces: list[Detection] = []
    for scale in sorted({_scale(detector, bgr, side) for side in sides}):
        resized = resize(bgr, scale)
        seen = (face for tile in _tiles(resized) for face in detector.scan(resized, tile, 1))
        faces += [replace(face, box=face.box.scaled(1 / scale)) for face in seen]
    # One face may have a box from each look, and from each of four tiles.
    return sorted(faces, key=lambda face: -face.box.area)[: 4 * len(sides) * MAX_FACES]


def _look(detector: Detector, bgr: Pixels, *sides: float) -> list[Detection]:
    return detector.look_closer_at_all(bgr, [face.box for face in _glance(detector, bgr, *sides)])[:MAX_FACES]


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


def _scale(detector: Detector, bgr: Pixels, side: float) -> float:
    """A photo is enlarged only as far as it takes to find the smallest face of any use."""
    return min(side / max(bgr.shape[:2]), max(1, detector.smallest / USEFUL))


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
