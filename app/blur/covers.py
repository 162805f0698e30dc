"""What is covered in each frame, and painting it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np

from app.blur.sweep import SAME_FACE, Spot, likeness
from app.blur.trails import Trail, link, path
from app.faces.geometry import Rect
from app.media.frame import Pixels

# One flat colour, which owes nothing to the face. A blur or a mosaic can be partly undone, above all in a video.
COLOUR = (128, 120, 116)
_OVAL = 1.5  # times the box. From √2 it holds the box's corners, and beyond that the ears and the hairline.
_SNUG = 2**0.5


@dataclass(slots=True)
class Covers:
    """One frame's."""

    found: list[Rect] = field(default_factory=list)  # the faces to hide that were seen in it
    guessed: list[Rect] = field(default_factory=list)  # a steady place for each of them, and for those missed
    spared: Sequence[Rect] = ()

    def paint(self, bgr: Pixels) -> Pixels:
        """On a copy. A spared face shows through its neighbour's margin, but never through the neighbour's face."""
        hidden = np.zeros(bgr.shape[:2], np.uint8)
        for boxes, factor, value in (self.guessed, _OVAL, 1), (self.spared, _SNUG, 0), (self.found, _SNUG, 1):
            for box in boxes:
                oval = box.centre, (factor * box.width + 4, factor * box.height + 4), 0
                cv2.ellipse(hidden, oval, (value,), cv2.FILLED)
        return np.asarray(cv2.copyTo(_flat(bgr.shape), hidden, bgr.copy()), np.uint8)


@lru_cache(maxsize=1)
def _flat(shape: tuple[int, ...]) -> Pixels:
    return np.full(shape, COLOUR, np.uint8)


def plan_covers(
    times: Sequence[float], spots: Sequence[Sequence[Spot]], spared: Sequence[Sequence[Rect]]
) -> list[Covers]:
    """Each argument has an entry for each frame."""
    covers = [Covers(spared=boxes) for boxes in spared]
    for trail in link(times, list(map(_not_spared, spots, spared))):
        found = dict(trail)
        for frame, box in path(times, trail):
            if frame in found:
                covers[frame].found.append(found[frame].box)
            if frame in found or not _is_known(spared, trail, frame, box):
                covers[frame].guessed.append(box)
    return covers


def _is_known(spared: Sequence[Sequence[Rect]], trail: Trail, frame: int, guess: Rect) -> bool:
    """Whether a guess is at a spared face, or beyond an end at which its trail turns into one."""
    (first, start), (last, end) = trail[0], trail[-1]
    places = [(frame, guess), *[(first - 1, start.box)] * (frame < first), *[(last + 1, end.box)] * (frame > last)]
    return any(likeness(box, face) >= SAME_FACE for at, box in places for face in spared[at])


def _not_spared(spots: Sequence[Spot], spared: Sequence[Rect]) -> list[Spot]:
    """Each spared face excuses one spot and no more, for a second may be somebody just behind."""
    rest = list(spots)
    for face in spared:
        likenesses = [likeness(spot.box, face) for spot in rest]
        if max(likenesses, default=0) >= SAME_FACE:
            del rest[likenesses.index(max(likenesses))]
    return rest
