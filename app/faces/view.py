"""A face as it was seen once: all that is kept of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from app.faces.landmarks import Landmarks
from app.learn.arrays import Floats

USABLE = 0.3  # the quality below which a face is not learned, nor asked about
CLEAR = 0.6  # the quality from which faces can be told apart well enough to count them

Flaw: TypeAlias = Literal["small", "dark", "turned"]


@dataclass(frozen=True, eq=False)
class View:
    """One look at one face: its embedding, how far to trust that, and its crop."""

    embedding: Floats  # (dimensions,) as the network gives it
    turn: float  # 0 faces the camera, 1 is a profile
    quality: float  # 1 is clean; 0 is too small, grainy or hidden to tell people apart
    crop: bytes  # JPEG, unaligned, with the face in its middle half, so that a later model can embed it again
    date: float = 0  # seconds since 1970
    track: int | None = None  # unique across runs; None for a photo
    flaw: Flaw | None = None  # not stored
    landmarks: Landmarks | None = None  # None in what the first release stored

    def clarity(self) -> float:
        """How good the view is as a reference or a snapshot."""
        return self.quality - self.turn / 2
