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


@dataclass(frozen=True)
class Look:
    """A view as tracking compares it."""

    face: Detection
    pose: Floats  # (10,)
    point: Points  # of one

    @classmethod
    def of(cls, network: Network, face: Detection, view: View) -> Self:
        return cls(face, network.pose(face), network.points([view]))

    def turn_from(self, other: "Look") -> float:
        """The most that the head may have turned between the two: 1 is about 45 degrees."""
        travel = np.linalg.norm(self.face.landmarks - other.face.landmarks, axis=1).mean() / self.face.box.size
        profile = max(self.point.turns[0], other.point.turns[0])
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
        shares = (look.point.distances(known.point)[0, 0] / self._limit(look, known) for known in self._looks)
        return float(max(shares, default=0))

    def _limit(self, look: Look, known: Look) -> float:
        distances, poorness = self._distances, 1 - min(look.point.weights[0], known.point.weights[0])
        return float(distances.other_person + distances.turned * look.turn_from(known) + distances.spoilt * poorness)
