"""Where a person stands in their event's snapshot, and which face is theirs.

Whoever stands near is in the picture too. Where it is in doubt whose a face is, no face is taken: a later snapshot may
settle it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from app.errors import NotFoundError
from app.faces.geometry import Rect, cut
from app.home.frigate.client import Camera
from app.media.frame import Pixels
from app.tracking.scene import TrackedFace

_LEAST_SIDE, _MARGIN = 300, 1.1  # of the square that Frigate crops
_SAME_PERSON = 0.8  # of the larger of two boxes that both cover. Frigate may begin a second event for one person.
_ABOVE_THE_FACE = 2  # face heights that hair, a hat or a raised hand may add. More takes a carried child's face.


@dataclass(frozen=True)
class Cutout:
    """The square around one person. `person` and `area` are in the pixels of Frigate's frame."""

    pixels: Pixels
    area: Rect
    person: Rect

    def own_face(self, faces: Sequence[TrackedFace], others: Sequence[Rect]) -> TrackedFace | None:
        """The one face at the top of the person's box, unless it is at the top of another person's too."""
        person, area, scale = self.person, self.area, self.area.height / len(self.pixels)
        rivals = [other for other in others if other.within(person).area < _SAME_PERSON * max(other.area, person.area)]
        placed = [(face, Rect(*face.box).scaled(scale).moved(area.x, area.y)) for face in faces]
        match [(face, box) for face, box in placed if _is_head_of(box, person)]:
            case [(face, box)] if face.certain and not any(_is_head_of(box, rival) for rival in rivals):
                return face
        return None


def of_open_event(whole: Pixels, crop: Pixels, person: Rect, camera: Camera) -> Cutout:
    """`crop` was fetched after `whole`, and shows whether the box is still the snapshot's.

    Frigate can find a better frame five seconds before it says so, but it always crops around that frame's box.
    """
    square = _square(person, camera.frame)
    x, y, width, height = square.rounded()
    # In a corner, many small boxes have the same square.
    is_telling = max(width, height) > _LEAST_SIDE or 0 < x < camera.frame.width - width or 0 < y < len(whole) - height
    if not (is_telling and Rect.of(whole) == camera.frame and crop.shape[:2] == (height, width)):
        raise NotFoundError("The snapshot may not be the one whose box is known.")
    if _place_of(crop, whole) != (x, y):
        raise NotFoundError("The snapshot is newer than its box.")
    return Cutout(crop, square, person)


def of_ended_event(kept: Pixels, person: Rect, camera: Camera) -> Cutout:
    """Before 0.18, the picture is cropped and scaled as Frigate's settings say, whatever the request says."""
    square = _square(person, camera.frame)
    areas = {camera.frame, square} if camera.keeps_crops else {camera.frame}
    match [area for area in areas if abs(area.width * len(kept) / area.height - kept.shape[1]) <= 1]:
        case [area]:
            return Cutout(cut(kept, square.moved(-area.x, -area.y).scaled(len(kept) / area.height))[0], square, person)
    raise NotFoundError("The snapshot's shape does not tell which part of the frame it shows.")


def _square(person: Rect, frame: Rect) -> Rect:
    """As Frigate crops: around the box's middle, pushed into the frame, and cut short where that is smaller."""
    side = max(_LEAST_SIDE, max(person.width, person.height) * _MARGIN // 4 * 4)
    x, y = (int(middle - side / 2) for middle in person.centre)
    return Rect(max(0, min(x, frame.width - side)), max(0, min(y, frame.height - side)), side, side).within(frame)


def _place_of(part: Pixels, whole: Pixels) -> tuple[int, ...]:
    """The x and y at which `part` fits `whole` best."""
    differences = cv2.matchTemplate(whole[..., 1], part[..., 1], cv2.TM_SQDIFF)  # One channel is enough.
    return tuple(cv2.minMaxLoc(differences)[2])


def _is_head_of(face: Rect, person: Rect) -> bool:
    return person.contains(face.centre) and face.y - person.y <= _ABOVE_THE_FACE * face.height
