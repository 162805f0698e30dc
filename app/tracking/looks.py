"""The looks that a track has had, against which each new one must hold up.

One face can become another too smoothly for any two frames to show it, in a dissolve or behind something that passes.
But an embedding changes much only when the head turns, comes nearer or is half hidden. A change with nothing to
explain it is another person.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from app.faces.detector import Detection
from app.faces.likeness import as_tracks, compare
from app.faces.network import Network
from app.faces.odds import NAMED, SURE
from app.faces.view import View
from app.learn.arrays import Floats

KEPT = 32
# Each of these is about a turn of 45 degrees: the landmarks' travel in face sizes, and a change in `Network.pose`.
TRAVEL, NEW_POSE = 0.2, 0.3
# The log-odds by which one person's looks may fall short of their bar. More cuts fewer tracks, and notices fewer swaps.
TURNED = 4  # for each 45 degrees that the head may have turned
TRAVELLED = 3  # for each of its own sizes by which a face has moved, and so into another light
SPOILT = 50  # times the square of the poorer view's poorness


@dataclass(frozen=True)
class Look:
    """A face with its embedding, and what later looks are compared by."""

    face: Detection
    view: View
    pool: Floats  # (d + 3,) as is the signature
    signature: Floats
    pose: Floats  # (10,)

    @classmethod
    def of(cls, network: Network, face: Detection, view: View) -> Self:
        pools = network.pools([view])
        return cls(face, view, pools[0], network.likeness.signatures(pools)[0], network.pose(face))


class Looks:
    """Those of one track."""

    def __init__(self, network: Network) -> None:
        self._likeness = network.likeness
        self._kept: list[Look] = []  # oldest first
        self._pool = np.zeros((1, network.dimensions + 3), np.float32)

    def add(self, look: Look) -> None:
        self._pool += look.pool
        # Thinned, so that a slow change cannot push out the look that it began from.
        self._kept = [*self._kept[:: 1 + len(self._kept) // KEPT], look]
        self._signatures = np.vstack([self._likeness.signatures(as_tracks(self._pool)), look.signature])

    def odds(self, looks: Sequence[Look]) -> Floats:
        """(n,) that each look is this person, by all the looks together or by the latest. A poor one says little."""
        odds = compare(np.array([look.signature for look in looks]), self._signatures).max(axis=1)
        return np.asarray(odds * [look.view.quality for look in looks])

    def test(self, look: Look) -> tuple[float, Look | None]:
        """The least margin by which a new look holds up, and the latest that cannot be of the same person."""
        if not (kept := self._kept):
            return math.inf, None
        poorness = 1 - np.minimum(look.view.quality, [known.view.quality for known in kept])
        sizes = [known.face.box.size for known in kept]
        shifts = look.face.landmarks - np.array([known.face.landmarks for known in kept])
        travel = np.linalg.norm(shifts, axis=2).mean(axis=1) / np.minimum(look.face.box.size, sizes)
        change = np.linalg.norm(look.pose - np.array([known.pose for known in kept]), axis=1)
        profile = np.maximum(look.view.turn, [known.view.turn for known in kept])  # Its landmarks are guesses.
        turns = np.minimum(travel / TRAVEL, change / NEW_POSE + profile)
        turns += [abs(math.remainder(known.face.tilt - look.face.tilt, math.tau)) / math.radians(45) for known in kept]
        odds = compare(look.signature[None], np.array([known.signature for known in kept]))[0]
        bar = np.interp(travel, (0, TRAVEL), (SURE, NAMED))  # A face that keeps still has no reason to change.
        margins = odds - bar + TURNED * turns + TRAVELLED * travel + SPOILT * poorness**2
        others = np.flatnonzero(margins < 0)
        return float(margins.min()), kept[others[-1]] if len(others) else None
