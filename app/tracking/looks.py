"""The looks that a track has had, against which each new one must hold up.

One face can become another too smoothly for any two frames to show it, in a dissolve or behind something that passes.
But an embedding changes much only when the head turns. A change with no turn to explain it is another person.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.faces.detector import Detection
from app.faces.likeness import compare
from app.faces.network import Network
from app.faces.odds import LIKELY, SAME_VIEW
from app.faces.view import View
from app.learn.arrays import Floats

KEPT = 32
# A head has turned only if its landmarks have both travelled in the picture and changed their pose. Each of these is
# about a turn of 45 degrees.
TRAVEL, NEW_POSE = 0.2, 0.3  # in face sizes; in the units of `Network.pose`
POSE_NOISE, PROFILE_POSE_NOISE = 0.1, 0.25  # The first is between any two faces. A profile's landmarks are guesses.
TURNED, SPOILT = 4, 30  # by which the odds may fall for each 45 degrees, and times the square of a view's poorness
SHARP, FRONTAL = 0.9, 0.15  # a quality; a pose


@dataclass(frozen=True)
class Look:
    """A view as tracking compares it."""

    face: Detection
    view: View
    pose: Floats  # (10,)
    signature: Floats  # (1, d + 3) of the view

    @classmethod
    def of(cls, network: Network, face: Detection, view: View) -> Self:
        return cls(face, view, network.pose(face), network.signatures([view]))

    @property
    def frontal(self) -> bool:
        """Whether it is as good as a photo: sharp, and neither turned nor bowed."""
        return self.view.quality >= SHARP and self.view.turn == 0 and float(self.pose @ self.pose) < FRONTAL**2


class Looks:
    """Oldest first."""

    def __init__(self, first: Look) -> None:
        self._looks = [first]

    def add(self, look: Look) -> None:
        """Only if it is a change, so that a slow one cannot push out the look that it began from."""
        if compare(look.signature, self._looks[-1].signature)[0, 0] < SAME_VIEW + 2:
            self._looks = [*self._looks, look][-KEPT:]

    def margins(self, look: Look) -> Floats:
        """(looks,) the odds with each, beyond the least that a turn could explain. Below 0 they are two people."""
        poorness = 1 - np.minimum(look.view.quality, [known.view.quality for known in self._looks])
        odds = compare(look.signature, np.concatenate([known.signature for known in self._looks]))[0]
        return np.asarray(odds - LIKELY - 1 + TURNED * self._turns(look) + SPOILT * poorness**2)

    def last_of_another(self, look: Look) -> Look | None:
        """The latest that cannot be of the same person."""
        others = np.flatnonzero(self.margins(look) < 0)
        return self._looks[others[-1]] if len(others) else None

    def _turns(self, look: Look) -> Floats:
        """(looks,) the most that the head may have turned since each: 1 is about 45 degrees."""
        shifts = look.face.landmarks - np.array([known.face.landmarks for known in self._looks])
        travel = np.linalg.norm(shifts, axis=2).mean(axis=1) / look.face.box.size
        change = np.linalg.norm(look.pose - np.array([known.pose for known in self._looks]), axis=1)
        profile = np.maximum(look.view.turn, [known.view.turn for known in self._looks])
        new_pose = np.maximum(0, change - POSE_NOISE) + PROFILE_POSE_NOISE * profile
        return np.asarray(np.minimum(travel / TRAVEL, new_pose / NEW_POSE))
