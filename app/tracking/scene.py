"""What tracking tells naming. It owes nothing to who is enrolled, so one scene can be judged by several learners."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from app.faces.view import View
from app.media.frame import Box


@dataclass(frozen=True)
class TrackedFace:
    """One face in one frame."""

    track: int  # counts from 1 in each run
    box: Box
    view: View  # the track's latest
    fresh: bool = True  # the view is new: from this frame, or from a moment before
    certain: bool = True  # the detector has been sure that it is a face
    still_for: float = 0  # seconds since it moved
    has_moved: bool = False
    roll: float = 0  # radians clockwise by which the head is tilted
    picture_since: float | None = None  # the date after which it is taken for a picture of a face; None if it is live
    held_up: bool = False  # it is surely a picture, and one that somebody carries


@dataclass(frozen=True)
class Scene:
    """The faces of one frame, as plain data."""

    source: str
    time: float  # seconds within the source
    date: float  # seconds since 1970
    faces: tuple[TrackedFace, ...] = ()
    # Those that have just proved to hold two people, each with the date of its last view that surely shows the first.
    false_tracks: Mapping[int, float] = field(default_factory=dict)
