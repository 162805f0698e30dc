"""How crowded each part of the embedder's space is.

The network packs some groups of people much more tightly than others, so one threshold on raw distances is unsafe
for them and needlessly strict for the rest. scripts/fit_background.py makes the file.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from app.faces.view import DIMENSIONS, FaceView
from app.learn.arrays import Floats
from app.learn.live.points import Points

FILE = Path(__file__).with_name("background.npy")  # (1 + centres, 128): the mean face, then the centres
TYPICAL = 0.86  # the median face's distance to its two nearest centres; faces farther out are not scaled
POWER = 1.5  # Higher protects look-alikes more, and names them less.


@cache
def _background() -> tuple[Floats, Floats]:
    table = np.load(FILE)
    return table[0], table[1:]


def directions(vectors: Floats, mean: Floats) -> Floats:
    """(n, 128) unit vectors from the mean face."""
    centred = vectors - mean
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6))


def scaled(views: Sequence[FaceView]) -> Points:
    """The views as points between which distances mean the same for everybody."""
    mean, centres = _background()
    units = directions(_vectors(views), mean)
    squares = 1 + (centres**2).sum(axis=1) - 2 * units @ centres.T
    crowding = np.sqrt(np.partition(squares, 1, axis=1)[:, :2]).mean(axis=1)
    turns, qualities = np.array([(view.turn, view.quality) for view in views], np.float32).reshape(-1, 2).T
    return Points(units, np.minimum(1, crowding / TYPICAL) ** POWER, turns, qualities)


def raw(views: Sequence[FaceView]) -> Points:
    """The views as points between which distances are Euclidean."""
    return Points.euclidean(_vectors(views))


def distances(these: Sequence[FaceView], those: Sequence[FaceView]) -> Floats:
    """(these, those) scaled distances: one person is mostly under 0.8, and two people mostly over 1.1."""
    return scaled(these).distances(scaled(those))


def _vectors(views: Sequence[FaceView]) -> Floats:
    return np.array([view.vector for view in views], np.float32).reshape(-1, DIMENSIONS)
