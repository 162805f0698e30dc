"""All that is kept of one face's stay in a recording."""

from dataclasses import dataclass

from app.faces.view import View
from app.media.frame import Box


@dataclass(frozen=True)
class Track:
    """One person, in view from `start` up to `end`."""

    number: int  # the tracker's, which several share if its track was cut
    start: float  # seconds within the recording
    end: float
    box: Box  # a typical one
    clearest: View
    mean: View  # of its views, with no crop. It tells people apart better than any one of them.
    doubtful: bool = False  # it may hold a blend of two people, so it passes no name on
    path: tuple[tuple[float, Box], ...] = ()  # when each of its views was seen, and where
    still: bool = False  # it never moved, and so may be a portrait. This is not stored.
