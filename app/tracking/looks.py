"""The looks that a track has had, against which each new one must hold up.

One face can become another too smoothly for any two frames to show it, in a dissolve or behind something that passes.
But an embedding changes much only when the head turns. A change with no turn to explain it is another person.
"""

from collections import deque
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
    pose: Floats  # (10,)
    view: View
    point: Points  # of the view

    @classmethod
    def of(cls, network: Network, face: Detection, view: View) -> Self:
        return cls(face, network.pose(face), view, network.points([view]))

    @property
    def frontal(self) -> bool:
        """Whether it is as good as a photo: sharp, and neither turned nor bowed."""
        return self.view.quality >= SHARP and self.view.turn == 0 and float(np.linalg.norm(self.pose)) < FRONTAL

    def turn_from(self, other: "Look") -> float:
        """The most that the head may have turned between the two: 1 is about 45 degrees."""
        travel = np.linalg.norm(self.face.landmarks - other.face.landmarks, axis=1).mean() / self.face.box.size
        profile = max(self.view.turn, other.view.turn)
        new_pose = max(0, float(np.linalg.norm(self.pose - other.pose)) - POSE_NOISE) + PROFILE_POSE_NOISE * profile
        return float(min(travel / TRAVEL, new_pose / NEW_POSE))


class Looks:
    def __init__(self, network: Network) -> None:
        self._distances = network.distances
        self._looks: deque[Look] = deque(maxlen=KEPT)

    def add(self, look: Look) -> None:
        """Only if it is a change, so that a slow one cannot push out the look that it began from."""
        if not self._looks or look.point.distances(self._looks[-1].point)[0, 0] > self._distances.varied:
            self._looks.append(look)

    def strain(self, look: Look) -> float:
        """How much of the change that a turn could explain it takes. Over 1, it is another person."""
        return max((self._strain(look, known) for known in self._looks), default=0)

    def last_of_another(self, look: Look) -> Look | None:
        """The latest that cannot be of the same person."""
        return next((known for known in reversed(self._looks) if self._strain(look, known) > 1), None)

    def _strain(self, look: Look, known: Look) -> float:
        distances, poorness = self._distances, 1 - min(look.view.quality, known.view.quality)
        limit = distances.other_person + distances.turned * look.turn_from(known) + distances.spoilt * poorness**2
        return float(look.point.distances(known.point)[0, 0] / limit)
