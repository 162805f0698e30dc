"""The looks that a track has had, against which each new one must hold up.

One face can become another too smoothly for any two frames to show it, in a dissolve or behind something that passes.
But an embedding changes much only when the head turns. A change with no turn to explain it is another person.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.faces.detector import Detection
from app.faces.network import Network
from app.faces.view import View
from app.learn.arrays import Floats
from app.learn.live.points import Points

KEPT = 32
# A head has turned only if its landmarks have both travelled in the picture and changed their pose. Each of these is
# about a turn of 45 degrees.
TRAVEL, NEW_POSE = 0.2, 0.3  # in face sizes; in the units of `Network.pose`
POSE_NOISE, PROFILE_POSE_NOISE = 0.1, 0.25  # The first is between any two faces. A profile's landmarks are guesses.
SHARP, FRONTAL = 0.9, 0.15  # a quality; a pose


@dataclass(frozen=True)
class Look:
    """A view as tracking compares it."""

    face: Detection
    view: View
    pose: Floats  # (10,)
    point: Points  # of the view

    @classmethod
    def of(cls, network: Network, face: Detection, view: View) -> Self:
        return cls(face, view, network.pose(face), network.points([view]))

    @property
    def frontal(self) -> bool:
        """Whether it is as good as a photo: sharp, and neither turned nor bowed."""
        return self.view.quality >= SHARP and self.view.turn == 0 and float(self.pose @ self.pose) < FRONTAL**2


class Looks:
    """Oldest first."""

    def __init__(self, network: Network, first: Look) -> None:
        self._distances = network.distances
        self._looks, self._points = [first], first.point

    def add(self, look: Look) -> None:
        """Only if it is a change, so that a slow one cannot push out the look that it began from."""
        if look.point.distances(self._points[-1:])[0, 0] > self._distances.varied:
            self._looks, self._points = [*self._looks, look][-KEPT:], (self._points + look.point)[-KEPT:]

    def strains(self, look: Look) -> Floats:
        """(looks,) the distance to each, over the most that a turn could explain. Above 1 they are two people."""
        distances, poorness = self._distances, 1 - np.minimum(look.view.quality, self._points.weights)
        limits = distances.other_person + distances.turned * self._turns(look) + distances.spoilt * poorness**2
        return np.asarray(look.point.distances(self._points)[0] / limits)

    def last_of_another(self, look: Look) -> Look | None:
        """The latest that cannot be of the same person."""
        others = np.flatnonzero(self.strains(look) > 1)
        return self._looks[others[-1]] if len(others) else None

    def _turns(self, look: Look) -> Floats:
        """(looks,) the most that the head may have turned since each: 1 is about 45 degrees."""
        shifts = look.face.landmarks - np.array([known.face.landmarks for known in self._looks])
        travel = np.linalg.norm(shifts, axis=2).mean(axis=1) / look.face.box.size
        change = np.linalg.norm(look.pose - np.array([known.pose for known in self._looks]), axis=1)
        profile = np.maximum(look.view.turn, self._points.turns)
        new_pose = np.maximum(0, change - POSE_NOISE) + PROFILE_POSE_NOISE * profile
        return np.asarray(np.minimum(travel / TRAVEL, new_pose / NEW_POSE))
