"""Finding the faces in a still photo, whatever their size and tilt."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product

import numpy as np

from app.faces.detector import GREY, LIKELY, QUARTER, SAME_PLACE, SURE, Detection, Detector, nearest_quarter
from app.faces.geometry import Rect, resize
from app.media.frame import Pixels

MOST_FACES = 1000  # in one photo. The search stops once it has more.

# Pixels along the long side at each look. YuNet knows faces of up to 300 px, so no one size finds them all.
CLOSE_UP, GROUP, CROWD = 160, 640, 1600
FINEST = 4096  # Larger finds smaller faces in a very large photo, and takes longer.
USEFUL = 32  # pixels across of about the smallest face that is worth finding
# Tiles bound the memory, and a face too large for their overlap is seen by a coarser look.
TILE, TILE_OVERLAP = 768, 192

SIDEWAYS = QUARTER, 3 * QUARTER, 2 * QUARTER  # and upside down
DIAGONALS = tuple((turns + 0.5) * QUARTER for turns in range(4))


def glance(detector: Detector, bgr: Pixels, rolls: Sequence[float], tile: int = TILE) -> list[Detection]:
    """What may be faces, each seen at one of the rolls. A face may come several times, and its landmarks are rough."""
    rows, columns = (range(0, max(1, side - TILE_OVERLAP), tile - TILE_OVERLAP) for side in bgr.shape[:2])
    tiles = [Rect(x, y, tile, tile).within(Rect.of(bgr)) for y in rows for x in columns]
    return [face for roll, area in product(rolls, tiles) for face in detector.scan(bgr, area, 1, roll)]


def find_faces(detector: Detector, bgr: Pixels, *, every_face: bool = True) -> list[Detection]:
    """Largest first. Without `every_face` it is content with one pass, unless that leaves doubt about the best face."""
    search = _Search(detector, bgr)
    search.look([0], CLOSE_UP, GROUP, CROWD)
    if every_face or search.best < LIKELY:
        search.look(SIDEWAYS, GROUP, CROWD)
    if search.best < SURE:
        search.look_with_room([0] if search.best >= LIKELY else [0, *SIDEWAYS])
    if search.best < LIKELY:
        search.look(DIAGONALS, GROUP)
    # A photo with no good face is searched at full size. Otherwise it is enough that no face of any use is too small.
    finest = FINEST if search.best < LIKELY else min(FINEST, max(bgr.shape[:2]) * detector.smallest / USEFUL)
    if (every_face or search.best < LIKELY) and search.scale(finest) > search.scale(CROWD):
        search.look([way_up(search.faces)], finest)
    return sorted(search.faces, key=lambda face: -face.box.area)


def way_up(faces: Iterable[Detection]) -> float:
    """The roll of the plainest face, to the nearest quarter turn."""
    best = max(faces, key=lambda face: face.merit, default=None)
    return nearest_quarter(best.roll) % (4 * QUARTER) if best else 0


class _Search:
    """The best look so far at each face of one photo."""

    def __init__(self, detector: Detector, bgr: Pixels) -> None:
        self._detector, self._bgr = detector, bgr
        self._resized = cache(partial(resize, bgr))
        self.faces: list[Detection] = []

    @property
    def best(self) -> float:
        return max((face.score for face in self.faces), default=0)

    def scale(self, side: float) -> float:
        """A photo is enlarged only as far as it takes to find the smallest face of any use."""
        return min(side / max(self._bgr.shape[:2]), max(1, self._detector.smallest / USEFUL))

    def look(self, rolls: Sequence[float], *sides: float) -> None:
        glimpses = [
            _scaled(glimpse, 1 / scale)
            for scale in sorted(set(map(self.scale, sides)))
            for glimpse in glance(self._detector, self._resized(scale), rolls)
        ]
        for glimpse in sorted(glimpses, key=lambda glimpse: -glimpse.box.area):
            if len(self.faces) > MOST_FACES:
                return
            in_doubt = all(known.score < LIKELY and known.roll != glimpse.roll for known in self._at(glimpse))
            if in_doubt and (face := self._detector.look_closer(self._bgr, glimpse.box, glimpse.roll)):
                self._keep(self._detector.set_upright(self._bgr, face))

    def look_with_room(self, rolls: Sequence[float]) -> None:
        """For a face that fills the picture or is cut by its edge: detectors expect a head around it."""
        scale = min(1, GROUP / max(self._bgr.shape[:2]))
        small = self._resized(scale)
        room = min(small.shape[:2]) // 2
        roomy = _Search(self._detector, np.pad(small, ((room, room), (room, room), (0, 0)), constant_values=GREY))
        roomy.look(rolls, 2 * CLOSE_UP)
        for face in roomy.faces:
            moved = replace(face, box=face.box.moved(-room, -room), landmarks=face.landmarks - room)
            self._keep(_scaled(moved, 1 / scale))

    def _at(self, face: Detection) -> list[Detection]:
        return [known for known in self.faces if known.box.overlap(face.box) >= SAME_PLACE]

    def _keep(self, face: Detection) -> None:
        rivals = self._at(face)
        if face.believable and all(face.merit > rival.merit for rival in rivals):
            self.faces = [known for known in self.faces if all(known is not rival for rival in rivals)] + [face]


def _scaled(face: Detection, factor: float) -> Detection:
    return replace(face, box=face.box.scaled(factor), landmarks=face.landmarks * factor)
