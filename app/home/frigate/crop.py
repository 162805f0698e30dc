"""Which face in a snapshot is that of the person whom the event is about.

Frigate cuts a square around the person's box, and whoever stands near is in it too. Where it is in doubt whose a face
is, no face is taken: a later snapshot may settle it.
"""

from collections.abc import Sequence

from app.faces.geometry import Rect
from app.tracking.scene import TrackedFace

_LEAST_SIDE, _MARGIN = 300, 1.1  # of Frigate's square
_SAME_PERSON = (
    0.8  # of the larger of two boxes that both cover, as when Frigate loses somebody and begins a second event for them
)
_ABOVE_THE_FACE = 2  # face heights that hair, a hat or a raised hand may add. More takes a carried child's face.


def own_face(
    faces: Sequence[TrackedFace],
    picture: Rect,
    person: Rect,
    others: Sequence[Rect],
    frame: Rect | None,
    box_is_current: bool = True,
) -> TrackedFace | None:
    """The faces' boxes are in the picture's pixels, and the people's in the frame's, whose size may be unknown."""
    square = _square(person, frame)
    others = [other for other in others if other.within(person).area < _SAME_PERSON * max(other.area, person.area)]
    if not box_is_current or not _could_be(picture, square, frame):
        is_alone = len(faces) == 1 and not any(other.overlap(square) for other in others)
        return faces[0] if is_alone and faces[0].certain else None
    in_frame = {face.track: Rect(*face.box).moved(square.x, square.y) for face in faces}
    # With the frame's size unknown, the square may have been pushed left by its edge.
    slack = 0 if frame else (square.width - person.width) / 2
    reach = Rect(person.x, person.y, person.width + slack, person.height)
    match [face for face in faces if _is_head_of(in_frame[face.track], reach)]:
        case [face] if face.certain and _is_head_of(box := in_frame[face.track], person):
            return None if any(_is_head_of(box, other) for other in others) else face
    return None


def _square(person: Rect, frame: Rect | None) -> Rect:
    """Around the box's middle, and pushed into the frame."""
    side = max(_LEAST_SIDE, max(person.width, person.height) * _MARGIN // 4 * 4)
    x, y = (int(middle - side / 2) for middle in person.centre)
    if frame:
        x, y = int(min(x, frame.width - side)), int(min(y, frame.height - side))
    return Rect(max(0, x), max(0, y), side, side)


def _could_be(picture: Rect, square: Rect, frame: Rect | None) -> bool:
    """Whether the picture has the square's size. A frame that is lower than the square cuts it short."""
    cut = square.within(frame) if frame else square
    return abs(picture.width - cut.width) <= 4 and abs(picture.height - cut.height) <= 4


def _is_head_of(face: Rect, person: Rect) -> bool:
    return person.contains(face.centre) and face.y - person.y <= _ABOVE_THE_FACE * face.height
