"""How crowded each part of the embedder's space is.

The network packs some groups of people much more tightly than others, so one threshold on raw distances is unsafe
for them and needlessly strict for the rest. scripts/fit_background.py makes the file.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from app.faces.view import DIMENSIONS, View
from app.learn.arrays import Floats
from app.learn.live.points import Points

FILE = Path(__file__).with_name("backgrounds") / "dlib.npz"
TYPICAL = 0.86  # the median face's distance to its two nearest centres; faces farther out are not scaled
POWER = 1.5  # Higher protects look-alikes more, and names them less.
RADIUS = 0.96  # of the sphere that the points lie on. Every threshold on distances is relative to it.


class Background(NamedTuple):
    mean: Floats  # (128,) the mean face
    damping: Floats  # (128, 128) shrinks the directions in which darkness and grain move a vector
    centres: Floats  # (centres, 128) of directions

    def directions(self, vectors: Floats) -> Floats:
        """(n, 128) unit vectors from the mean face."""
        damped = (vectors - self.mean) @ self.damping
        return np.asarray(damped / np.maximum(np.linalg.norm(damped, axis=1, keepdims=True), 1e-6))

    def crowding(self, directions: Floats) -> Floats:
        """(n,) the mean distance to the two nearest centres."""
        squares = 1 + (self.centres**2).sum(axis=1) - 2 * directions @ self.centres.T
        return np.asarray(np.sqrt(np.partition(squares, 1, axis=1)[:, :2]).mean(axis=1))


@cache
def load_background() -> Background:
    with np.load(FILE) as arrays:
        return Background(**arrays)


def scaled(views: Sequence[View]) -> Points:
    """The views as points between which distances mean the same for everybody."""
    background = load_background()
    units = background.directions(_vectors(views))
    turns, qualities = np.array([(view.turn, view.quality) for view in views], np.float32).reshape(-1, 2).T
    return Points(RADIUS * units, np.minimum(1, background.crowding(units) / TYPICAL) ** POWER, turns, qualities)


def raw(views: Sequence[View]) -> Points:
    """The views as points between which distances are Euclidean."""
    return Points.euclidean(_vectors(views))


def distances(these: Sequence[View], those: Sequence[View]) -> Floats:
    """(these, those) scaled distances: one person is mostly under 0.8, and two people mostly over 1.1."""
    return scaled(these).distances(scaled(those))


def _vectors(views: Sequence[View]) -> Floats:
    return np.array([view.embedding for view in views], np.float32).reshape(-1, DIMENSIONS)
