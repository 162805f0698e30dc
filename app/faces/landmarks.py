"""Where a face's landmarks are in its crop, so that another network can align it without finding it again."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.learn.arrays import Floats

_DETECTORS = ("yunet", "dlib")  # Stores keep the index, so only add to the end.
_BYTES = 1 + 10 * 4


@dataclass(frozen=True, eq=False)
class Landmarks:
    """Five points of a face, in the pixels of its crop."""

    detector: str  # its name, which says what the points mark
    points: Floats  # (5, 2) x, y

    def to_bytes(self) -> bytes:
        return bytes([_DETECTORS.index(self.detector)]) + self.points.astype("<f4").tobytes()

    @classmethod
    def from_bytes(cls, stored: object) -> Self | None:
        """None if they are absent or garbled, which costs little: the face can be found in its crop again."""
        if not (isinstance(stored, bytes) and len(stored) == _BYTES and stored[0] < len(_DETECTORS)):
            return None
        points = np.frombuffer(stored[1:], "<f4").reshape(5, 2)
        return cls(_DETECTORS[stored[0]], points) if (np.abs(points) < 1000).all() else None
