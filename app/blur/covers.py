"""What is covered in each frame, and painting it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2

from app.blur.sweep import SAME_FACE, Spot, likeness
from app.blur.trails import guesses, link
from app.faces.geometry import Rect
from app.media.frame import Pixels

# One flat colour, which owes nothing to the face. A blur or a mosaic can be partly undone, above all in a video.
COLOUR = (128, 120, 116)
_OVAL = 1.5  # times the box. From √2 it holds the box's corners, and beyond that the ears and the hairline.
_SPARED_MARGIN = 0.1  # of its size. A followed box lags a little behind its face.


@dataclass(slots=True)
class Covers:
    """One frame's."""

    found: list[Rect] = field(default_factory=list)
    guessed: list[Rect] = field(default_factory=list)
    spared: Sequence[Rect] = ()

    def paint(self, bgr: Pixels) -> Pixels:
        """On a copy. A spared face shows through its neighbour's margin, but never through the neighbour's face."""
        painted = bgr.copy()
        for box in *self.found, *self.guessed:
            cv2.ellipse(painted, (box.centre, (_OVAL * box.width + 4, _OVAL * box.height + 4), 0), COLOUR, cv2.FILLED)
        for box in self.spared:
            x, y, width, height = box.grown(_SPARED_MARGIN * box.size).within(Rect.of(bgr)).rounded()
            painted[y : y + height, x : x + width] = bgr[y : y + height, x : x + width]
        for box in self.found:
            cv2.rectangle(painted, box.rounded(), COLOUR, cv2.FILLED)
        return painted


def plan_covers(
    times: Sequence[float], spots: Sequence[Sequence[Spot]], spared: Sequence[Sequence[Rect]]
) -> list[Covers]:
    """Each argument has an entry for each frame."""
    covers = [Covers(spared=boxes) for boxes in spared]
    for trail in link(times, list(map(_not_spared, spots, spared))):
        for frame, spot in trail:
            covers[frame].found.append(spot.box)
        for frame, box in guesses(times, trail):
            if all(likeness(box, face) < SAME_FACE for face in spared[frame]):  # Else it is known who is there.
                covers[frame].guessed.append(box)
    return covers


def _not_spared(spots: Sequence[Spot], spared: Sequence[Rect]) -> list[Spot]:
    """Each spared face excuses one spot and no more, for a second may be somebody just behind."""
    rest = list(spots)
    for face in spared:
        likenesses = [likeness(spot.box, face) for spot in rest]
        if max(likenesses, default=0) >= SAME_FACE:
            del rest[likenesses.index(max(likenesses))]
    return rest
